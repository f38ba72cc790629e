#include "ledger/payouts.hpp"

#include <mutex>

#include "ledger/ledger.hpp"

namespace perdix::ledger {
namespace {

using Reward = RewardUpdate::Reward;

/// Sorted. An account's rewards are paid as one sum, so what these accounts got as members cannot be told.
std::vector<Credential> leadersAccounts(const StakeSnapshot& snapshot) {
  std::vector<Credential> accounts;
  accounts.reserve(snapshot.pools.size());
  for (const StakeSnapshot::Pool& pool : snapshot.pools) accounts.push_back(pool.params.rewardAccount.credential);
  std::ranges::sort(accounts);
  return accounts;
}

}  // namespace

void recordPayouts(State& state, const RewardUpdate& update, const Context& context) {
  const StakeSnapshot& snapshot = *state.snapshots.go;
  if (snapshot.pools.empty()) return;
  const std::vector<Credential> leaders = leadersAccounts(snapshot);
  std::vector<Payout> payouts(snapshot.pools.size());
  std::mutex mutex;
  context.scheduler.forEach(Work::Accounts, Accounts::kPartitions, [&](size_t partition) {
    std::vector<Payout> part(payouts.size());
    // Both lists are sorted by account.
    const std::vector<Reward> rewards = update.rewards.read(partition, context.records);
    auto reward = rewards.begin();
    auto leader = leaders.begin();
    for (const auto& [account, pool, stake] : snapshot.delegators.read(partition, context.records)) {
      while (reward != rewards.end() && reward->account < account) ++reward;
      while (leader != leaders.end() && *leader < account) ++leader;
      const bool isOwner = !account.isScript() && snapshot.pools.at(pool).params.owners.contains(account.hash);
      if (isOwner || (leader != leaders.end() && *leader == account) || !state.accounts.registered(account)) continue;
      part.at(pool).memberStake += stake;
      if (reward != rewards.end() && reward->account == account) part[pool].memberRewards += reward->amount;
    }
    const std::scoped_lock lock(mutex);
    for (size_t pool = 0; pool < part.size(); ++pool) {
      payouts[pool].memberStake += part[pool].memberStake;
      payouts[pool].memberRewards += part[pool].memberRewards;
    }
  });
  const Epoch earned{update.epoch.number() - 1};
  for (size_t index = 0; index < payouts.size(); ++index) {
    const StakeSnapshot::Pool& pool = snapshot.pools[index];
    if (pool.stake != 0) state.journal.payouts.push_back({earned, pool.params.id, payouts[index]});
  }
}

}  // namespace perdix::ledger
