// Makes the hints that a mirror serves beside its blocks, with which a client verifies VRF proofs faster.
//
// A block's hint is a `crypto::VrfHint` for each of its proofs, which depend on the epoch's nonce. The maker has no
// ledger, so it follows the nonces from the blocks alone. They hold all that a nonce needs, except for the outcome of a
// vote on extra entropy, which mainnet had for epoch 259. The maker notes each value that was proposed, and takes the
// one with which the epoch's first block verifies.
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
  struct State {
    Nonces nonces;
    /// The epoch after the last Byron block's.
    Epoch shelleyStart;
    /// The values that extra entropy may have in the next epoch, with the current one first.
    std::vector<Nonce> entropies;

    static auto fields(auto& state) { return std::tie(state.nonces, state.shelleyStart, state.entropies); }
  };

  /// Returns the nonce of the block's epoch.
  Nonce follow(const Block& block);
  void enterEpoch(Epoch epoch, const Header& first);
  void noteProposals(const Block& block);

  const Genesis& genesis_;
  State state_;
};

}  // namespace perdix::consensus
