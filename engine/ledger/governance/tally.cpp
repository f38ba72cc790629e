#include "ledger/governance/tally.hpp"

#include "ledger/governance/actions.hpp"

namespace perdix::ledger::governance {
namespace {

std::map<DRep, Lovelace> delegatedStake(const Accounts& accounts, Scheduler& scheduler) {
  std::vector<std::map<DRep, Lovelace>> parts(Accounts::kPartitions);
  scheduler.forEach(Work::Accounts, parts.size(), [&](size_t partition) {
    for (const auto& [credential, account] : accounts.partition(partition)) {
      if (account.registered && account.drep) parts[partition][*account.drep] += account.utxoStake + account.rewards;
    }
  });
  std::map<DRep, Lovelace> whole;
  for (const auto& part : parts) {
    for (const auto& [drep, stake] : part) whole[drep] += stake;
  }
  return whole;
}

std::optional<Vote> voteOf(const ActionState& open, Voter::Role role, const Credential& credential) {
  const auto found = open.votes.find({role, credential});
  return found == open.votes.end() ? std::nullopt : std::optional(found->second);
}

/// The standing vote of a predefined DRep. For any other, the vote that silence means.
Vote standingVote(DRep::Kind drep, const Action& action) {
  if (drep == DRep::Kind::AlwaysAbstain) return Vote::Abstain;
  return drep == DRep::Kind::AlwaysNoConfidence && isOneOf<action::NoConfidence>(action) ? Vote::Yes : Vote::No;
}

/// From protocol 10, a silent pool follows the predefined DRep that its reward account has chosen, if any.
Vote defaultPoolVote(const ledger::State& state, const PoolId& id, const Action& action) {
  if (isOneOf<action::HardFork>(action)) return Vote::No;
  if (isBootstrap(state.params)) return Vote::Abstain;
  const auto pool = state.pools.find(id);
  if (pool == state.pools.end()) return Vote::No;
  const Account* account = state.accounts.registered(pool->second.params.rewardAccount.credential);
  return account && account->drep ? standingVote(account->drep->kind, action) : Vote::No;
}

}  // namespace

VotingStake weighVoters(const ledger::State& state, Scheduler& scheduler, const PoolDistribution& mark) {
  VotingStake stake{delegatedStake(state.accounts, scheduler), mark};
  stake.pools.totalStake = std::max<Lovelace>(mark.totalStake, 1);  // The Haskell ledger's total is never zero.
  for (const auto& [id, open] : state.governance.proposals) {
    const Account* account = state.accounts.registered(open.proposal.returnAccount.credential);
    if (!account) continue;
    if (account->drep) stake.dreps[*account->drep] += open.proposal.deposit;
    const auto pool = account->pool ? stake.pools.pools.find(*account->pool) : stake.pools.pools.end();
    if (pool == stake.pools.pools.end()) continue;
    pool->second.stake += open.proposal.deposit;
    stake.pools.totalStake += open.proposal.deposit;
  }
  std::erase_if(stake.dreps, [&state](const auto& entry) {
    const auto credential = entry.first.credential();
    return credential && !state.governance.dreps.contains(*credential);
  });
  return stake;
}

std::vector<Credential> activeMembers(const ledger::State& state, const Committee& committee) {
  std::vector<Credential> active;
  for (const auto& [cold, hot] : state.governance.hotCredentials) {
    const auto member = committee.members.find(cold);
    if (hot && member != committee.members.end() && state.epoch <= member->second) active.push_back(*hot);
  }
  return active;
}

Tally tallyCommittee(const std::vector<Credential>& active, const ActionState& open) {
  Tally tally;
  for (const Credential& hot : active) tally.add(voteOf(open, Voter::Role::Committee, hot).value_or(Vote::No), 1);
  return tally;
}

Tally tallyDReps(const ledger::State& state, const VotingStake& stake, const ActionState& open) {
  Tally tally;
  for (const auto& [drep, weight] : stake.dreps) {
    const auto credential = drep.credential();
    if (!credential) {
      tally.add(standingVote(drep.kind, open.proposal.action), weight);
    } else if (state.epoch <= state.governance.dreps.at(*credential).expiry) {
      tally.add(voteOf(open, Voter::Role::DRep, *credential).value_or(Vote::No), weight);
    }
  }
  return tally;
}

Tally tallyPools(const ledger::State& state, const VotingStake& stake, const ActionState& open) {
  Tally tally;
  Lovelace unclaimed = stake.pools.totalStake;
  for (const auto& [id, pool] : stake.pools.pools) {
    const auto vote = voteOf(open, Voter::Role::Pool, {Credential::Kind::Key, id});
    tally.add(vote ? *vote : defaultPoolVote(state, id, open.proposal.action), pool.stake);
    unclaimed -= pool.stake;
  }
  tally.add(Vote::No, unclaimed);
  return tally;
}

}  // namespace perdix::ledger::governance
