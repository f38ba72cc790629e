// What a private network's people do. As each epoch opens, the ledger's state gives its chores: whatever is still to be
// registered, delegated, withdrawn or voted on. Blocks take those first, and are filled up with random payments.
#pragma once

#include <deque>

#include "forge/wallet.hpp"

namespace perdix::forge {

class Traffic {
 public:
  explicit Traffic(const Network& network);

  /// Each of these goes into the next block that has room, before any other.
  void submit(Draft draft) { submitted_.emplace_back(std::move(draft)); }
  void submit(Bytes tx) { submitted_.emplace_back(std::move(tx)); }
  /// Funds a draft now, with coins that no later transaction of the traffic's will spend.
  Bytes complete(const Draft& draft, const ChainState& state, Slot slot) {
    return wallet_.complete(draft, state, slot);
  }

  /// The transaction at `index` in the block at `slot`, or nothing if that block has enough.
  std::optional<Bytes> next(const ChainState& state, Slot slot, size_t index);
  /// For every transaction, once it is applied.
  void observe(const Tx& tx, const ledger::State& ledger);

 private:
  void planEpoch(const ledger::State& ledger, Slot slot);
  void planGenesisKeys(const ledger::State& ledger);
  void planWithdrawals(const ledger::State& ledger);
  void planHardFork(const ledger::State& ledger);
  void planStaking(const ledger::State& ledger);
  Draft randomPayment(const ledger::State& ledger);
  Bytes redeemVoucher(const MemoryUtxo& utxo) const;

  const Network* network_;
  Wallet wallet_;
  Random random_;
  std::deque<std::variant<Draft, Bytes>> submitted_;
  std::deque<Draft> chores_;
  std::optional<Epoch> plannedEpoch_;
  bool redeemed_ = false;
};

}  // namespace perdix::forge
