// Whether a VRF value makes a pool the leader of a slot: the ledger's `checkLeaderNatValue`.
//
// Read as a fraction p of its range, the value wins if p < 1 - (1 - f)^σ, where σ is the pool's share of the stake.
// Nearly every value is far enough from that line for a few integer operations to tell. The rest get the ledger's own
// 34-digit arithmetic.
#pragma once

#include <optional>

#include "base/bytes.hpp"

namespace perdix::consensus {

/// Immutable, and so safe on any thread. Making one takes a logarithm: keep it.
class LeaderThreshold {
 public:
  /// For the active slot coefficient f. Throws unless 0 < f <= 1.
  LeaderThreshold(u64 fNumerator, u64 fDenominator);

  /// The value is big-endian: 32 bytes under Praos, 64 under TPraos. With no stake in total, σ is zero.
  bool elects(ByteView leaderValue, u64 poolStake, u64 totalStake) const;

 private:
  std::optional<bool> electsByBounds(ByteView leaderValue, u64 poolStake, u64 totalStake) const;
  bool electsExactly(ByteView leaderValue, u64 poolStake, u64 totalStake) const;

  bool everySlotIsActive_;
  /// -ln(1 - f) as the ledger computes it, in units of 10^-34, and rounded down to units of 2^-56. It is below 45.
  i128 rate_ = 0;
  u64 binaryRate_ = 0;
};

}  // namespace perdix::consensus
