#include "crypto/curve/encoding.hpp"

namespace perdix::crypto::curve {
namespace {

constexpr u8 kSignBit = 0x80;
constexpr Field kD{0x34dca135978a3, 0x1a8283b156ebd, 0x5e7a26001c029, 0x739c663a03cbb, 0x52036cee2b6ff};

/// The same curve in Montgomery form is v² = u³ + Au² + u.
constexpr i64 kA = 486662;
constexpr Field small(i64 value) { return {value, 0, 0, 0, 0}; }

Field twiceSquared(const Field& r) { return r * (r + r); }

}  // namespace

bool isCanonical(const EncodedPoint& encoded) {
  EncodedPoint y = encoded;
  y.back() &= ~kSignBit;
  return encodeField(decodeField(y)) == y;
}

Ratio xSquaredAt(const Field& y) {
  const Field yy = square(y);
  return {yy - kOne, yy * kD + kOne};
}

AffinePoint decodeWithRoot(const EncodedPoint& encoded, const Field& root) {
  return {withParity(root, (encoded.back() & kSignBit) != 0), decodeField(encoded)};
}

std::vector<std::optional<AffinePoint>> decodeAll(std::span<const EncodedPoint> encoded) {
  std::vector<Ratio> xSquared(encoded.size());
  for (size_t i = 0; i < encoded.size(); i++) xSquared[i] = xSquaredAt(decodeField(encoded[i]));
  const std::vector<SquareRoot> roots = squareRoots(xSquared);
  std::vector<std::optional<AffinePoint>> points(encoded.size());
  for (size_t i = 0; i < encoded.size(); i++) {
    if (roots[i].isSquare) points[i] = decodeWithRoot(encoded[i], roots[i].value);
  }
  return points;
}

EncodedPoint encode(const AffinePoint& point) {
  EncodedPoint encoded = encodeField(point.y);
  if (isOdd(point.x)) encoded.back() |= kSignBit;
  return encoded;
}

std::vector<EncodedPoint> encodeAll(std::span<const Point> points) {
  std::vector<EncodedPoint> encoded;
  encoded.reserve(points.size());
  for (const AffinePoint& point : toAffine(points)) encoded.push_back(encode(point));
  return encoded;
}

// With t = 2r², Elligator takes u = -A / (1 + t) if that is on the curve, and t times it if not. The Edwards point has
// y = (u - 1) / (u + 1) and x² = -(A + 2)u / (u² + Au + 1). Both candidates give that denominator the same value, so
// their x² differ by the factor t, and one square root both chooses between them and finds x.
Ratio ratioToMap(const Hash32& hash) {
  const Field t = twiceSquared(decodeField(hash));
  return {(kOne + t) * small(kA * (kA + 2)), square(kOne + t) - t * small(kA * kA)};
}

Point mapWithRoot(const Hash32& hash, const SquareRoot& root) {
  const Field r = decodeField(hash);
  const Field t = twiceSquared(r);
  Field x = root.value;
  Field uNumerator = small(-kA);
  if (!root.isSquare) {
    // The root is that of i times the first x², and (r(1 - i))² = t / i.
    x = x * r * (kOne - kImaginaryUnit);
    uNumerator = uNumerator * t;
  }
  const Loose<2> uDenominator = kOne + t;
  return timesCofactor({withParity(x, false), kOne, (uNumerator - uDenominator) * kOne, uNumerator + uDenominator});
}

std::vector<Point> mapToCurve(std::span<const Hash32> hashes) {
  std::vector<Ratio> ratios(hashes.size());
  for (size_t i = 0; i < hashes.size(); i++) ratios[i] = ratioToMap(hashes[i]);
  const std::vector<SquareRoot> roots = squareRoots(ratios);
  std::vector<Point> points(hashes.size());
  for (size_t i = 0; i < hashes.size(); i++) points[i] = mapWithRoot(hashes[i], roots[i]);
  return points;
}

}  // namespace perdix::crypto::curve
