// Integers of any size. Those of 64 bits are computed in place; the rest are a sign and a magnitude in the arena,
// and go through Boost.
#pragma once

#include <optional>

#include "plutus/value.hpp"

namespace perdix::plutus::integers {

enum class ByteOrder : u8 { LittleEndian, BigEndian };

/// Copies the magnitude, which may have leading zeros.
Value fromMagnitude(Arena& arena, ByteView magnitude, ByteOrder order, bool negative = false);
Value from(Arena& arena, i128 number);

/// Little-endian, without leading zeros.
Bytes magnitudeOf(Value number);
std::optional<i128> toWide(Value number);

inline bool isNegative(Value number) { return number.is(Kind::Integer) ? number.integer() < 0 : number.detail() != 0; }
inline bool isZero(Value number) { return number.is(Kind::Integer) && number.integer() == 0; }
/// Whether it is from -2^(8 * bytes - 1) to 2^(8 * bytes - 1) - 1, for eight bytes or more.
bool fitsSigned(Value number, size_t bytes);

inline bool bothSmall(Value a, Value b) { return a.is(Kind::Integer) && b.is(Kind::Integer); }

/// At least one of them must be a `Kind::BigInteger`.
std::strong_ordering compareLarge(Value a, Value b);
inline std::strong_ordering compare(Value a, Value b) {
  return bothSmall(a, b) ? a.integer() <=> b.integer() : compareLarge(a, b);
}
Value add(Arena& arena, Value a, Value b);
Value subtract(Arena& arena, Value a, Value b);
Value multiply(Arena& arena, Value a, Value b);
/// -1 - number, which is how CBOR and flat hold negative integers.
inline Value complement(Arena& arena, Value number) { return subtract(arena, Value::ofInteger(-1), number); }

enum class Rounding : u8 { TowardZero, Down };
// The divisor must not be zero.
Value quotient(Arena& arena, Value dividend, Value divisor, Rounding rounding);
Value remainder(Arena& arena, Value dividend, Value divisor, Rounding rounding);

/// The modulus must be over one. Nothing if the exponent is negative and the base has no inverse.
std::optional<Value> powerModulo(Arena& arena, Value base, Value exponent, Value modulus);

}  // namespace perdix::plutus::integers
