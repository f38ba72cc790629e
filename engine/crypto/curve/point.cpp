#include "crypto/curve/point.hpp"

namespace perdix::crypto::curve {
namespace {

constexpr Field kTwiceD{0x69b9426b2f159, 0x35050762add7a, 0x3cf44c0038052, 0x6738cc7407977, 0x2406d9dc56dff};

/// x = X / Z, y = Y / Z and xy = T / Z.
struct Extended {
  Field x, y, z, t;
};

[[gnu::always_inline]] inline Extended extend(const Point& point) {
  return {point.xNumerator * point.yDenominator, point.yNumerator * point.xDenominator,
          point.xDenominator * point.yDenominator, point.xNumerator * point.yNumerator};
}

[[gnu::always_inline]] inline Addend toAddend(const Extended& point) {
  return {point.y + point.x, point.y - point.x, point.t * kTwiceD, point.z + point.z};
}

[[gnu::always_inline]] inline Loose<2> twiceZTimesZ(const Extended& point, const Addend& addend) {
  return point.z * addend.scale;
}
[[gnu::always_inline]] inline Loose<2> twiceZTimesZ(const Extended& point, const AffineAddend&) {
  return point.z + point.z;
}

/// Negating an addend swaps its sum and difference, and negates its product.
template <class AnyAddend>
[[gnu::always_inline]] inline Point sum(const Extended& point, const AnyAddend& addend, bool subtract) {
  const Field sums = (point.y + point.x) * (subtract ? addend.difference : addend.sum);
  const Field differences = (point.y - point.x) * (subtract ? addend.sum : addend.difference);
  const Field products = negatedIf(subtract, point.t * addend.product);
  const Loose<2> scale = twiceZTimesZ(point, addend);
  return {sums - differences, scale + products, sums + differences, scale - products};
}

}  // namespace

void Point::add(const Addend& addend, bool subtract) { *this = sum(extend(*this), addend, subtract); }
void Point::add(const AffineAddend& addend, bool subtract) { *this = sum(extend(*this), addend, subtract); }

void Point::doubleTimes(unsigned count) {
  for (unsigned i = 0; i < count; i++) {
    const Field x = xNumerator * yDenominator;
    const Field y = yNumerator * xDenominator;
    const Field z = xDenominator * yDenominator;
    const Field xx = square(x);
    const Field yy = square(y);
    const Field zz = square(z);
    const Field sumSquared = square(x + y);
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
    affine[i] = {point.xNumerator * point.yDenominator * inverses[i],
                 point.yNumerator * point.xDenominator * inverses[i]};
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
