// What the ledger reports as it goes, for the history that wallets show.
#pragma once

#include "chain/params.hpp"

namespace perdix::ledger {

using namespace chain;

/// Ada paid into a reward account.
struct Credit {
  enum class Kind : u8 { Reward, PoolDepositRefund, InstantReward, TreasuryWithdrawal, ProposalRefund };
  Credential account;
  Kind kind = Kind::Reward;
  /// The epoch at whose start it was paid. A reward was earned two epochs before.
  Epoch epoch = 0;
  Lovelace amount = 0;
};

/// The ledger as an epoch opens.
struct EpochOpening {
  Epoch epoch = 0;
  Era era = Era::Byron;
  Lovelace reserves = 0;
  Lovelace treasury = 0;
  /// In Byron only the version is set.
  ProtocolParams params;
  /// The stake that elects its leaders, without the pools that have none.
  std::map<PoolId, Lovelace> poolStake;

  static auto fields(auto& e) { return std::tie(e.epoch, e.era, e.reserves, e.treasury, e.params, e.poolStake); }
};

struct Journal {
  std::vector<Credit> credits;
  std::vector<EpochOpening> epochs;
};

}  // namespace perdix::ledger
