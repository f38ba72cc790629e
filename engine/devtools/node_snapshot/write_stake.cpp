// The stake snapshots, and what follows from them: this epoch's leaders, and the rewards in progress.
#include <numeric>

#include "devtools/node_snapshot/writing.hpp"
#include "snapshot/canonical.hpp"

namespace perdix::snapshot::node {
namespace {

/// At least 1, so that it can be divided by.
Lovelace totalStakeOf(const auto& pools) {
  Lovelace total;
  for (const auto& [id, pool] : pools) total += pool.stake;
  return std::max(total, Lovelace{1});
}

Ratio shareOf(Lovelace stake, Lovelace total) {
  const u64 divisor = std::gcd(stake.number(), total.number());
  return {stake.number() / divisor, total.number() / divisor};
}

void writeStakeSnapshot(Writing& writing, Stage stage) {
  cbor::Writer& out = writing.out;
  const Lovelace total = totalStakeOf(writing.all<Part::MarkPools>(poolsOf(stage)));
  const auto writeDelegator = [&out](const Credential&, const DelegatorRow& row) {
    out.array(2).uint(row.stake).bytes(row.pool);
  };
  const auto writePool = [&out, total](const PoolId&, const ledger::StakeSnapshot::Pool& pool) {
    const PoolParams& params = pool.params;
    encode(out.array(10).uint(pool.stake), shareOf(pool.stake, total));
    encodeSet(out, params.owners);
    encode(out.uint(pool.ownerStake).bytes(params.vrfKeyHash).uint(params.pledge).uint(params.cost), params.margin);
    encode(out.uint(pool.delegatorCount), params.rewardAccount.credential);
  };
  out.array(2);
  writing.writeRows<Part::MarkDelegators>(writeDelegator, delegatorsOf(stage));
  writing.writeRows<Part::MarkPools>(writePool, poolsOf(stage));
}

/// Our ledger has one sum for each account, and the node a reward from each pool. So the sum is written as a leader's
/// reward if the account is a pool's, and otherwise as a member's.
void writeRewards(Writing& writing) {
  std::map<Credential, PoolId> led;
  for (const auto& [id, pool] : writing.all<Part::GoPools>()) led.emplace(pool.params.rewardAccount.credential, id);
  ByteView delegators = writing.rows.rowsOf(Part::GoDelegators);
  std::pair<Credential, DelegatorRow> member{ledger::governance::kLeastCredential, {}};
  writing.writeRows<Part::Rewards>([&](const Credential& account, Lovelace amount) {
    while (member.first < account && !delegators.empty()) {
      const RowView row = takeRow(delegators);
      member = decodeRow<Part::GoDelegators>(row.key, row.value);
    }
    const bool leads = led.contains(account);
    setTag(writing.out).array(1).array(3).uint(leads ? 1 : 0);
    writing.out.bytes(leads ? led.at(account) : member.second.pool).uint(amount);
  });
}

}  // namespace

void writeStakeSnapshots(Writing& writing) {
  writing.out.array(4);
  for (const Stage stage : {Stage::Mark, Stage::Set, Stage::Go}) writeStakeSnapshot(writing, stage);
  writing.out.uint(writing.only<Part::MarkFees>());
}

void writeRewardUpdate(Writing& writing) {
  cbor::Writer& out = writing.out;
  out.array(writing.count(Part::RewardPot));
  if (writing.count(Part::RewardPot) == 0) return;
  const RewardPotRow pot = writing.only<Part::RewardPot>();
  i128 leavesReserves = i128{pot.toTreasury} - pot.fromFees;
  writing.forEach<Part::Rewards>([&leavesReserves](const Credential&, Lovelace amount) { leavesReserves += amount; });
  // The calculation is written as finished.
  out.array(2).uint(1).array(5).uint(pot.toTreasury).integer(leavesReserves);
  writeRewards(writing);
  out.uint(pot.fromFees).array(2).map(0).uint(pot.fromReserves + pot.fromFees - pot.toTreasury);
}

void writeLeaders(Writing& writing) {
  cbor::Writer& out = writing.out;
  const Lovelace total = totalStakeOf(writing.all<Part::Leaders>());
  out.array(2);
  writing.writeRows<Part::Leaders>([&out, total](const PoolId&, const ledger::PoolDistribution::Entry& leader) {
    encode(out.array(3), shareOf(leader.stake, total));
    out.uint(leader.stake).bytes(leader.vrfKeyHash);
  });
  out.uint(total);
}

}  // namespace perdix::snapshot::node
