#include "query/pool_returns.hpp"

#include "query/ledger_view.hpp"
#include "query/names.hpp"

namespace perdix::query {
namespace {

/// On mainnet, 90 days and a year.
constexpr u64 kEpochsInMean = 18;
constexpr u64 kEpochsInHistory = 73;
/// Rates are summed as whole numbers, in parts of this.
constexpr u64 kScale = 1'000'000'000'000;

/// Newest first. The rewards of an epoch are paid as the second one after it opens.
std::vector<Epoch> lastPaidEpochs(const BlockReader& reader, u64 count) {
  std::vector<Epoch> epochs;
  for (u64 opened = reader.summary().position.epoch.number(); opened >= 2 && epochs.size() < count; --opened) {
    epochs.push_back(Epoch{opened - 2});
  }
  return epochs;
}

}  // namespace

Json describeReturns(const BlockReader& reader) {
  struct Sum {
    u128 rates = 0;
    u64 epochs = 0;
  };
  std::map<PoolId, Sum> sums;
  Json recorded = Json::array();
  for (const Epoch epoch : lastPaidEpochs(reader, kEpochsInMean)) {
    bool found = false;
    reader.tables().scanPrefix(index::kPayouts, index::epochKey(epoch), [&](const store::Entry& entry) {
      found = true;
      const auto payout = codec::decode<ledger::Payout>(entry.value);
      if (payout.memberStake == 0) return;
      Sum& sum = sums[PoolId::from(entry.key.last(sizeof(PoolId)))];
      sum.rates += u128{payout.memberRewards} * kScale / u128{payout.memberStake};
      ++sum.epochs;
    });
    if (found) recorded.push(epoch);
  }
  Json pools = Json::array();
  for (const auto& [pool, sum] : sums) {
    const Json rate = describeQuotient(sum.rates / sum.epochs, Lovelace{kScale});
    pools.push(Json::object({{"id", poolName(pool)}, {"epochs", sum.epochs}, {"rate", rate}}));
  }
  Json result = Json::object();
  result.add("epochs", std::move(recorded));
  result.add("pools", std::move(pools));
  return result;
}

Json describePoolHistory(const BlockReader& reader, const PoolId& pool) {
  Json rows = Json::array();
  for (const Epoch epoch : lastPaidEpochs(reader, kEpochsInHistory)) {
    const auto stored = reader.tables().find(index::kPayouts, index::joinKey(index::epochKey(epoch), pool));
    if (!stored) continue;
    const auto [memberStake, memberRewards] = codec::decode<ledger::Payout>(*stored);
    rows.push(Json::object({{"epoch", epoch},
                            {"memberStake", toText(memberStake)},
                            {"memberRewards", toText(memberRewards)},
                            {"rate", memberStake == 0 ? Json() : describeQuotient(u128{memberRewards}, memberStake)}}));
  }
  return rows;
}

}  // namespace perdix::query
