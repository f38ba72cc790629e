// Multiples of points, in variable time. A scalar counts as the integer in [0, L) that it is, which matters for points
// outside the subgroup of order L.
#pragma once

#include "crypto/curve/point.hpp"
#include "crypto/curve/scalar.hpp"

namespace perdix::crypto::curve {

template <class AnyPoint>
struct Term {
  Scalar scalar;
  AnyPoint point;
};

/// The sum of a few multiples, along one chain of doublings (Straus).
Point sumOfFew(std::span<const Term<Point>> terms);
/// The sum of any number of multiples. The more there are, the less each costs (Pippenger).
Point sumOfMany(std::span<const Term<AffinePoint>> terms);

/// Precomputed multiples of one point, which replace nearly all doublings with look-ups.
class MultipleTable {
 public:
  /// A product takes an addition for every `width` bits, and (passes - 1) * width doublings. The table takes
  /// 120 * 2^(width - 1) bytes for every width * passes bits.
  MultipleTable(const AffinePoint& point, unsigned width, unsigned passes);

  Point times(const Scalar& scalar) const;

 private:
  unsigned width_;
  unsigned passes_;
  unsigned rows_;
  /// Row r holds 1 to 2^(width - 1) times 2^(r * width * passes) times the point.
  std::vector<AffineAddend> multiples_;
};

/// A multiple of the standard base point, B.
Point baseTimes(const Scalar& scalar);

}  // namespace perdix::crypto::curve
