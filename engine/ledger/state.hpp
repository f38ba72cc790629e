// The ledger's state, but for the UTxO set, which is on disk.
#pragma once

#include <memory>

#include "chain/genesis.hpp"
#include "ledger/accounts.hpp"
#include "ledger/byron/state.hpp"
#include "ledger/governance/state.hpp"
#include "ledger/journal.hpp"

namespace perdix::ledger {

struct Pots {
  Lovelace reserves = 0;
  Lovelace treasury = 0;
  Lovelace fees = 0;
  Lovelace deposits = 0;
  Lovelace donations = 0;  ///< For the treasury, at the epoch's end.

  static auto fields(auto& p) { return std::tie(p.reserves, p.treasury, p.fees, p.deposits, p.donations); }
};

struct Pool {
  PoolParams params;
  std::optional<PoolParams> futureParams;
  std::optional<Epoch> retiring;
  Lovelace deposit = 0;

  static auto fields(auto& p) { return std::tie(p.params, p.futureParams, p.retiring, p.deposit); }
};

/// Who may lead, and with what chance.
struct PoolDistribution {
  struct Entry {
    Lovelace stake = 0;
    Hash32 vrfKeyHash{};
    static auto fields(auto& self) { return std::tie(self.stake, self.vrfKeyHash); }
  };
  std::map<PoolId, Entry> pools;
  Lovelace totalStake = 0;

  static auto fields(auto& self) { return std::tie(self.pools, self.totalStake); }
};

struct State {
  Era era = Era::Byron;
  Epoch epoch = 0;
  Calendar calendar;
  ProtocolParams params;
  ProtocolParams previousParams;
  Pots pots;

  Accounts accounts;
  /// The ada in unspent outputs at pointer addresses. The pipeline's join keeps it, as it does `utxoStake`.
  std::map<Pointer, Lovelace> pointerStake;
  std::map<PoolId, Pool> pools;
  /// Elects this epoch's leaders. Never null.
  std::shared_ptr<const PoolDistribution> leaders = std::make_shared<PoolDistribution>();
  GenesisDelegates delegates;

  byron::State byron;
  governance::State governance;

  /// Not part of the state: whoever drives the ledger empties it.
  Journal journal;
};

}  // namespace perdix::ledger
