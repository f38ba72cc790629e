// The builtins that scripts call most, and that take only a few instructions. The machine has them inlined.
#pragma once

#include "plutus/builtins/call.hpp"
#include "plutus/data.hpp"

// clang-format off
#define PERDIX_FREQUENT_BUILTINS(X)                                                                                  \
  X(ifThenElse) X(chooseList) X(chooseData) X(chooseUnit) X(trace) X(fstPair) X(sndPair) X(headList) X(tailList)     \
  X(nullList) X(unConstrData) X(unMapData) X(unListData) X(unIData) X(unBData) X(equalsInteger) X(lessThanInteger)   \
  X(lessThanEqualsInteger)
// clang-format on

namespace perdix::plutus::builtins {

inline Value ifThenElse(const Call& call) { return call.paid(Kind::Bool).truth() ? call.any(1) : call.any(2); }
inline Value chooseList(const Call& call) { return call.paid(Kind::List).cells() ? call.any(2) : call.any(1); }
inline Value chooseData(const Call& call) { return call.any(1 + static_cast<size_t>(formOf(call.paid(Kind::Data)))); }

inline Value chooseUnit(const Call& call) {
  call.paid(Kind::Unit);
  return call.any(1);
}

// Validation keeps no log.
inline Value trace(const Call& call) {
  call.paid(Kind::String);
  return call.any(1);
}

inline Value fstPair(const Call& call) { return call.paid(Kind::Pair).pair().first; }
inline Value sndPair(const Call& call) { return call.paid(Kind::Pair).pair().second; }

inline const Cell& firstCell(const Call& call) {
  const Cell* const cell = call.paid(Kind::List).cells();
  call.require(cell != nullptr, "an empty list");
  return *cell;
}

inline Value headList(const Call& call) { return firstCell(call).head; }
inline Value tailList(const Call& call) { return Value::ofList(call.any(0).extra(), firstCell(call).tail); }
inline Value nullList(const Call& call) { return Value::ofBool(call.paid(Kind::List).cells() == nullptr); }

[[gnu::always_inline]] inline Value unwrap(const Call& call, DataForm form) {
  const Value data = call.paid(Kind::Data);
  call.require(formOf(data) == form, "data of another form");
  return data.content();
}

inline Value unConstrData(const Call& call) { return unwrap(call, DataForm::Constr); }
inline Value unMapData(const Call& call) { return unwrap(call, DataForm::Map); }
inline Value unListData(const Call& call) { return unwrap(call, DataForm::List); }
inline Value unIData(const Call& call) { return unwrap(call, DataForm::Integer); }
inline Value unBData(const Call& call) { return unwrap(call, DataForm::ByteString); }

// Alone among the comparisons, it takes integers of any size.
[[gnu::always_inline]] inline Value equalsInteger(const Call& call) {
  const Value a = call.integer(0), b = call.integer(1);
  call.payForIntegers(a, b);
  return Value::ofBool(integers::compare(a, b) == 0);
}

inline Value lessThanInteger(const Call& call) {
  const auto [a, b] = call.paidIntegers();
  return Value::ofBool(integers::compare(a, b) < 0);
}

inline Value lessThanEqualsInteger(const Call& call) {
  const auto [a, b] = call.paidIntegers();
  return Value::ofBool(integers::compare(a, b) <= 0);
}

}  // namespace perdix::plutus::builtins
