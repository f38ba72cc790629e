// The builtins on pairs, lists, arrays and Data, but for those in frequent.hpp.
#include "plutus/builtins/call.hpp"
#include "plutus/data.hpp"

namespace perdix::plutus::builtins {

Value mkCons(const Call& call) {
  const Value head = call.any(0), list = call.of(Kind::List, 1);
  call.pay();
  call.require(call.program().hasType(head, list.extra()), "an item of another type than the list's");
  return prepend(call.arena(), head, list);
}

Value dropList(const Call& call) {
  const Value count = call.integer(0), list = call.of(Kind::List, 1);
  const i64 magnitude = count.is(Kind::Integer) ? std::abs(std::max(count.integer(), -kMaxCost)) : kMaxCost;
  call.pay({magnitude});
  const Cell* cell = list.cells();
  for (i64 left = integers::isNegative(count) ? 0 : magnitude; cell && left > 0; --left) cell = cell->tail;
  return Value::ofList(list.extra(), cell);
}

Value listToArray(const Call& call) {
  const Value list = call.of(Kind::List, 0);
  call.pay({lengthOf(list)});
  const std::span<Value> elements = call.arena().array<Value>(lengthOf(list));
  size_t place = 0;
  for (const Value item : Items(list)) elements[place++] = item;
  return makeArray(call.arena(), list.extra(), elements);
}

Value lengthOfArray(const Call& call) {
  return Value::ofInteger(static_cast<i64>(call.paid(Kind::Array).pointer<Elements>()->size()));
}

Value indexArray(const Call& call) {
  const Elements elements = *call.paid(Kind::Array).pointer<Elements>();
  const auto index = static_cast<u64>(call.int64(1));
  call.require(index < elements.size(), "an index out of range");
  return elements[static_cast<size_t>(index)];
}

Value constrData(const Call& call) {
  const Value tag = call.integer(0), fields = call.listOf(typeId(Kind::Data), 1);
  call.pay();
  if (call.has(feature::kBoundedOperands)) {
    call.require(!integers::isNegative(tag) && integerSize(tag) == 1, "a tag that is not a 64-bit word");
  }
  return makePair(call.arena(), kTagAndFields, tag, fields).asData();
}

Value mapData(const Call& call) {
  call.pay();
  return call.listOf(kPairOfData, 0).asData();
}

Value listData(const Call& call) {
  call.pay();
  return call.listOf(typeId(Kind::Data), 0).asData();
}

Value iData(const Call& call) {
  call.pay();
  return call.integer(0).asData();
}

Value bData(const Call& call) { return call.paid(Kind::ByteString).asData(); }

Value equalsData(const Call& call) {
  const Value a = call.of(Kind::Data, 0), b = call.of(Kind::Data, 1);
  call.pay({dataSize(a), dataSize(b)});
  return Value::ofBool(equalData(a, b));
}

Value serialiseData(const Call& call) {
  const Value data = call.of(Kind::Data, 0);
  call.pay({dataSize(data)});
  return call.copyOf(encodeData(data));
}

Value mkPairData(const Call& call) {
  return makePair(call.arena(), kPairOfData, call.paid(Kind::Data), call.of(Kind::Data, 1));
}

Value mkNilData(const Call& call) {
  call.paid(Kind::Unit);
  return Value::ofList(typeId(Kind::Data), nullptr);
}

Value mkNilPairData(const Call& call) {
  call.paid(Kind::Unit);
  return Value::ofList(kPairOfData, nullptr);
}

}  // namespace perdix::plutus::builtins
