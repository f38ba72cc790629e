#include "crypto/curve/point.hpp"

namespace perdix::crypto::curve {
namespace {

constexpr Field kTwiceD{0x69b9426b2f159, 0x35050762add7a, 0x3cf44c0038052, 0x6738cc7407977, 0x2406d9dc56dff};

/// x = X / Z, y = Y / Z and xy = T / Z.
struct Extended {
  TwoFields xy, zt;
};

[[gnu::always_inline]] inline Extended extend(const Point& point) {
  return {products(point.xNumerator, point.yDenominator, point.yNumerator, point.xDenominator),
          products(point.xDenominator, point.yDenominator, point.xNumerator, point.yNumerator)};
}

[[gnu::always_inline]] inline Addend toAddend(const Extended& point) {
  const auto& [x, y] = point.xy;
  const auto& [z, t] = point.zt;
  return {y + x, y - x, t * kTwiceD, z + z};
}

/// The products of the Y + X, and of the Y - X. Negating an addend swaps the two.
template <class AnyAddend>
[[gnu::always_inline]] inline TwoFields sumsAndDifferences(const TwoFields& xy, const AnyAddend& addend,
                                                           bool subtract) {
  const auto& [x, y] = xy;
  return products(y + x, subtract ? addend.difference : addend.sum, y - x, subtract ? addend.sum : addend.difference);
}

/// `product` is 2dTT', and `scale` is 2ZZ'.
[[gnu::always_inline]] inline Point sumFrom(const TwoFields& terms, const Field& product, const Loose<2>& scale,
                                            bool subtract) {
  const auto& [sums, differences] = terms;
  const Field term = negatedIf(subtract, product);
  return {sums - differences, scale + term, sums + differences, scale - term};
}

[[gnu::always_inline]] inline Point sum(const Extended& point, const Addend& addend, bool subtract) {
  const auto& [z, t] = point.zt;
  const TwoFields terms = sumsAndDifferences(point.xy, addend, subtract);
  const auto [product, scale] = products(t, addend.product, z, addend.scale);
  return sumFrom(terms, product, scale, subtract);
}

}  // namespace

void Point::add(const Addend& addend, bool subtract) { *this = sum(extend(*this), addend, subtract); }

void Point::add(const AffineAddend& addend, bool subtract) {
  const Extended point = extend(*this);
  const auto& [z, t] = point.zt;
  const TwoFields terms = sumsAndDifferences(point.xy, addend, subtract);
  *this = sumFrom(terms, t * addend.product, z + z, subtract);
}

void Point::doubleTimes(unsigned count) {
  for (unsigned i = 0; i < count; i++) {
    const auto [x, y] = products(xNumerator, yDenominator, yNumerator, xDenominator);
    const Field z = xDenominator * yDenominator;
    const auto [xx, yy] = squares(x, y);
    const auto [sumSquared, zz] = squares(x + y, z);
    *this = {sumSquared - (yy + xx), yy - xx, yy + xx, (zz + zz) - (yy - xx)};
  }
}

Addend toAddend(const Point& point) { return toAddend(extend(point)); }

AffineAddend toAddend(const AffinePoint& point) {
  return {point.y + point.x, point.y - point.x, point.x * point.y * kTwiceD};
}

std::vector<AffinePoint> toAffine(std::span<const Point> points) {
  std::vector<Field> inverses(points.size());
  for (size_t i = 0; i < points.size(); i++) inverses[i] = points[i].xDenominator * points[i].yDenominator;
  invertAll(inverses);
  std::vector<AffinePoint> affine(points.size());
  for (size_t i = 0; i < points.size(); i++) {
    const Point& point = points[i];
    const auto [x, y] = products(point.xNumerator, point.yDenominator, point.yNumerator, point.xDenominator);
    const auto [affineX, affineY] = products(x, inverses[i], y, inverses[i]);
    affine[i] = {affineX, affineY};
  }
  return affine;
}

// Four times a point of small order is (0, 1) or (0, -1), and no other point has x = 0.
bool hasSmallOrder(const Point& point) {
  Point quadruple = point;
  quadruple.doubleTimes(2);
  return isZero(quadruple.xNumerator);
}

// Orders 1 and 2 have x = 0, order 4 has y = 0, and order 8 has x² + y² = 0, which makes the y of its double zero.
bool hasSmallOrder(const AffinePoint& point) { return isZero(point.x * point.y * (square(point.x) + square(point.y))); }

void fillOddMultiples(const Point& point, std::span<Addend> multiples) {
  Point twice = point;
  twice.doubleTimes(1);
  const Addend step = toAddend(twice);
  Point multiple = point;
  for (Addend& addend : multiples) {
    const Extended extended = extend(multiple);
    addend = toAddend(extended);
    if (&addend != &multiples.back()) multiple = sum(extended, step, false);
  }
}

}  // namespace perdix::crypto::curve
