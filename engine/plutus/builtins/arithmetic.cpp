// The builtins on integers, but for the comparisons in frequent.hpp.
#include "plutus/builtins/call.hpp"

namespace perdix::plutus::builtins {
namespace {

using integers::Rounding;

Value arithmetic(const Call& call, Value (*operation)(Arena&, Value, Value)) {
  const auto [a, b] = call.paidIntegers();
  return operation(call.arena(), a, b);
}

Value division(const Call& call, Value (*operation)(Arena&, Value, Value, Rounding), Rounding rounding) {
  const auto [dividend, divisor] = call.paidIntegers();
  call.require(!integers::isZero(divisor), "a divisor of zero");
  return operation(call.arena(), dividend, divisor, rounding);
}

}  // namespace

Value addInteger(const Call& call) { return arithmetic(call, integers::add); }
Value subtractInteger(const Call& call) { return arithmetic(call, integers::subtract); }
Value multiplyInteger(const Call& call) { return arithmetic(call, integers::multiply); }

Value divideInteger(const Call& call) { return division(call, integers::quotient, Rounding::Down); }
Value modInteger(const Call& call) { return division(call, integers::remainder, Rounding::Down); }
Value quotientInteger(const Call& call) { return division(call, integers::quotient, Rounding::TowardZero); }
Value remainderInteger(const Call& call) { return division(call, integers::remainder, Rounding::TowardZero); }

Value expModInteger(const Call& call) {
  constexpr size_t kMaxBytes = 1024;
  const Value base = call.integer(0), exponent = call.integer(1), modulus = call.integer(2);
  call.pay({integerSize(base), integerSize(exponent), integerSize(modulus)});
  const std::strong_ordering againstOne = integers::compare(modulus, Value::ofInteger(1));
  call.require(againstOne >= 0 && integers::fitsSigned(modulus, kMaxBytes), "a modulus out of range");
  if (againstOne == 0) return Value::ofInteger(0);
  call.require(integers::fitsSigned(base, kMaxBytes) && integers::fitsSigned(exponent, kMaxBytes),
               "too large an integer");
  const std::optional<Value> power = integers::powerModulo(call.arena(), base, exponent, modulus);
  call.require(power.has_value(), "a base without an inverse");
  return *power;
}

}  // namespace perdix::plutus::builtins
