#include "query/governance_view.hpp"

#include "chainstate/working_state.hpp"
#include "ledger/governance/ratify.hpp"
#include "ledger/persistence.hpp"
#include "query/governance_parts.hpp"
#include "query/ledger_view.hpp"

namespace perdix::query {
namespace {

namespace governance = ledger::governance;
using ledger::RecordKind;

/// Adds to `state` all that a count looks up: the voters, their votes, and the accounts of pools and proposals. The
/// other accounts are only summed as they are read, so memory does not grow with them.
governance::VotingStake loadVoters(ledger::State& state, const ledger::Records& records) {
  ledger::restoreEntries(RecordKind::DRep, state.governance.dreps, records);
  ledger::restoreEntries(RecordKind::Vote, state.governance.votes, records);
  ledger::restoreEntries(RecordKind::Pool, state.pools, records);

  std::array<std::map<Credential, ledger::Account>, ledger::Accounts::kPartitions> named;
  const auto name = [&named](const Credential& it) { named[ledger::Accounts::partitionOf(it)].try_emplace(it); };
  for (const auto& [id, pool] : state.pools) name(pool.params.rewardAccount.credential);
  for (const auto& [id, open] : state.governance.proposals) name(open.proposal.returnAccount.credential);

  const governance::AccountScan scan = [&](const ledger::Accounts::Visitor& visit) {
    records.forEachAccount([&](const Credential& credential, const ledger::Account& account) {
      visit(credential, account);
      auto& wanted = named[ledger::Accounts::partitionOf(credential)];
      if (const auto found = wanted.find(credential); found != wanted.end()) found->second = account;
    });
    for (const auto& partition : named) {
      for (const auto& [credential, account] : partition) state.accounts.put(credential, account);
    }
  };
  const auto mark = codec::decode<ledger::StakeSnapshot>(records.record(ledger::recordKey(RecordKind::Mark)));
  return governance::votingStakeOf(state, scan, mark.distribution());
}

Json describeCount(const std::optional<governance::Count>& count) {
  if (!count) return {};
  const governance::Tally& tally = count->tally;
  return Json::object({{"yes", toText(tally.yes)},
                       {"no", toText(tally.no)},
                       {"silent", toText(tally.counted - tally.yes - tally.no)},
                       {"abstain", toText(tally.abstained)},
                       {"threshold", count->threshold ? describeRatio(*count->threshold) : Json()},
                       {"reached", count->accepts()}});
}

void addTallies(Json& json, const ledger::State& state, const governance::VotingStake& stake, const ActionId& id) {
  const governance::Votes votes = governance::votesOn(state.governance, id);
  const governance::Standing standing = governance::standingOf(
      state, stake, governance::EnactState::of(state), state.governance.proposals.at(id).proposal.action, votes);
  json.add("tallies", Json::object({{"dreps", describeCount(standing.dreps)},
                                    {"pools", describeCount(standing.pools)},
                                    {"committee", describeCount(standing.committee)}}));
  Json cast = Json::array();
  for (const auto& [voter, vote] : votes) cast.push(describeVote(voter, vote));
  json.add("votes", std::move(cast));
}

const char* statusOf(const ActionId& id, const governance::Ratification& ratification) {
  if (std::ranges::count(ratification.enacted, id) != 0) return "ratified";
  return ratification.expired.contains(id) ? "expired" : "open";
}

}  // namespace

Json describeActions(const BlockReader& reader, Scheduler& scheduler, bool tallies) {
  const chainstate::StoredRecords records(reader.tables(), scheduler);
  ledger::State state = ledger::restoreSmallParts(records);
  ledger::restoreEntries(RecordKind::Proposal, state.governance.proposals, records);
  auto entries = governance::inOrderOfSubmission(state.governance);
  std::ranges::reverse(entries);
  const auto stake = tallies && !entries.empty() ? std::optional(loadVoters(state, records)) : std::nullopt;

  Json actions = Json::array();
  for (const auto* entry : entries) {
    const auto& [id, open] = *entry;
    Json json = describeProposal(id, open.proposal, &state.params);
    json.add("proposedIn", open.proposedIn);
    json.add("lastEpoch", open.expiresAfter);
    json.add("closesAt", reader.timeOf(reader.calendar().firstSlot(open.expiresAfter + 1)));
    json.add("status", statusOf(id, state.governance.ratification));
    if (stake) addTallies(json, state, *stake, id);
    actions.push(std::move(json));
  }
  return actions;
}

Json describeRegistration(const Credential& credential, const BlockReader& reader, Scheduler& scheduler) {
  const chainstate::StoredRecords records(reader.tables(), scheduler);
  ledger::State state = ledger::restoreSmallParts(records);
  ledger::restoreEntry(RecordKind::DRep, state.governance.dreps, credential, records);
  if (state.governance.dreps.empty()) return {};
  return describeDRep(credential, state);
}

}  // namespace perdix::query
