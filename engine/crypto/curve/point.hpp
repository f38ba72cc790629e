// The group of edwards25519, -x² + y² = 1 + dx²y², in variable time.
//
// The formulas are those of Hisil, Wong, Carter and Dawson. They are complete: no point is a special case, and no
// denominator is ever zero. A point is kept as the two fractions in which they end. The next operation brings these
// to a common denominator, and so computes only the coordinates that it needs.
#pragma once

#include "crypto/curve/field.hpp"

namespace perdix::crypto::curve {

struct AffinePoint {
  Field x, y;
};

/// A point made ready to be added many times: Y + X, Y - X, 2dT and 2Z of its extended coordinates.
struct Addend {
  Loose<2> sum, difference;
  Field product;
  Loose<2> scale;
};

/// The same with Z = 1, which saves a product in each addition.
struct AffineAddend {
  Loose<2> sum, difference;
  Field product;
};

/// The identity by default.
struct Point {
  Loose<3> xNumerator = kZero;
  Loose<3> xDenominator = kOne;
  Loose<2> yNumerator = kOne;
  Loose<4> yDenominator = kOne;

  static Point from(const AffinePoint& point) { return {point.x, kOne, point.y, kOne}; }

  void add(const Addend& addend, bool subtract = false);
  void add(const AffineAddend& addend, bool subtract = false);
  /// Multiplies by 2^count.
  void doubleTimes(unsigned count);

  Point operator-() const { return {-xNumerator, xDenominator, yNumerator, yDenominator}; }
};

Addend toAddend(const Point& point);
AffineAddend toAddend(const AffinePoint& point);
/// With one inversion between them.
std::vector<AffinePoint> toAffine(std::span<const Point> points);

inline Point operator+(Point a, const Point& b) {
  a.add(toAddend(b));
  return a;
}
inline Point operator-(const Point& a, const Point& b) { return a + -b; }

/// Eight times the point, which lies in the subgroup of prime order.
inline Point timesCofactor(Point point) {
  point.doubleTimes(3);
  return point;
}

/// Whether eight times the point is the identity.
bool hasSmallOrder(const Point& point);
bool hasSmallOrder(const AffinePoint& point);

/// P, 3P, 5P and so on.
void fillOddMultiples(const Point& point, std::span<Addend> multiples);

}  // namespace perdix::crypto::curve
