// Arithmetic modulo p = 2^255 - 19, in variable time: for public data only.
//
// An element is five signed limbs of 51 bits. WebAssembly has no 64 x 64 -> 128-bit product, so each column of the
// schoolbook product is computed twice: in wrapping integers, which give its low 64 bits, and in doubles, which give
// its size to within 2^63. Together they fix it exactly. That is 25 multiplications on each of two units that run side
// by side, where nine limbs of 29 bits need 81 on one.
//
// Sums and differences are not reduced. The type carries a bound on the limbs instead, so the compiler proves that no
// product leaves the range in which `reduceColumns` is exact.
#pragma once

#include <bit>
#include <limits>

#include "base/bytes.hpp"

namespace perdix::crypto::curve {

#ifdef __FAST_MATH__
#error "The field arithmetic needs IEEE 754 rounding."
#endif
static_assert(std::numeric_limits<double>::is_iec559);

constexpr int kLimbBits = 51;
constexpr i64 kLimbMask = (i64{1} << kLimbBits) - 1;
/// The most that the magnitudes of two factors may multiply to.
constexpr int kMaxMagnitude = 12;

/// A field element in which no limb is further from zero than Magnitude * (2^51 + 2^17).
template <int Magnitude>
struct Loose {
  static_assert(Magnitude <= kMaxMagnitude);
  i64 l0, l1, l2, l3, l4;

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

namespace detail {

/// Limbs or columns, as `u64` (exact modulo 2^64) or as `double` (approximate).
template <class Number>
struct Five {
  Number n0, n1, n2, n3, n4;
};

template <class Number, int A>
[[gnu::always_inline]] inline Five<Number> as(const Loose<A>& a) {
  return {static_cast<Number>(a.l0), static_cast<Number>(a.l1), static_cast<Number>(a.l2), static_cast<Number>(a.l3),
          static_cast<Number>(a.l4)};
}

/// Columns five to eight fold onto the first four, as 2^255 = 19.
template <class Number>
[[gnu::always_inline]] inline Five<Number> productColumns(const Five<Number>& a, const Five<Number>& b) {
  const Number folded1 = b.n1 * 19, folded2 = b.n2 * 19, folded3 = b.n3 * 19, folded4 = b.n4 * 19;
  return {a.n0 * b.n0 + a.n1 * folded4 + a.n2 * folded3 + a.n3 * folded2 + a.n4 * folded1,
          a.n0 * b.n1 + a.n1 * b.n0 + a.n2 * folded4 + a.n3 * folded3 + a.n4 * folded2,
          a.n0 * b.n2 + a.n1 * b.n1 + a.n2 * b.n0 + a.n3 * folded4 + a.n4 * folded3,
          a.n0 * b.n3 + a.n1 * b.n2 + a.n2 * b.n1 + a.n3 * b.n0 + a.n4 * folded4,
          a.n0 * b.n4 + a.n1 * b.n3 + a.n2 * b.n2 + a.n3 * b.n1 + a.n4 * b.n0};
}

template <class Number>
[[gnu::always_inline]] inline Five<Number> squareColumns(const Five<Number>& a) {
  const Number twice0 = a.n0 * 2, twice1 = a.n1 * 2, twice2 = a.n2 * 2, twice3 = a.n3 * 2;
  const Number folded3 = a.n3 * 19, folded4 = a.n4 * 19;
  return {a.n0 * a.n0 + twice1 * folded4 + twice2 * folded3,  //
          twice0 * a.n1 + twice2 * folded4 + a.n3 * folded3,  //
          twice0 * a.n2 + a.n1 * a.n1 + twice3 * folded4,     //
          twice0 * a.n3 + twice1 * a.n2 + a.n4 * folded4,     //
          twice0 * a.n4 + twice1 * a.n3 + a.n2 * a.n2};
}

/// An estimate, under 2^112 in size, rounded to a multiple of 2^61 and given in units of 2^51. Adding 1.5 * 2^113
/// leaves that multiple in the low bits of the sum, which is cheaper than a conversion.
[[gnu::always_inline]] inline u64 carryOf(double estimate) {
  constexpr double kShifter = 0x1.8p113;
  return (std::bit_cast<u64>(estimate + kShifter) - std::bit_cast<u64>(kShifter)) << (61 - kLimbBits);
}

/// Moves most of each column to the next, as its estimate says, and then what the exact low bits show to be left over.
///
/// The first column is the worst. Its terms add up to at most 77 * 12 * 2^102 < 2^111.9 in size. Each passes through at
/// most eight roundings, so the estimate is within 2^61.9, and `carryOf` adds 2^60. What arrives from the last column
/// is under 19 * 5 * 12 * 2^51 < 2^61.2. The three together stay below 2^63, so nothing is lost by wrapping.
[[gnu::always_inline]] inline Field reduceColumns(const Five<u64>& low, const Five<double>& estimate) {
  const Five<u64> carry{carryOf(estimate.n0), carryOf(estimate.n1), carryOf(estimate.n2), carryOf(estimate.n3),
                        carryOf(estimate.n4)};
  const Five<i64> rest{static_cast<i64>(low.n0 - (carry.n0 << kLimbBits) + carry.n4 * 19),
                       static_cast<i64>(low.n1 - (carry.n1 << kLimbBits) + carry.n0),
                       static_cast<i64>(low.n2 - (carry.n2 << kLimbBits) + carry.n1),
                       static_cast<i64>(low.n3 - (carry.n3 << kLimbBits) + carry.n2),
                       static_cast<i64>(low.n4 - (carry.n4 << kLimbBits) + carry.n3)};
  return {(rest.n0 & kLimbMask) + (rest.n4 >> kLimbBits) * 19,  //
          (rest.n1 & kLimbMask) + (rest.n0 >> kLimbBits),       //
          (rest.n2 & kLimbMask) + (rest.n1 >> kLimbBits),       //
          (rest.n3 & kLimbMask) + (rest.n2 >> kLimbBits),       //
          (rest.n4 & kLimbMask) + (rest.n3 >> kLimbBits)};
}

template <int A>
[[gnu::always_inline]] inline Field squareInRegisters(const Loose<A>& a) {
  static_assert(A * A <= kMaxMagnitude);
  return reduceColumns(squareColumns(as<u64>(a)), squareColumns(as<double>(a)));
}

/// Makes one product end, in memory, before the next begins. Node 20's compiler otherwise interleaves all the products
/// of a formula, and spends more on spilling registers than on arithmetic.
[[gnu::always_inline]] inline void settle([[maybe_unused]] Field& product) {
#ifdef __wasm__
  asm volatile("" : : "r"(&product) : "memory");
#endif
}

}  // namespace detail

template <int A, int B>
[[gnu::always_inline]] inline Field operator*(const Loose<A>& a, const Loose<B>& b) {
  static_assert(A * B <= kMaxMagnitude);
  using namespace detail;
  Field product = reduceColumns(productColumns(as<u64>(a), as<u64>(b)), productColumns(as<double>(a), as<double>(b)));
  settle(product);
  return product;
}

template <int A>
[[gnu::always_inline]] inline Field square(const Loose<A>& a) {
  Field product = detail::squareInRegisters(a);
  detail::settle(product);
  return product;
}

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
