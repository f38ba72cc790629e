#include "plutus/integer.hpp"

#include "base/big_int.hpp"
#include "plutus/budget.hpp"

namespace perdix::plutus::integers {
namespace {

static_assert(std::endian::native == std::endian::little, "magnitudes are copied straight to and from limbs");
constexpr size_t kLimbSize = sizeof(boost::multiprecision::limb_type);

ByteView trimmed(ByteView littleEndian) {
  while (!littleEndian.empty() && littleEndian.back() == 0) littleEndian = littleEndian.first(littleEndian.size() - 1);
  return littleEndian;
}

template <class Unsigned>
Unsigned readLittleEndian(ByteView bytes) {
  Unsigned number = 0;
  for (size_t i = bytes.size(); i-- > 0;) number = number << 8 | bytes[i];
  return number;
}

Value fromLittleEndian(Arena& arena, ByteView bytes, bool negative) {
  const ByteView magnitude = trimmed(bytes);
  if (magnitude.size() <= sizeof(u64)) {
    const u64 word = readLittleEndian<u64>(magnitude);
    if (word <= u64{kMaxCost} + negative) return Value::ofInteger(static_cast<i64>(negative ? 0 - word : word));
  }
  const u8* const kept = arena.copy(magnitude).data();
  return Value::of(Kind::BigInteger, kept, static_cast<u32>(magnitude.size())).withDetail(negative);
}

BigInt toBig(Value number) {
  if (number.is(Kind::Integer)) return number.integer();
  const ByteView magnitude = number.bytes();
  const size_t limbs = (magnitude.size() + kLimbSize - 1) / kLimbSize;
  BigInt big;
  big.backend().resize(limbs, limbs);
  big.backend().limbs()[limbs - 1] = 0;
  std::memcpy(big.backend().limbs(), magnitude.data(), magnitude.size());
  big.backend().sign(isNegative(number));
  return big;
}

Value fromBig(Arena& arena, const BigInt& big) {
  const ByteView magnitude{reinterpret_cast<const u8*>(big.backend().limbs()), big.backend().size() * kLimbSize};
  return fromLittleEndian(arena, magnitude, big.sign() < 0);
}

template <class Number>
struct Division {
  Number quotient;
  Number remainder;

  /// From a division that rounded toward zero.
  void round(const Number& divisor, Rounding rounding) {
    if (rounding == Rounding::TowardZero || remainder == 0 || (remainder < 0) == (divisor < 0)) return;
    quotient -= 1;
    remainder += divisor;
  }
};

/// The least `i64` divided by -1 overflows.
bool dividesInPlace(Value dividend, Value divisor) { return bothSmall(dividend, divisor) && divisor.integer() != -1; }

Division<i64> divide(i64 dividend, i64 divisor, Rounding rounding) {
  Division<i64> result{dividend / divisor, dividend % divisor};
  result.round(divisor, rounding);
  return result;
}

Division<BigInt> divide(const BigInt& dividend, const BigInt& divisor, Rounding rounding) {
  Division<BigInt> result;
  divide_qr(dividend, divisor, result.quotient, result.remainder);
  result.round(divisor, rounding);
  return result;
}

/// The extended Euclidean algorithm.
std::optional<BigInt> inverse(const BigInt& number, const BigInt& modulus) {
  BigInt previous = modulus, current = number;
  BigInt previousFactor = 0, factor = 1;
  while (current != 0) {
    Division<BigInt> step = divide(previous, current, Rounding::Down);
    previous = std::exchange(current, std::move(step.remainder));
    previousFactor -= step.quotient * factor;
    previousFactor.swap(factor);
  }
  if (previous != 1) return std::nullopt;
  return divide(previousFactor, modulus, Rounding::Down).remainder;
}

}  // namespace

Value fromMagnitude(Arena& arena, ByteView magnitude, ByteOrder order, bool negative) {
  if (order == ByteOrder::LittleEndian) return fromLittleEndian(arena, magnitude, negative);
  return fromLittleEndian(arena, Bytes(magnitude.rbegin(), magnitude.rend()), negative);
}

Value from(Arena& arena, i128 number) {
  if (number == static_cast<i64>(number)) return Value::ofInteger(static_cast<i64>(number));
  const u128 magnitude = number < 0 ? 0 - static_cast<u128>(number) : static_cast<u128>(number);
  return fromLittleEndian(arena, std::bit_cast<std::array<u8, sizeof magnitude>>(magnitude), number < 0);
}

Bytes magnitudeOf(Value number) {
  if (number.is(Kind::BigInteger)) return copyOf(number.bytes());
  const auto word = static_cast<u64>(number.integer());
  return copyOf(trimmed(std::bit_cast<std::array<u8, sizeof word>>(isNegative(number) ? 0 - word : word)));
}

std::optional<i128> toWide(Value number) {
  if (number.is(Kind::Integer)) return number.integer();
  if (!fitsSigned(number, sizeof(i128))) return std::nullopt;
  const auto magnitude = readLittleEndian<u128>(number.bytes());
  return static_cast<i128>(isNegative(number) ? 0 - magnitude : magnitude);
}

bool fitsSigned(Value number, size_t bytes) {
  if (number.is(Kind::Integer)) return true;
  const ByteView magnitude = number.bytes();
  if (magnitude.size() != bytes) return magnitude.size() < bytes;
  if (magnitude.back() < 0x80) return true;
  return isNegative(number) && magnitude.back() == 0x80 && trimmed(magnitude.first(bytes - 1)).empty();
}

// Comparison is priced by the smaller operand, so it must not read all of the larger.
std::strong_ordering compareLarge(Value a, Value b) {
  if (isNegative(a) != isNegative(b)) return isNegative(b) <=> isNegative(a);
  if (isNegative(a)) std::swap(a, b);
  if (a.kind() != b.kind()) return a.kind() <=> b.kind();
  const ByteView x = a.bytes(), y = b.bytes();
  if (x.size() != y.size()) return x.size() <=> y.size();
  return std::lexicographical_compare_three_way(x.rbegin(), x.rend(), y.rbegin(), y.rend());
}

Value add(Arena& arena, Value a, Value b) {
  if (bothSmall(a, b)) return from(arena, i128{a.integer()} + b.integer());
  return fromBig(arena, toBig(a) + toBig(b));
}

Value subtract(Arena& arena, Value a, Value b) {
  if (bothSmall(a, b)) return from(arena, i128{a.integer()} - b.integer());
  return fromBig(arena, toBig(a) - toBig(b));
}

Value multiply(Arena& arena, Value a, Value b) {
  if (!bothSmall(a, b)) return fromBig(arena, toBig(a) * toBig(b));
  if (fitsHalfWord(a.integer()) && fitsHalfWord(b.integer())) return Value::ofInteger(a.integer() * b.integer());
  return from(arena, i128{a.integer()} * b.integer());
}

Value quotient(Arena& arena, Value dividend, Value divisor, Rounding rounding) {
  if (dividesInPlace(dividend, divisor)) {
    return Value::ofInteger(divide(dividend.integer(), divisor.integer(), rounding).quotient);
  }
  // Dividing by a longer number has a constant price.
  if (integerSize(dividend) < integerSize(divisor)) {
    const bool roundsAway = !isZero(dividend) && isNegative(dividend) != isNegative(divisor);
    return Value::ofInteger(rounding == Rounding::Down && roundsAway ? -1 : 0);
  }
  return fromBig(arena, divide(toBig(dividend), toBig(divisor), rounding).quotient);
}

Value remainder(Arena& arena, Value dividend, Value divisor, Rounding rounding) {
  if (dividesInPlace(dividend, divisor)) {
    return Value::ofInteger(divide(dividend.integer(), divisor.integer(), rounding).remainder);
  }
  if (integerSize(dividend) < integerSize(divisor)) {
    return isZero(quotient(arena, dividend, divisor, rounding)) ? dividend : add(arena, dividend, divisor);
  }
  return fromBig(arena, divide(toBig(dividend), toBig(divisor), rounding).remainder);
}

std::optional<Value> powerModulo(Arena& arena, Value base, Value exponent, Value modulus) {
  const BigInt bigModulus = toBig(modulus);
  std::optional<BigInt> factor = divide(toBig(base), bigModulus, Rounding::Down).remainder;
  if (isNegative(exponent)) factor = inverse(*factor, bigModulus);
  if (!factor) return std::nullopt;
  return fromBig(arena, powm(*factor, abs(toBig(exponent)), bigModulus));
}

}  // namespace perdix::plutus::integers
