// The builtins on integers.
#include "plutus/builtins/call.hpp"

namespace perdix::plutus::builtins {
namespace {

using integers::Rounding;

Pair paidOperands(const Call& call) {
  const Pair operands{call.boundedInteger(0), call.boundedInteger(1)};
  call.pay({integerSize(operands.first), integerSize(operands.second)});
  return operands;
}

Value arithmetic(const Call& call, Value (*operation)(Arena&, Value, Value)) {
  const auto [a, b] = paidOperands(call);
  return operation(call.arena(), a, b);
}

Value division(const Call& call, Value (*operation)(Arena&, Value, Value, Rounding), Rounding rounding) {
  const auto [dividend, divisor] = paidOperands(call);
  call.require(!integers::isZero(divisor), "a divisor of zero");
  return operation(call.arena(), dividend, divisor, rounding);
}

std::strong_ordering comparison(const Call& call) {
  const auto [a, b] = paidOperands(call);
  return integers::compare(a, b);
}

}  // namespace

Value addInteger(const Call& call) { return arithmetic(call, integers::add); }
Value subtractInteger(const Call& call) { return arithmetic(call, integers::subtract); }
Value multiplyInteger(const Call& call) { return arithmetic(call, integers::multiply); }

Value divideInteger(const Call& call) { return division(call, integers::quotient, Rounding::Down); }
Value modInteger(const Call& call) { return division(call, integers::remainder, Rounding::Down); }
Value quotientInteger(const Call& call) { return division(call, integers::quotient, Rounding::TowardZero); }
Value remainderInteger(const Call& call) { return division(call, integers::remainder, Rounding::TowardZero); }

Value lessThanInteger(const Call& call) { return Value::ofBool(comparison(call) < 0); }
Value lessThanEqualsInteger(const Call& call) { return Value::ofBool(comparison(call) <= 0); }

// Alone among the comparisons, it takes integers of any size.
Value equalsInteger(const Call& call) {
  const Value a = call.integer(0), b = call.integer(1);
  call.pay({integerSize(a), integerSize(b)});
  return Value::ofBool(integers::compare(a, b) == 0);
}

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
