#include "crypto/curve/encoding.hpp"

namespace perdix::crypto::curve {
namespace {

constexpr u8 kSignBit = 0x80;
constexpr Field kD{0x34dca135978a3, 0x1a8283b156ebd, 0x5e7a26001c029, 0x739c663a03cbb, 0x52036cee2b6ff};

/// The same curve in Montgomery form is v² = u³ + Au² + u.
constexpr i64 kA = 486662;
constexpr Field small(i64 value) { return {value, 0, 0, 0, 0}; }

Field withParity(const Field& x, bool odd) { return negatedIf(isOdd(x) != odd, x); }

}  // namespace

bool isCanonical(const EncodedPoint& encoded) {
  EncodedPoint y = encoded;
  y.back() &= ~kSignBit;
  return encodeField(decodeField(y)) == y;
}

std::vector<std::optional<AffinePoint>> decodeAll(std::span<const EncodedPoint> encoded) {
  std::vector<Ratio> xSquared(encoded.size());
  for (size_t i = 0; i < encoded.size(); i++) {
    const Field yy = square(decodeField(encoded[i]));
    xSquared[i] = {yy - kOne, yy * kD + kOne};
  }
  const std::vector<SquareRoot> roots = squareRoots(xSquared);
  std::vector<std::optional<AffinePoint>> points(encoded.size());
  for (size_t i = 0; i < encoded.size(); i++) {
    if (!roots[i].isSquare) continue;
    points[i] = {withParity(roots[i].value, (encoded[i].back() & kSignBit) != 0), decodeField(encoded[i])};
  }
  return points;
}

std::vector<EncodedPoint> encodeAll(std::span<const Point> points) {
  std::vector<EncodedPoint> encoded;
  encoded.reserve(points.size());
  for (const AffinePoint& point : toAffine(points)) {
    encoded.push_back(encodeField(point.y));
    if (isOdd(point.x)) encoded.back().back() |= kSignBit;
  }
  return encoded;
}

// With t = 2r², Elligator takes u = -A / (1 + t) if that is on the curve, and t times it if not. The Edwards point has
// y = (u - 1) / (u + 1) and x² = -(A + 2)u / (u² + Au + 1). Both candidates give that denominator the same value, so
// their x² differ by the factor t, and one exponentiation both chooses between them and finds x.
std::vector<Point> mapToCurve(std::span<const Hash32> hashes) {
  std::vector<Field> t(hashes.size());
  std::vector<Ratio> xSquared(hashes.size());
  for (size_t i = 0; i < hashes.size(); i++) {
    const Field r = decodeField(hashes[i]);
    t[i] = r * (r + r);
    xSquared[i] = {(kOne + t[i]) * small(kA * (kA + 2)), square(kOne + t[i]) - t[i] * small(kA * kA)};
  }
  const std::vector<SquareRoot> roots = squareRoots(xSquared);
  std::vector<Point> points(hashes.size());
  for (size_t i = 0; i < hashes.size(); i++) {
    Field x = roots[i].value;
    Field uNumerator = small(-kA);
    if (!roots[i].isSquare) {
      // The root is that of i times the first x², and (r(1 - i))² = t / i.
      x = x * decodeField(hashes[i]) * (kOne - kImaginaryUnit);
      uNumerator = uNumerator * t[i];
    }
    const Loose<2> uDenominator = kOne + t[i];
    points[i] =
        timesCofactor({withParity(x, false), kOne, (uNumerator - uDenominator) * kOne, uNumerator + uDenominator});
  }
  return points;
}

}  // namespace perdix::crypto::curve
