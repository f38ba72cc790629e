// The builtins on byte strings and text.
#include "cbor/reader.hpp"
#include "plutus/builtins/call.hpp"

namespace perdix::plutus::builtins {
namespace {

ByteView concatenate(Arena& arena, ByteView front, ByteView back) {
  const std::span<u8> whole = arena.array<u8>(u64{front.size()} + back.size());
  std::copy(back.begin(), back.end(), std::copy(front.begin(), front.end(), whole.begin()));
  return whole;
}

/// A count of bytes, brought into the range of a byte string.
size_t clampTo(ByteView bytes, i64 count) {
  return static_cast<size_t>(std::clamp<i64>(count, 0, static_cast<i64>(bytes.size())));
}

const Text& textAt(const Call& call, size_t place) { return *call.of(Kind::String, place).pointer<Text>(); }

i64 textSize(const Call& call, const Text& text) {
  return static_cast<i64>(call.has(feature::kRevisedBuiltinCosts) ? text.utf8.size() / 4 : text.characters);
}

}  // namespace

Value appendByteString(const Call& call) {
  const auto [front, back] = call.paidByteStrings();
  return Value::ofBytes(concatenate(call.arena(), front, back));
}

Value consByteString(const Call& call) {
  const Value number = call.boundedInteger(0);
  const ByteView rest = call.boundedBytes(1);
  call.pay({integerSize(number), sizeOf(rest)});
  // Before V3, any integer is taken modulo 256.
  u8 first = 0;
  if (call.language() >= Language::V3) {
    first = call.byte(0);
  } else if (number.is(Kind::Integer)) {
    first = static_cast<u8>(number.integer());
  } else {
    first = static_cast<u8>(integers::isNegative(number) ? -number.bytes()[0] : number.bytes()[0]);
  }
  return Value::ofBytes(concatenate(call.arena(), {&first, 1}, rest));
}

Value sliceByteString(const Call& call) {
  const i64 start = call.int64(0), length = call.int64(1);
  const ByteView whole = call.boundedBytes(2);
  call.pay({1, 1, sizeOf(whole)});
  const ByteView rest = whole.subspan(clampTo(whole, start));
  return Value::ofBytes(rest.first(clampTo(rest, length)));
}

Value lengthOfByteString(const Call& call) {
  call.pay();
  return Value::ofInteger(static_cast<i64>(call.bytes(0).size()));
}

Value indexByteString(const Call& call) {
  const ByteView bytes = call.boundedBytes(0);
  const auto index = static_cast<u64>(call.int64(1));
  call.pay();
  call.require(index < bytes.size(), "an index out of range");
  return Value::ofInteger(bytes[static_cast<size_t>(index)]);
}

Value equalsByteString(const Call& call) {
  const auto [a, b] = call.paidByteStrings();
  return Value::ofBool(equal(a, b));
}

Value lessThanByteString(const Call& call) {
  const auto [a, b] = call.paidByteStrings();
  return Value::ofBool(compare(a, b) < 0);
}

Value lessThanEqualsByteString(const Call& call) {
  const auto [a, b] = call.paidByteStrings();
  return Value::ofBool(compare(a, b) <= 0);
}

Value appendString(const Call& call) {
  const Text &front = textAt(call, 0), &back = textAt(call, 1);
  call.pay({textSize(call, front), textSize(call, back)});
  return makeString(call.arena(), concatenate(call.arena(), front.utf8, back.utf8));
}

Value equalsString(const Call& call) {
  const Text &a = textAt(call, 0), &b = textAt(call, 1);
  call.pay({textSize(call, a), textSize(call, b)});
  return Value::ofBool(a.characters == b.characters && equal(a.utf8, b.utf8));
}

Value encodeUtf8(const Call& call) {
  const Text& text = textAt(call, 0);
  call.pay({textSize(call, text)});
  return Value::ofBytes(text.utf8);
}

Value decodeUtf8(const Call& call) {
  const ByteView bytes = call.boundedBytes(0);
  call.pay({sizeOf(bytes)});
  call.require(cbor::isUtf8(bytes), "bytes that are not UTF-8");
  return makeString(call.arena(), bytes);
}

}  // namespace perdix::plutus::builtins
