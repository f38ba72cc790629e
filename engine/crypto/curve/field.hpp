// Arithmetic modulo p = 2^255 - 19, in variable time: for public data only.
//
// An element is five signed limbs of 51 bits. Sums and differences are not reduced. The type carries a bound on the
// limbs instead, so the compiler proves that no product leaves the range in which products.cpp is exact.
#pragma once

#include "base/bytes.hpp"

namespace perdix::crypto::curve {

constexpr int kLimbBits = 51;
constexpr i64 kLimbMask = (i64{1} << kLimbBits) - 1;
/// The most that the magnitudes of two factors may multiply to.
constexpr int kMaxMagnitude = 12;

struct Limbs {
  i64 l0, l1, l2, l3, l4;
};

/// A field element in which no limb is further from zero than Magnitude * (2^51 + 2^17).
template <int Magnitude>
struct Loose : Limbs {
  static_assert(Magnitude <= kMaxMagnitude);

  template <int Wider>
    requires(Wider > Magnitude)
  [[gnu::always_inline]] constexpr operator Loose<Wider>() const {
    return {l0, l1, l2, l3, l4};
  }
};

/// What every product is.
using Field = Loose<1>;

constexpr Field kZero{0, 0, 0, 0, 0};
constexpr Field kOne{1, 0, 0, 0, 0};
/// A square root of -1.
constexpr Field kImaginaryUnit{0x61b274a0ea0b0, 0xd5a5fc8f189d, 0x7ef5e9cbd0c60, 0x78595a6804c9e, 0x2b8324804fc1d};

template <int A, int B>
[[gnu::always_inline]] constexpr Loose<A + B> operator+(const Loose<A>& a, const Loose<B>& b) {
  return {a.l0 + b.l0, a.l1 + b.l1, a.l2 + b.l2, a.l3 + b.l3, a.l4 + b.l4};
}

template <int A, int B>
[[gnu::always_inline]] constexpr Loose<A + B> operator-(const Loose<A>& a, const Loose<B>& b) {
  return {a.l0 - b.l0, a.l1 - b.l1, a.l2 - b.l2, a.l3 - b.l3, a.l4 - b.l4};
}

template <int A>
[[gnu::always_inline]] constexpr Loose<A> operator-(const Loose<A>& a) {
  return {-a.l0, -a.l1, -a.l2, -a.l3, -a.l4};
}

/// Without a branch, because the signs of a scalar's digits cannot be predicted.
template <int A>
[[gnu::always_inline]] constexpr Loose<A> negatedIf(bool negate, const Loose<A>& a) {
  const i64 sign = 1 - 2 * static_cast<i64>(negate);
  return {a.l0 * sign, a.l1 * sign, a.l2 * sign, a.l3 * sign, a.l4 * sign};
}

struct TwoFields {
  Field first, second;
};

/// In products.cpp. They do not check magnitudes.
namespace detail {
Field product(const Limbs& a, const Limbs& b);
TwoFields products(const Limbs& a, const Limbs& b, const Limbs& c, const Limbs& d);
TwoFields squares(const Limbs& a, const Limbs& b);
}  // namespace detail

template <int A, int B>
[[gnu::always_inline]] inline Field operator*(const Loose<A>& a, const Loose<B>& b) {
  static_assert(A * B <= kMaxMagnitude);
  return detail::product(a, b);
}

template <int A>
[[gnu::always_inline]] inline Field square(const Loose<A>& a) {
  return a * a;
}

/// ab and cd, for less than they cost one by one.
template <int A, int B, int C, int D>
[[gnu::always_inline]] inline TwoFields products(const Loose<A>& a, const Loose<B>& b, const Loose<C>& c,
                                                 const Loose<D>& d) {
  static_assert(A * B <= kMaxMagnitude && C * D <= kMaxMagnitude);
  return detail::products(a, b, c, d);
}

template <int A, int B>
[[gnu::always_inline]] inline TwoFields squares(const Loose<A>& a, const Loose<B>& b) {
  static_assert(A * A <= kMaxMagnitude && B * B <= kMaxMagnitude);
  return detail::squares(a, b);
}

/// Each squaring in an exponentiation waits for the last, so several chains side by side cost little more than one.
using FourFields = std::array<Field, 4>;

/// Raises the value, or each of them, to the power 2^count. The count is at least one.
void squareRepeatedly(Field& value, int count);
void squareRepeatedly(FourFields& values, int count);

/// Reads the low 255 bits, least significant first. They may be p or more.
Field decodeField(const FixedBytes<32>& bytes);
/// The residue below p, least significant byte first.
FixedBytes<32> encodeField(const Loose<kMaxMagnitude>& value);

inline bool isZero(const Loose<kMaxMagnitude>& value) { return encodeField(value) == FixedBytes<32>{}; }
inline bool isOdd(const Loose<kMaxMagnitude>& value) { return (encodeField(value)[0] & 1) != 0; }
/// Whichever of the value and its negative is odd, or even.
inline Field withParity(const Field& value, bool odd) { return negatedIf(isOdd(value) != odd, value); }

/// Replaces each value, none of them zero, with its inverse, at the cost of one inversion and three products a value.
void invertAll(std::span<Field> values);

struct Ratio {
  Loose<2> numerator;
  Loose<2> denominator;  ///< Not zero.
};

struct SquareRoot {
  /// A root of the ratio if it is a square, and otherwise of the ratio times `kImaginaryUnit`.
  Field value;
  bool isSquare;
};

/// One exponentiation a ratio, and no inversion.
std::vector<SquareRoot> squareRoots(std::span<const Ratio> ratios);

}  // namespace perdix::crypto::curve
