#include "consensus/non_integral.hpp"

#include <bit>
#include <utility>

namespace perdix::consensus {
namespace {

constexpr int kMaxTerms = 1000;

const BigInt& unitsInOne() {
  static const BigInt units = pow(BigInt(10), 34);
  return units;
}

BigInt floorDivide(const BigInt& numerator, const BigInt& denominator) {
  BigInt quotient, remainder;
  divide_qr(numerator, denominator, quotient, remainder);
  return remainder != 0 && (remainder < 0) != (denominator < 0) ? quotient - 1 : quotient;
}

/// Series and continued fractions stop at a step below 10^-24.
bool isNegligible(const FixedPoint& step) { return abs(step.units) < 10'000'000'000; }

FixedPoint eulersNumber() {
  FixedPoint sum, term = FixedPoint::whole(1);
  for (int n = 1; !isNegligible(term); n++) {
    sum = sum + term;
    term = term / FixedPoint::whole(n);
  }
  return sum;
}

/// By squaring, from the exponent's highest bit down: another order would round differently.
FixedPoint power(const FixedPoint& base, unsigned exponent) {
  FixedPoint result = FixedPoint::whole(1);
  for (unsigned bit = std::bit_floor(exponent); bit != 0; bit >>= 1) {
    result = result * result;
    if ((exponent & bit) != 0) result = result * base;
  }
  return result;
}

/// ln(1 + x) = x / (1 + 1²x / (2 + 1²x / (3 + 2²x / (4 + 2²x / …
FixedPoint logOfOnePlus(const FixedPoint& x) {
  struct Convergent {
    FixedPoint numerator, denominator;
  };
  Convergent previous{{}, FixedPoint::whole(1)};
  Convergent current{x, FixedPoint::whole(1)};
  FixedPoint value = x;
  for (int n = 2; n <= kMaxTerms + 1; n++) {
    const FixedPoint above = FixedPoint::whole((n / 2) * (n / 2)) * x;
    const FixedPoint below = FixedPoint::whole(n);
    previous = std::exchange(current, {below * current.numerator + above * previous.numerator,
                                       below * current.denominator + above * previous.denominator});
    const FixedPoint last = std::exchange(value, current.numerator / current.denominator);
    if (isNegligible(value - last)) break;
  }
  return value;
}

}  // namespace

FixedPoint FixedPoint::whole(int value) { return {unitsInOne() * value}; }

FixedPoint FixedPoint::ratio(const BigInt& numerator, const BigInt& denominator) {
  return {floorDivide(numerator * unitsInOne(), denominator)};
}

FixedPoint FixedPoint::operator*(const FixedPoint& other) const {
  return {floorDivide(units * other.units, unitsInOne())};
}

// ln x = -n + ln(x / e^-n), for the least n that leaves the quotient at one or more.
FixedPoint naturalLog(const FixedPoint& x) {
  const FixedPoint one = FixedPoint::whole(1);
  const FixedPoint e = eulersNumber();
  int n = 0;
  FixedPoint floor = one;
  while (x < floor) floor = one / power(e, ++n);
  return FixedPoint::whole(-n) + logOfOnePlus(x / floor - one);
}

ExponentialComparison compareWithExponential(const FixedPoint& value, const FixedPoint& x) {
  FixedPoint sum = FixedPoint::whole(1);
  FixedPoint term = x;
  for (int terms = 1; terms <= kMaxTerms; terms++) {
    sum = sum + term;
    term = term * x / FixedPoint::whole(terms + 1);
    const FixedPoint doubt{abs(term.units) * 3};
    if (!(value < sum + doubt)) return {false, sum, terms};
    if (value < sum - doubt) return {true, sum, terms};
  }
  return {false, sum, kMaxTerms};
}

}  // namespace perdix::consensus
