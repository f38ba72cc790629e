#include "crypto/curve/field.hpp"

#include <bit>

namespace perdix::crypto::curve {
namespace {

static_assert(std::endian::native == std::endian::little);
using Words = std::array<u64, 4>;

FourFields operator*(const FourFields& a, const FourFields& b) {
  const auto [first, second] = products(a[0], b[0], a[1], b[1]);
  const auto [third, fourth] = products(a[2], b[2], a[3], b[3]);
  return {first, second, third, fourth};
}

/// base^(2^count) * factor
template <class Element>
[[gnu::noinline]] Element squaredTimes(const Element& base, int count, const Element& factor) {
  Element power = base;
  squareRepeatedly(power, count);
  return power * factor;
}

/// x^((p - 5) / 8), an exponent of 250 ones and then 01. `onesN` is x^(2^N - 1).
template <class Element>
Element powerForRoot(const Element& x) {
  const Element ones2 = squaredTimes(x, 1, x);
  const Element ones4 = squaredTimes(ones2, 2, ones2);
  const Element ones5 = squaredTimes(ones4, 1, x);
  const Element ones10 = squaredTimes(ones5, 5, ones5);
  const Element ones20 = squaredTimes(ones10, 10, ones10);
  const Element ones25 = squaredTimes(ones20, 5, ones5);
  const Element ones50 = squaredTimes(ones25, 25, ones25);
  const Element ones100 = squaredTimes(ones50, 50, ones50);
  const Element ones200 = squaredTimes(ones100, 100, ones100);
  const Element ones250 = squaredTimes(ones200, 50, ones50);
  return squaredTimes(ones250, 2, x);
}

/// x^(p - 2), where p - 2 = 8 * (p - 5) / 8 + 3.
Field inverse(const Field& x) { return squaredTimes(powerForRoot(x), 3, squaredTimes(x, 1, x)); }

/// For a ratio u / v and the power (uv)^((p - 5) / 8). The square of u times that power is u / v times a fourth root of
/// one: 1 or -1 if the ratio is a square, and i or -i if not.
SquareRoot rootFromPower(const Ratio& ratio, const Field& power) {
  const Field candidate = ratio.numerator * power;
  const Field found = square(candidate) * ratio.denominator;
  if (isZero(found - ratio.numerator)) return {candidate, true};
  const Field turned = candidate * kImaginaryUnit;
  if (isZero(found + ratio.numerator)) return {turned, true};
  return {isZero(found - ratio.numerator * kImaginaryUnit) ? candidate : turned, false};
}

using LimbArray = std::array<i64, 5>;

/// Leaves each limb in [0, 2^51), and returns the multiple of 2^255 that was cut off.
i64 carryThrough(LimbArray& limbs, i64 carry) {
  for (i64& limb : limbs) {
    const i64 sum = limb + carry;
    limb = sum & kLimbMask;
    carry = sum >> kLimbBits;
  }
  return carry;
}

}  // namespace

Field decodeField(const FixedBytes<32>& bytes) {
  const auto words = std::bit_cast<Words>(bytes);
  const auto limb = [](u64 bits) { return static_cast<i64>(bits) & kLimbMask; };
  return {limb(words[0]), limb(words[0] >> 51 | words[1] << 13), limb(words[1] >> 38 | words[2] << 26),
          limb(words[2] >> 25 | words[3] << 39), limb(words[3] >> 12)};
}

FixedBytes<32> encodeField(const Loose<kMaxMagnitude>& value) {
  // Adding 16p makes the value positive. Once its overflow is folded back it lies in [0, 2p), so it is p or more
  // exactly when 19 more reaches 2^255.
  LimbArray limbs{value.l0, value.l1, value.l2, value.l3, value.l4 + (i64{16} << kLimbBits)};
  const i64 folded = 19 * carryThrough(limbs, -16 * 19);
  LimbArray lessP = limbs;
  if (carryThrough(lessP, folded + 19) != 0) {
    limbs = lessP;
  } else {
    carryThrough(limbs, folded);
  }
  const auto bits = std::bit_cast<std::array<u64, 5>>(limbs);
  return std::bit_cast<FixedBytes<32>>(Words{bits[0] | bits[1] << 51, bits[1] >> 13 | bits[2] << 38,
                                             bits[2] >> 26 | bits[3] << 25, bits[3] >> 39 | bits[4] << 12});
}

void invertAll(std::span<Field> values) {
  if (values.empty()) return;
  std::vector<Field> productBefore(values.size());
  Field running = kOne;
  for (size_t i = 0; i < values.size(); i++) {
    productBefore[i] = running;
    running = running * values[i];
  }
  running = inverse(running);
  for (size_t i = values.size(); i-- > 0;) {
    const auto [inverted, rest] = products(running, productBefore[i], running, values[i]);
    values[i] = inverted;
    running = rest;
  }
}

std::vector<SquareRoot> squareRoots(std::span<const Ratio> ratios) {
  std::vector<SquareRoot> roots(ratios.size());
  for (size_t i = 0; i < ratios.size(); i++) roots[i].value = ratios[i].numerator * ratios[i].denominator;
  size_t done = 0;
  for (FourFields four; done + four.size() <= roots.size(); done += four.size()) {
    for (size_t i = 0; i < four.size(); i++) four[i] = roots[done + i].value;
    four = powerForRoot(four);
    for (size_t i = 0; i < four.size(); i++) roots[done + i].value = four[i];
  }
  for (; done < roots.size(); done++) roots[done].value = powerForRoot(roots[done].value);
  for (size_t i = 0; i < ratios.size(); i++) roots[i] = rootFromPower(ratios[i], roots[i].value);
  return roots;
}

}  // namespace perdix::crypto::curve
