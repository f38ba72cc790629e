#include "ledger/governance/ratify.hpp"

#include "ledger/governance/actions.hpp"

namespace perdix::ledger::governance {
namespace {

/// Lowest first.
int priorityOf(const Action& action) {
  if (isOneOf<action::NoConfidence>(action)) return 0;
  if (isOneOf<action::UpdateCommittee>(action)) return 1;
  if (isOneOf<action::NewConstitution>(action)) return 2;
  if (isOneOf<action::HardFork>(action)) return 3;
  if (isOneOf<action::ParameterChange>(action)) return 4;
  return isOneOf<action::TreasuryWithdrawals>(action) ? 5 : 6;
}

/// After one of these, nothing else is enacted in the same epoch.
bool delaysOthers(const Action& action) {
  return isOneOf<action::NoConfidence, action::UpdateCommittee, action::NewConstitution, action::HardFork>(action);
}

u128 withdrawnBy(const Action& action) {
  u128 total = 0;
  if (const auto* withdrawals = std::get_if<action::TreasuryWithdrawals>(&action)) {
    for (const auto& [account, amount] : withdrawals->amounts) total += amount;
  }
  return total;
}

/// Whether it could be enacted next, given the votes.
bool isEnactable(const Proposal& proposal, const EnactState& enacted, Epoch epoch) {
  if (isOneOf<action::Info>(proposal.action)) return false;
  const auto purpose = purposeOf(proposal.action);
  if (purpose && proposal.parent != enacted.roots[*purpose]) return false;
  const auto* update = std::get_if<action::UpdateCommittee>(&proposal.action);
  return !update || std::ranges::all_of(update->added, [&](const auto& member) {
    return member.second <= epoch + enacted.params.committeeMaxTerm;
  });
}

Count countCommittee(const ledger::State& state, const EnactState& enacted, const Votes& votes) {
  if (!enacted.committee) return {};
  const std::vector<Credential> active = activeMembers(state, *enacted.committee);
  Count count{tallyCommittee(active, votes)};
  if (enacted.params.has(feature::kGovernanceBootstrap) || active.size() >= enacted.params.committeeMinSize)
    count.threshold = enacted.committee->threshold;
  return count;
}

}  // namespace

Standing standingOf(const ledger::State& state, const VotingStake& stake, const EnactState& enacted,
                    const Action& action, const Votes& votes) {
  Standing standing{.dreps = {tallyDReps(state, stake, action, votes)}};
  if (mayVote(Voter::Role::Committee, action)) standing.committee = countCommittee(state, enacted, votes);
  if (mayVote(Voter::Role::Pool, action)) standing.pools = Count{tallyPools(state, stake, action, votes)};
  if (isOneOf<action::Info>(action)) {
    if (standing.committee) standing.committee->threshold.reset();
    return standing;
  }
  const bool haveCommittee = enacted.committee.has_value();
  if (standing.pools) standing.pools->threshold = poolThreshold(action, enacted.params, haveCommittee);
  standing.dreps.threshold = drepThreshold(action, enacted.params, haveCommittee);
  return standing;
}

EnactState EnactState::of(const ledger::State& state) {
  return {state.params, state.governance.committee, state.governance.constitution, state.governance.roots};
}

void EnactState::enact(const ActionId& id, const Action& action) {
  if (const auto purpose = purposeOf(action)) roots[*purpose] = id;
  if (const auto* change = std::get_if<action::ParameterChange>(&action)) {
    change->update.applyTo(params);
  } else if (const auto* fork = std::get_if<action::HardFork>(&action)) {
    params.version = fork->version;
  } else if (isOneOf<action::NoConfidence>(action)) {
    committee.reset();
  } else if (const auto* update = std::get_if<action::UpdateCommittee>(&action)) {
    if (!committee) committee.emplace();
    for (const Credential& member : update->removed) committee->members.erase(member);
    for (const auto& [member, lastEpoch] : update->added) committee->members[member] = lastEpoch;
    committee->threshold = update->threshold;
  } else if (const auto* replacement = std::get_if<action::NewConstitution>(&action)) {
    constitution = replacement->constitution;
  }
}

Ratification ratify(const ledger::State& state, Scheduler& scheduler, const PoolDistribution& mark) {
  Ratification result;
  auto queue = inOrderOfSubmission(state.governance);
  if (queue.empty()) return result;
  std::ranges::stable_sort(queue, {}, [](const auto* entry) { return priorityOf(entry->second.proposal.action); });

  const VotingStake stake = votingStakeOf(state, scheduler, mark);
  EnactState enacted = EnactState::of(state);
  u128 treasury{state.pots.treasury};
  bool delayed = false;
  for (const auto* entry : queue) {
    const auto& [id, open] = *entry;
    const Action& action = open.proposal.action;
    if (!delayed && isEnactable(open.proposal, enacted, state.epoch) && withdrawnBy(action) <= treasury &&
        standingOf(state, stake, enacted, action, votesOn(state.governance, id)).accepted()) {
      enacted.enact(id, action);
      treasury -= withdrawnBy(action);
      delayed = delaysOthers(action);
      result.enacted.push_back(id);
    } else if (open.expiresAfter < state.epoch) {
      result.expired.insert(id);
    }
  }
  return result;
}

}  // namespace perdix::ledger::governance
