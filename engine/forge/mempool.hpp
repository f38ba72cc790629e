// Transactions from strangers, which wait for a block. Each is checked in full when it arrives, and again for the block
// that would take it, since by then it may have expired or lost an input.
#pragma once

#include <deque>

#include "forge/chain_state.hpp"

namespace perdix::forge {

class Mempool {
 public:
  static constexpr size_t kCapacity = 100;

  explicit Mempool(const Genesis& genesis) : genesis_(&genesis) {}

  /// Takes a transaction that is valid at `slot` after those that wait, or else throws a `RuleViolation`. One that
  /// already waits is taken once.
  TxId add(Bytes tx, const ChainState& state, Slot slot);
  /// Removes the transactions for the start of the block at `slot`, which ends with the one that passes `room` bytes.
  std::vector<Bytes> take(const ChainState& state, Slot slot, u64 room);
  void clear() { waiting_.clear(); }

 private:
  const Genesis* genesis_;
  std::deque<Bytes> waiting_;
};

}  // namespace perdix::forge
