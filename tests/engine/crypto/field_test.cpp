#include "crypto/curve/field.hpp"

#include <algorithm>

#include "base/big_int.hpp"
#include "crypto/reference.hpp"
#include "support/test.hpp"

using namespace perdix;
using namespace perdix::crypto::curve;
using test::Noise;

namespace {

BigInt prime() { return (BigInt(1) << 255) - 19; }

BigInt residue(const BigInt& value) { return (value % prime() + prime()) % prime(); }

BigInt valueOf(const Loose<kMaxMagnitude>& element) {
  BigInt value;
  for (const i64 limb : {element.l4, element.l3, element.l2, element.l1, element.l0}) {
    value = value * (i64{1} << kLimbBits) + limb;
  }
  return residue(value);
}

constexpr i64 kUnit = (i64{1} << 51) + (1 << 17);

bool isReduced(const Field& a) {
  return std::max({std::abs(a.l0), std::abs(a.l1), std::abs(a.l2), std::abs(a.l3), std::abs(a.l4)}) <= kUnit;
}

/// In turn: all limbs near the top of their range, all near the bottom, near either end, and anywhere.
template <int Magnitude>
Loose<Magnitude> sample(Noise& noise, int kind) {
  constexpr i64 kMost = Magnitude * kUnit;
  const auto limb = [&]() -> i64 {
    if (kind % 4 == 3) return static_cast<i64>(noise.below(2 * kMost + 1)) - kMost;
    const i64 nearTop = kMost - static_cast<i64>(noise.below(u64{1} << noise.below(40)));
    return kind % 4 == 0 || (kind % 4 == 2 && noise.below(2) == 0) ? nearTop : -nearTop;
  };
  return {limb(), limb(), limb(), limb(), limb()};
}

template <int A, int B>
void checkProducts() {
  Noise noise(100 * A + B);
  for (int i = 0; i < 400; i++) {
    const Loose<A> a = sample<A>(noise, i);
    const Loose<B> b = sample<B>(noise, i / 4);
    const Field product = a * b;
    REQUIRE(isReduced(product));
    REQUIRE(valueOf(product) == residue(valueOf(a) * valueOf(b)));
    const Loose<A> c = sample<A>(noise, i + 1);
    const auto [first, second] = products(a, b, b, c);
    REQUIRE((isReduced(first) && isReduced(second)));
    REQUIRE(valueOf(first) == valueOf(product));
    REQUIRE(valueOf(second) == residue(valueOf(b) * valueOf(c)));
  }
}

}  // namespace

TEST_CASE("products are exact for limbs at the ends of their ranges") {
  checkProducts<1, 1>();
  checkProducts<3, 4>();
  checkProducts<6, 2>();
  checkProducts<1, 12>();
  checkProducts<12, 1>();
}

TEST_CASE("squares are exact for limbs at the ends of their range") {
  Noise noise(1);
  for (int i = 0; i < 400; i++) {
    const Loose<3> a = sample<3>(noise, i);
    REQUIRE(isReduced(square(a)));
    REQUIRE(valueOf(square(a)) == residue(valueOf(a) * valueOf(a)));
    const Loose<3> b = sample<3>(noise, i / 4);
    const auto [first, second] = squares(a, b);
    REQUIRE((isReduced(first) && isReduced(second)));
    REQUIRE(valueOf(first) == residue(valueOf(a) * valueOf(a)));
    REQUIRE(valueOf(second) == residue(valueOf(b) * valueOf(b)));
  }
}

TEST_CASE("repeated squaring is exact, for one value and for four side by side") {
  Noise noise(4);
  for (int count = 1; count <= 20; count++) {
    const FourFields bases{sample<1>(noise, count), sample<1>(noise, count + 1), sample<1>(noise, count + 2), kZero};
    FourFields powers = bases;
    squareRepeatedly(powers, count);
    for (size_t i = 0; i < bases.size(); i++) {
      BigInt expected = valueOf(bases[i]);
      for (int step = 0; step < count; step++) expected = residue(expected * expected);
      Field alone = bases[i];
      squareRepeatedly(alone, count);
      REQUIRE((isReduced(powers[i]) && isReduced(alone)));
      REQUIRE(valueOf(powers[i]) == expected);
      REQUIRE(valueOf(alone) == expected);
    }
  }
}

TEST_CASE("an element encodes as its residue below p") {
  Noise noise(2);
  std::vector<Loose<kMaxMagnitude>> elements;
  elements.reserve(1000);
  for (int i = 0; i < 200; i++) elements.push_back(sample<kMaxMagnitude>(noise, i));
  for (i64 multiple = -11; multiple <= 11; multiple++) {
    for (const i64 offset : {-20, -19, -1, 0, 1, 18, 19}) {
      elements.push_back({offset - 19 * multiple, 0, 0, 0, multiple * (i64{1} << kLimbBits)});
    }
  }
  for (const auto& element : elements) {
    const FixedBytes<32> encoded = encodeField(element);
    BigInt read;
    for (size_t i = encoded.size(); i-- > 0;) read = read * 256 + encoded[i];
    REQUIRE(read == valueOf(element));
    REQUIRE(valueOf(decodeField(encoded)) == read);
  }
}

TEST_CASE("inverses and square roots satisfy their equations") {
  Noise noise(3);
  std::vector<Field> values{kOne, -kOne, kImaginaryUnit};
  while (values.size() < 24) values.push_back(decodeField(noise.word()));

  std::vector<Field> inverses = values;
  invertAll(inverses);
  for (size_t i = 0; i < values.size(); i++) CHECK(residue(valueOf(values[i]) * valueOf(inverses[i])) == 1);

  std::vector<Ratio> ratios{{kZero, kOne}};
  for (const Field& value : values) ratios.push_back({value, decodeField(noise.word())});
  const std::vector<SquareRoot> roots = squareRoots(ratios);
  for (size_t i = 0; i < ratios.size(); i++) {
    // The imaginary unit is no square, so the equation can hold for only one of the two answers.
    const BigInt expected = valueOf(ratios[i].numerator) * (roots[i].isSquare ? 1 : valueOf(kImaginaryUnit));
    const BigInt root = valueOf(roots[i].value);
    CHECK(residue(root * root * valueOf(ratios[i].denominator)) == residue(expected));
  }
  CHECK(roots[0].isSquare);
}
