#include "devtools/node_snapshot/writing.hpp"

namespace perdix::snapshot::node {
namespace {

class OpenProposals {
 public:
  explicit OpenProposals(const Writing& writing) : proposals_(writing.all<Part::Proposals>()) {
    writing.forEach<Part::Votes>([this](const std::pair<ActionId, Voter>& key, Vote vote) {
      votes_[key.first][static_cast<size_t>(key.second.role)][key.second.credential] = static_cast<u64>(vote);
    });
  }

  std::vector<ActionId> inOrderOfSubmission() const {
    std::vector<ActionId> ids;
    ids.reserve(proposals_.size());
    for (const auto& [id, open] : proposals_) ids.push_back(id);
    std::ranges::stable_sort(ids, {}, [this](const ActionId& id) { return proposals_.at(id).order; });
    return ids;
  }

  void write(cbor::Writer& out, const std::vector<ActionId>& ids) {
    writeCounted(out, cbor::Type::Array, ids.size(), [&] {
      for (const ActionId& id : ids) writeOne(out, id);
    });
  }

 private:
  void writeOne(cbor::Writer& out, const ActionId& id) {
    const auto& [committee, dreps, pools] = votes_[id];
    std::map<PoolId, u64> byPoolId;
    for (const auto& [pool, vote] : pools) byPoolId[pool.hash] = vote;
    const ledger::governance::ActionState& open = proposals_.at(id);
    encode(out.array(7), id);
    encodeMap(out, committee);
    encodeMap(out, dreps);
    encodeMap(out, byPoolId);
    encode(out, open.proposal);
    out.uint(open.proposedIn).uint(open.expiresAfter);
  }

  std::map<ActionId, ledger::governance::ActionState> proposals_;
  /// By the voter's role.
  std::map<ActionId, std::array<std::map<Credential, u64>, 3>> votes_;
};

}  // namespace

void writeGovernanceState(Writing& writing) {
  cbor::Writer& out = writing.out;
  const ledger::governance::State governance = writing.only<Part::Governance>();
  OpenProposals proposals(writing);
  const auto writeRoots = [&] {
    out.array(governance.roots.ids.size());
    for (const std::optional<ActionId>& root : governance.roots.ids) encodeMaybe(out, root);
  };
  const auto writeEnacted = [&] {
    encodeMaybe(out, governance.committee);
    encode(out, governance.constitution);
    encode(out, writing.only<Part::Parameters>());
    encode(out, writing.only<Part::PreviousParameters>());
  };

  out.array(7).array(2);
  writeRoots();
  proposals.write(out, proposals.inOrderOfSubmission());
  writeEnacted();
  out.array(1).uint(0);  // No forecast of the next epoch's parameters.

  // The count of votes. We keep only its result, so today's state stands in for what it started from and ends with.
  out.array(2).array(4);
  proposals.write(out, proposals.inOrderOfSubmission());
  out.map(0);
  writeDReps(writing);
  out.map(0);
  out.array(4).array(7);
  writeEnacted();
  out.uint(0).map(0);
  writeRoots();
  proposals.write(out, governance.ratification.enacted);
  encodeSet(out, governance.ratification.expired);
  out.boolean(false);
}

}  // namespace perdix::snapshot::node
