// Between bytes and points. Each function takes many at once, which shares inversions and overlaps square roots.
#pragma once

#include <optional>

#include "crypto/curve/point.hpp"

namespace perdix::crypto::curve {

/// The 255 bits of y, least significant first, and then the lowest bit of x.
using EncodedPoint = FixedBytes<32>;

/// Whether y is below p.
bool isCanonical(const EncodedPoint& encoded);

/// Empty where no point has that y. Like libsodium and ed25519-donna, this takes a y of p or more, and either sign
/// for x = 0.
std::vector<std::optional<AffinePoint>> decodeAll(std::span<const EncodedPoint> encoded);
std::vector<EncodedPoint> encodeAll(std::span<const Point> points);
EncodedPoint encode(const AffinePoint& point);

inline std::optional<AffinePoint> decode(const EncodedPoint& encoded) { return decodeAll({&encoded, 1}).front(); }
inline EncodedPoint encode(const Point& point) { return encodeAll({&point, 1}).front(); }

/// Maps the low 255 bits of each hash into the subgroup of prime order: Elligator 2, the even x, times the cofactor.
std::vector<Point> mapToCurve(std::span<const Hash32> hashes);

// Decoding and mapping each need one square root. These are their steps before and after it, for a caller that has a
// cheaper way to the root.

/// The x² of the points that have this y.
Ratio xSquaredAt(const Field& y);
/// `root` is either root of `xSquaredAt` the encoding's y.
AffinePoint decodeWithRoot(const EncodedPoint& encoded, const Field& root);

Ratio ratioToMap(const Hash32& hash);
/// `root` is either root of `ratioToMap(hash)`.
Point mapWithRoot(const Hash32& hash, const SquareRoot& root);

}  // namespace perdix::crypto::curve
