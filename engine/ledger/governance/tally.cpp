#include "ledger/governance/tally.hpp"

#include <atomic>

namespace perdix::ledger::governance {
namespace {

std::map<DRep, Lovelace> delegatedStake(const ledger::State& state, const AccountScan& scan) {
  std::unordered_map<DRep, AtomicLovelace, SecretHasher> sums;
  sums.try_emplace({DRep::Kind::AlwaysAbstain});
  sums.try_emplace({DRep::Kind::AlwaysNoConfidence});
  for (const auto& [credential, drep] : state.governance.dreps) sums.try_emplace(drepNamed(credential));
  scan([&sums](const Credential&, const Account& account) {
    const auto sum = account.registered && account.drep ? sums.find(*account.drep) : sums.end();
    if (sum != sums.end()) sum->second += account.utxoStake + account.rewards;
  });
  std::map<DRep, Lovelace> stake;
  for (const auto& [drep, sum] : sums) {
    if (sum.load() != 0) stake.emplace(drep, sum.load());
  }
  return stake;
}

std::optional<Vote> voteOf(const Votes& votes, Voter::Role role, const Credential& credential) {
  const auto found = votes.find({role, credential});
  return found == votes.end() ? std::nullopt : std::optional(found->second);
}

/// The standing vote of a predefined DRep. For any other, the vote that silence means.
Vote defaultVote(DRep::Kind drep, const Action& action) {
  if (drep == DRep::Kind::AlwaysAbstain) return Vote::Abstain;
  return drep == DRep::Kind::AlwaysNoConfidence && isOneOf<action::NoConfidence>(action) ? Vote::Yes : Vote::No;
}

/// From protocol 10, a silent pool follows the predefined DRep that its reward account has chosen, if any.
Vote defaultPoolVote(const ledger::State& state, const PoolId& id, const Action& action) {
  if (isOneOf<action::HardFork>(action)) return Vote::No;
  if (state.has(feature::kGovernanceBootstrap)) return Vote::Abstain;
  const auto pool = state.pools.find(id);
  if (pool == state.pools.end()) return Vote::No;
  const auto account = state.accounts.registered(pool->second.params.rewardAccount.credential);
  return account && account->drep ? defaultVote(account->drep->kind, action) : Vote::No;
}

}  // namespace

VotingStake votingStakeOf(const ledger::State& state, Scheduler& scheduler, const PoolDistribution& mark) {
  const AccountScan scan = [&](const Accounts::Visitor& visit) {
    scheduler.forEach(Work::Accounts, Accounts::kPartitions,
                      [&](size_t partition) { state.accounts.forEach(partition, visit); });
  };
  return votingStakeOf(state, scan, mark);
}

VotingStake votingStakeOf(const ledger::State& state, const AccountScan& scan, const PoolDistribution& mark) {
  VotingStake stake{delegatedStake(state, scan), mark};
  stake.pools.totalStake = std::max(mark.totalStake, Lovelace{1});  // The Haskell ledger's total is never zero.
  for (const auto& [id, open] : state.governance.proposals) {
    const auto account = state.accounts.registered(open.proposal.returnAccount.credential);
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

Tally tallyCommittee(const std::vector<Credential>& active, const Votes& votes) {
  Tally tally;
  for (const Credential& hot : active) tally.add(voteOf(votes, Voter::Role::Committee, hot), Vote::No, 1);
  return tally;
}

Tally tallyDReps(const ledger::State& state, const VotingStake& stake, const Action& action, const Votes& votes) {
  Tally tally;
  for (const auto& [drep, weight] : stake.dreps) {
    const auto credential = drep.credential();
    if (!credential) {
      tally.add(std::nullopt, defaultVote(drep.kind, action), weight.number());
    } else if (state.epoch <= state.governance.dreps.at(*credential).expiry) {
      tally.add(voteOf(votes, Voter::Role::DRep, *credential), Vote::No, weight.number());
    }
  }
  return tally;
}

Tally tallyPools(const ledger::State& state, const VotingStake& stake, const Action& action, const Votes& votes) {
  Tally tally;
  Lovelace unclaimed = stake.pools.totalStake;
  for (const auto& [id, pool] : stake.pools.pools) {
    const auto vote = voteOf(votes, Voter::Role::Pool, {Credential::Kind::Key, id});
    tally.add(vote, defaultPoolVote(state, id, action), pool.stake.number());
    unclaimed -= pool.stake;
  }
  tally.add(std::nullopt, Vote::No, unclaimed.number());
  return tally;
}

}  // namespace perdix::ledger::governance
