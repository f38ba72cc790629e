// Makes the hints that a mirror serves beside its blocks, with which a client verifies VRF proofs faster.
//
// A hint depends on its epoch's nonce. The maker has no ledger, so it follows the nonces from the blocks alone.
#pragma once

#include "base/scheduler.hpp"
#include "consensus/nonces.hpp"

namespace perdix::consensus {

/// No block's hint is longer.
constexpr size_t kMaxHintSize = 128;

class HintMaker {
 public:
  /// Starts at the chain's origin, or where `saved` was taken. Throws an `Error` if `saved` is damaged.
  explicit HintMaker(const Genesis& genesis, ByteView saved = {});

  /// Takes the chain's next blocks, and gives a hint for each. It is empty for a Byron block, and wherever the block's
  /// proofs do not verify with the nonce that was followed. The proofs are spread over the pool.
  std::vector<Bytes> hintsFor(std::span<const Block* const> blocks, Scheduler& scheduler);

  /// A few hundred bytes, from which another maker goes on after the last block given.
  Bytes save() const;

 private:
  const Genesis& genesis_;
  Nonces nonces_;
};

}  // namespace perdix::consensus
