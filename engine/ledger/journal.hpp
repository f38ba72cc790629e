// What the ledger reports as it goes, for the history that wallets show.
#pragma once

#include "base/codec.hpp"
#include "ledger/accounts.hpp"
#include "ledger/pool_distribution.hpp"

namespace perdix::ledger {

/// Ada paid into a reward account.
struct Credit {
  enum class Kind : u8 { Reward, PoolDepositRefund, InstantReward, TreasuryWithdrawal, ProposalRefund };
  Credential account;
  Kind kind = Kind::Reward;
  /// The epoch at whose start it was paid. A reward was earned two epochs before.
  Epoch epoch;
  Lovelace amount;
};

/// The ledger as an epoch opens.
struct EpochOpening {
  Epoch epoch;
  Era era = Era::Byron;
  Lovelace reserves;
  Lovelace treasury;
  /// In Byron only the version is set.
  ProtocolParams params;
  PoolDistribution leaders;

  /// The stake that elects its leaders, without the pools that have none.
  std::map<PoolId, Lovelace> poolStake() const {
    std::map<PoolId, Lovelace> stake;
    for (const auto& [id, pool] : leaders.pools) {
      if (pool.stake != 0) stake.emplace_hint(stake.end(), id, pool.stake);
    }
    return stake;
  }

  static constexpr codec::Tagged kTagged{.untaggedFields = 6};
  static auto fields(auto& e) { return std::tie(e.epoch, e.era, e.reserves, e.treasury, e.params, e.leaders); }
};

/// What a pool's members had at stake in one epoch, and were paid for it (payouts.hpp).
struct Payout {
  Lovelace memberStake;
  Lovelace memberRewards;
  static auto fields(auto& self) { return std::tie(self.memberStake, self.memberRewards); }
};

struct PoolPayout {
  Epoch earned;
  PoolId pool{};
  Payout payout;
};

struct Journal {
  /// By the partition of the account, in the order of payment.
  std::array<std::vector<Credit>, Accounts::kPartitions> credits;
  std::vector<EpochOpening> epochs;
  std::vector<PoolPayout> payouts;
};

}  // namespace perdix::ledger
