// Products of field elements, in which nearly all the time of curve arithmetic goes.
//
// WebAssembly has no 64 x 64 -> 128-bit product, so each column of the schoolbook product is computed twice: in
// wrapping integers, which give its low 64 bits, and in doubles, which give its size to within 2^63. Together they fix
// it exactly. That is 25 multiplications on each of two units that run side by side, where nine limbs of 29 bits need
// 81 on one. For two products at once, the doubles and the carries take one SIMD lane each.
//
// These functions are called, and not inlined. A formula then fits the processor's cache of decoded instructions, and
// the browser has far less code to compile.
#include <bit>
#include <limits>

#include "crypto/curve/field.hpp"

namespace perdix::crypto::curve {
namespace {

#ifdef __FAST_MATH__
#error "The field arithmetic needs IEEE 754 rounding."
#endif
static_assert(std::numeric_limits<double>::is_iec559);

using TwoWords = u64 __attribute__((vector_size(16)));
using TwoDoubles = double __attribute__((vector_size(16)));
using FourHalfWords = u32 __attribute__((vector_size(16)));

/// Limbs or columns: as words, which are exact modulo 2^64, or as doubles, which are approximate.
template <class Number>
struct Five {
  Number n0, n1, n2, n3, n4;
};

template <class Function, class... Numbers>
[[gnu::always_inline]] inline auto each(Function f, const Five<Numbers>&... a) {
  return Five<decltype(f(a.n0...))>{f(a.n0...), f(a.n1...), f(a.n2...), f(a.n3...), f(a.n4...)};
}

template <class Number>
[[gnu::always_inline]] inline Five<Number> as(const Limbs& a) {
  return each([](i64 limb) { return static_cast<Number>(limb); }, Five<i64>{a.l0, a.l1, a.l2, a.l3, a.l4});
}

[[gnu::always_inline]] inline Field fieldOf(const Five<u64>& words) {
  const Five<i64> limbs = each([](u64 word) { return static_cast<i64>(word); }, words);
  return {limbs.n0, limbs.n1, limbs.n2, limbs.n3, limbs.n4};
}

/// Keeps the compiler from merging the steps before this with those after it.
[[gnu::always_inline]] inline TwoWords settled(TwoWords words) {
#ifdef __wasm__
  asm("" : "+r"(words));
#endif
  return words;
}

[[gnu::always_inline]] inline Five<TwoDoubles> inLanes(const Five<double>& first, const Five<double>& second) {
  return each([](double a, double b) { return TwoDoubles{a, b}; }, first, second);
}

/// Words move into the first lane before the second's are computed, which frees their registers.
[[gnu::always_inline]] inline Five<TwoWords> inFirstLane(const Five<u64>& first) {
  return each([](u64 word) { return settled(TwoWords{word, word}); }, first);
}

[[gnu::always_inline]] inline Five<TwoWords> withSecondLane(const Five<TwoWords>& first, const Five<u64>& second) {
  return each([](TwoWords words, u64 word) { return TwoWords{words[0], word}; }, first, second);
}

/// Reads it from memory, which is quicker than taking it out of a register.
[[gnu::always_inline]] inline Five<u64> lane(const Five<TwoWords>& both, size_t index) {
  return each([index](const TwoWords& words) { return reinterpret_cast<const u64*>(&words)[index]; }, both);
}

/// The stores are `volatile` to keep them as written: Node 20 is a sixth slower with those that the compiler would
/// choose.
[[gnu::always_inline]] inline TwoFields fieldsOf(const Five<TwoWords>& both) {
  const auto store = [&both](volatile Limbs& to, int index) {
    to.l0 = static_cast<i64>(both.n0[index]);
    to.l1 = static_cast<i64>(both.n1[index]);
    to.l2 = static_cast<i64>(both.n2[index]);
    to.l3 = static_cast<i64>(both.n3[index]);
    to.l4 = static_cast<i64>(both.n4[index]);
  };
  TwoFields fields;
  store(fields.first, 0);
  store(fields.second, 1);
  return fields;
}

/// Makes the compiler read limbs from memory again. Otherwise it keeps all twenty, and spills most of them.
[[gnu::always_inline]] inline void forgetLoadedLimbs() {
#ifdef __wasm__
  asm volatile("" : : : "memory");
#endif
}

/// Columns five to eight fold onto the first four, as 2^255 = 19.
template <class Number>
[[gnu::always_inline]] inline Five<Number> productColumns(const Five<Number>& a, const Five<Number>& b) {
  return {a.n0 * b.n0 + (a.n1 * b.n4 + a.n2 * b.n3 + a.n3 * b.n2 + a.n4 * b.n1) * 19,
          a.n0 * b.n1 + a.n1 * b.n0 + (a.n2 * b.n4 + a.n3 * b.n3 + a.n4 * b.n2) * 19,
          a.n0 * b.n2 + a.n1 * b.n1 + a.n2 * b.n0 + (a.n3 * b.n4 + a.n4 * b.n3) * 19,
          a.n0 * b.n3 + a.n1 * b.n2 + a.n2 * b.n1 + a.n3 * b.n0 + a.n4 * b.n4 * 19,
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
template <class Word, class Double>
[[gnu::always_inline]] inline Word carryOf(Double estimate) {
  constexpr double kShifter = 0x1.8p113;
  return (std::bit_cast<Word>(estimate + kShifter) - std::bit_cast<u64>(kShifter)) << (61 - kLimbBits);
}

[[gnu::always_inline]] inline u64 times19(u64 word) { return word * 19; }
[[gnu::always_inline]] inline u64 smallTimes19(u64 word) { return word * 19; }

/// Processors have no quick product of 64-bit lanes, so the compiler must not see that these shifts make one.
[[gnu::always_inline]] inline TwoWords times19(TwoWords words) {
  return words + settled(words << 1) + settled(words << 4);
}

/// For products under 2^32.
[[gnu::always_inline]] inline TwoWords smallTimes19(TwoWords words) {
  return std::bit_cast<TwoWords>(std::bit_cast<FourHalfWords>(words) * 19);
}

/// Moves most of each column to the next, as its estimate says, and then what the exact low bits show to be left over.
/// The limbs of the result are not negative.
///
/// The first column is the worst. Its terms add up to at most 77 * 12 * 2^102 < 2^111.9 in size. Each passes through at
/// most eight roundings, so the estimate is within 2^61.9, and `carryOf` adds 2^60. What arrives from the last column
/// is under 19 * 5 * 12 * 2^51 < 2^61.2. The three together stay below 2^63, so nothing is lost by wrapping.
template <class Word, class Double>
[[gnu::always_inline]] inline Five<Word> reduceColumns(const Five<Word>& low, const Five<Double>& estimate) {
  // The limbs of 2^12 * p. Adding it makes what is left over positive, since lanes have no quick signed shift.
  constexpr u64 kFirstBias = u64{kLimbMask - 18} << 12, kBias = u64{kLimbMask} << 12;
  constexpr u64 kMask = kLimbMask;
  const Five<Word> carry = each(carryOf<Word, Double>, estimate);
  const Five<Word> rest{
      low.n0 + kFirstBias - (carry.n0 << kLimbBits) + times19(carry.n4),
      low.n1 + kBias - (carry.n1 << kLimbBits) + carry.n0, low.n2 + kBias - (carry.n2 << kLimbBits) + carry.n1,
      low.n3 + kBias - (carry.n3 << kLimbBits) + carry.n2, low.n4 + kBias - (carry.n4 << kLimbBits) + carry.n3};
  return {(rest.n0 & kMask) + smallTimes19(rest.n4 >> kLimbBits),  //
          (rest.n1 & kMask) + (rest.n0 >> kLimbBits),              //
          (rest.n2 & kMask) + (rest.n1 >> kLimbBits),              //
          (rest.n3 & kMask) + (rest.n2 >> kLimbBits),              //
          (rest.n4 & kMask) + (rest.n3 >> kLimbBits)};
}

/// Squares two results of `reduceColumns`. Their limbs lie in [0, 2^52), so each is the fraction of a double.
[[gnu::always_inline]] inline Five<TwoWords> squareLanes(const Five<TwoWords>& both) {
  const auto toDoubles = [](TwoWords limbs) {
    return std::bit_cast<TwoDoubles>(limbs | std::bit_cast<u64>(0x1p52)) - 0x1p52;
  };
  const Five<TwoDoubles> estimate = squareColumns(each(toDoubles, both));
  forgetLoadedLimbs();
  const Five<TwoWords> first = inFirstLane(squareColumns(lane(both, 0)));
  forgetLoadedLimbs();
  return reduceColumns(withSecondLane(first, squareColumns(lane(both, 1))), estimate);
}

}  // namespace

[[gnu::noinline]] Field detail::product(const Limbs& a, const Limbs& b) {
  return fieldOf(reduceColumns(productColumns(as<u64>(a), as<u64>(b)), productColumns(as<double>(a), as<double>(b))));
}

[[gnu::noinline]] TwoFields detail::products(const Limbs& a, const Limbs& b, const Limbs& c, const Limbs& d) {
  const Five<TwoDoubles> estimate =
      productColumns(inLanes(as<double>(a), as<double>(c)), inLanes(as<double>(b), as<double>(d)));
  forgetLoadedLimbs();
  const Five<TwoWords> first = inFirstLane(productColumns(as<u64>(a), as<u64>(b)));
  forgetLoadedLimbs();
  return fieldsOf(reduceColumns(withSecondLane(first, productColumns(as<u64>(c), as<u64>(d))), estimate));
}

[[gnu::noinline]] TwoFields detail::squares(const Limbs& a, const Limbs& b) {
  const Five<TwoDoubles> estimate = squareColumns(inLanes(as<double>(a), as<double>(b)));
  const Five<TwoWords> first = inFirstLane(squareColumns(as<u64>(a)));
  return fieldsOf(reduceColumns(withSecondLane(first, squareColumns(as<u64>(b))), estimate));
}

[[gnu::noinline]] void squareRepeatedly(Field& value, int count) {
  for (int i = 0; i < count; i++)
    value = fieldOf(reduceColumns(squareColumns(as<u64>(value)), squareColumns(as<double>(value))));
}

[[gnu::noinline]] void squareRepeatedly(FourFields& values, int count) {
  std::array<Five<TwoWords>, 2> pairs;
  for (size_t i = 0; i < pairs.size(); i++) {
    const auto [first, second] = squares(values[2 * i], values[2 * i + 1]);
    pairs[i] = withSecondLane(inFirstLane(as<u64>(first)), as<u64>(second));
  }
  for (int i = 2; i < 2 * count; i++) pairs[i & 1] = squareLanes(pairs[i & 1]);
  for (size_t i = 0; i < values.size(); i++) values[i] = fieldOf(lane(pairs[i / 2], i % 2));
}

}  // namespace perdix::crypto::curve
