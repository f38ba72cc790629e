// The ledger's arithmetic on numbers of 34 decimal places. Its roundings and stopping rules decide who may make a
// block, so these functions give its very digits, and not the nearest to the true value.
#pragma once

#include "base/big_int.hpp"

namespace perdix::consensus {

/// Haskell's `Fixed E34`: products and quotients round towards minus infinity.
struct FixedPoint {
  BigInt units;  ///< Of 10^-34.

  static FixedPoint whole(int value);
  static FixedPoint ratio(const BigInt& numerator, const BigInt& denominator);

  FixedPoint operator-() const { return {-units}; }
  FixedPoint operator+(const FixedPoint& other) const { return {units + other.units}; }
  FixedPoint operator-(const FixedPoint& other) const { return {units - other.units}; }
  FixedPoint operator*(const FixedPoint& other) const;
  FixedPoint operator/(const FixedPoint& other) const { return ratio(units, other.units); }
  bool operator<(const FixedPoint& other) const { return units < other.units; }
};

/// The ledger's `ln'`, for 0 < x <= 1.
FixedPoint naturalLog(const FixedPoint& x);

/// The outcome of the ledger's `taylorExpCmp`, which sums the series of e^x until three times the next term could no
/// longer change the answer.
struct ExponentialComparison {
  bool isBelow;  ///< False too if a thousand terms did not settle it.
  FixedPoint partialSum;
  int terms;
};

ExponentialComparison compareWithExponential(const FixedPoint& value, const FixedPoint& x);

}  // namespace perdix::consensus
