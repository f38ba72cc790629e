#include "chain/governance.hpp"

#include "chain/decoder.hpp"
#include "chain/vote_anchors.hpp"

namespace perdix::chain {
namespace {

action::UpdateCommittee readCommitteeUpdate(Decoder& in) {
  const std::vector<Credential> removed = in.set("members to remove", readCredential);
  return {{removed.begin(), removed.end()}, in.mapOf("members to add", readCredential, readEpoch), readUnitRatio(in)};
}

void readAction(Decoder& in, Proposal& proposal) {
  enum : u8 { ParameterChange, HardFork, Withdrawals, NoConfidence, UpdateCommittee, NewConstitution, Info };
  constexpr u8 kSizes[] = {4, 3, 3, 2, 5, 3, 1};
  const auto [kind, record] = in.choice("governance action", kSizes);
  if (kind != Withdrawals && kind != Info) proposal.parent = in.nullable(readActionId);
  Action& result = proposal.action;
  switch (kind) {
    case ParameterChange: result = action::ParameterChange{readParamUpdate(in)}; break;
    case HardFork: result = action::HardFork{readNextVersion(in)}; break;
    case Withdrawals: result = action::TreasuryWithdrawals{in.mapOf("payees", readRewardAccount, readLovelace)}; break;
    case NoConfidence: result = action::NoConfidence{}; break;
    case UpdateCommittee: result = readCommitteeUpdate(in); break;
    case NewConstitution: result = action::NewConstitution{readConstitution(in)}; break;
    default: result = action::Info{};
  }
  if (kind == ParameterChange || kind == Withdrawals) proposal.guardrails = in.nullable(readHash28);
  in.endRecord(record);
}

Voter readVoter(Decoder& in) {
  constexpr u8 kSizes[] = {2, 2, 2, 2, 2};
  const auto [kind, record] = in.choice("voter", kSizes);
  const Voter voter{static_cast<Voter::Role>(kind / 2),
                    {kind % 2 == 0 ? Credential::Kind::Key : Credential::Kind::Script, readHash28(in)}};
  in.endRecord(record);
  return voter;
}

std::pair<Vote, std::optional<Anchor>> readVotingProcedure(Decoder& in) {
  const cbor::Items record = in.record(2);
  const u64 vote = in.uint();
  if (vote > static_cast<u64>(Vote::Abstain)) malformed("a vote of kind {}", vote);
  std::optional<Anchor> anchor = in.nullable(readAnchor);
  in.endRecord(record);
  return {static_cast<Vote>(vote), std::move(anchor)};
}

Vote readVote(Decoder& in) { return readVotingProcedure(in).first; }

std::optional<Anchor> readVoteAnchor(Decoder& in) { return readVotingProcedure(in).second; }

std::map<ActionId, std::optional<Anchor>> readBallotAnchors(Decoder& in) {
  return in.mapOf("actions voted on", readActionId, readVoteAnchor);
}

std::map<ActionId, Vote> readBallot(Decoder& in) {
  std::map<ActionId, Vote> votes = in.mapOf("actions voted on", readActionId, readVote);
  in.requireSome(!votes.empty(), "a voter's votes");
  return votes;
}

}  // namespace

ActionId readActionId(Decoder& in) {
  const OutRef ref = readOutRef(in);
  return {ref.tx, ref.index};
}

Constitution readConstitution(Decoder& in) {
  const cbor::Items record = in.record(2);
  Constitution constitution{readAnchor(in), in.nullable(readHash28)};
  in.endRecord(record);
  return constitution;
}

Proposal readProposal(Decoder& in) {
  const cbor::Items record = in.record(4);
  Proposal proposal{in.lovelace(), readRewardAccount(in)};
  readAction(in, proposal);
  proposal.anchor = readAnchor(in);
  in.endRecord(record);
  return proposal;
}

Proposal decodeProposal(ByteView cbor) { return decodeWhole(cbor, kLatestEra, readProposal); }

std::map<Voter, std::map<ActionId, Vote>> readVotes(Decoder& in) { return in.mapOf("voters", readVoter, readBallot); }

std::map<Voter, std::map<ActionId, std::optional<Anchor>>> decodeVoteAnchors(ByteView cbor, Era era) {
  return decodeWhole(cbor, era, [](Decoder& in) { return in.mapOf("voters", readVoter, readBallotAnchors); });
}

}  // namespace perdix::chain
