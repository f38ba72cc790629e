#include "consensus/leader.hpp"

#include "base/error.hpp"
#include "consensus/non_integral.hpp"

namespace perdix::consensus {
namespace {

constexpr unsigned kFractionBytes = 7;
constexpr unsigned kFractionBits = 8 * kFractionBytes;
constexpr u64 kOne = u64{1} << kFractionBits;

/// In units of 2^-56. The roundings in `electsByBounds` add up to under 8, and the ledger's own to far under 1.
constexpr u64 kMargin = 16;

u64 product(u64 a, u64 b) { return static_cast<u64>(u128{a} * b >> kFractionBits); }

}  // namespace

LeaderThreshold::LeaderThreshold(u64 fNumerator, u64 fDenominator) : everySlotIsActive_(fNumerator == fDenominator) {
  if (fNumerator == 0 || fNumerator > fDenominator) {
    throw Error(Fault::Input, format("The active slot coefficient must be above 0 and at most 1, but is {}/{}.",
                                     fNumerator, fDenominator));
  }
  if (everySlotIsActive_) return;
  const FixedPoint one = FixedPoint::whole(1);
  const FixedPoint rate = -naturalLog(one - FixedPoint::ratio(fNumerator, fDenominator));
  rate_ = static_cast<i128>(rate.units);
  binaryRate_ = static_cast<u64>((rate.units << kFractionBits) / one.units);
}

bool LeaderThreshold::elects(ByteView leaderValue, u64 poolStake, u64 totalStake) const {
  if (everySlotIsActive_) return true;
  if (totalStake == 0) return false;
  const std::optional<bool> verdict = electsByBounds(leaderValue, poolStake, totalStake);
  return verdict ? *verdict : electsExactly(leaderValue, poolStake, totalStake);
}

// With x = -σ ln(1 - f), the line is 1 - e^-x, which lies between x - x²/2 and that plus x³/6. Up to x = 1 the ledger's
// bound on the rest of its series is sound, so its answer is the true one wherever these bounds give one.
std::optional<bool> LeaderThreshold::electsByBounds(ByteView leaderValue, u64 poolStake, u64 totalStake) const {
  const u128 wideX = u128{binaryRate_} * poolStake / totalStake;
  if (wideX > kOne || poolStake > totalStake || leaderValue.size() < kFractionBytes) return std::nullopt;
  const u64 x = static_cast<u64>(wideX);
  const u64 xSquared = product(x, x);
  const u64 lower = x - xSquared / 2;
  const u64 upper = lower + product(xSquared, x) / 6;
  const u64 p = readBigEndian(leaderValue.first(kFractionBytes));
  if (p + kMargin < lower) return true;
  if (p > upper + kMargin) return false;
  return std::nullopt;
}

// The ledger asks whether 1 / (1 - p) < e^x. It rounds σ ln(1 - f) before it negates it.
bool LeaderThreshold::electsExactly(ByteView leaderValue, u64 poolStake, u64 totalStake) const {
  BigInt value;
  for (const u8 byte : leaderValue) value = value << 8 | byte;
  const BigInt range = BigInt(1) << (8 * leaderValue.size());
  const FixedPoint x = -(FixedPoint::ratio(poolStake, totalStake) * FixedPoint{-rate_});
  return compareWithExponential(FixedPoint::ratio(range, range - value), x).isBelow;
}

}  // namespace perdix::consensus
