#include "plutus/value.hpp"

#include "plutus/budget.hpp"

namespace perdix::plutus {
namespace {

i64 sizeOfItems(Value list) { return list.cells() ? list.cells()->dataSize : 0; }

i64 sizeOfItem(Value item) {
  if (item.is(Kind::Data)) return dataSize(item);
  if (!item.is(Kind::Pair) || item.extra() != kPairOfData) return 0;
  return saturatingAdd(dataSize(item.pair().first), dataSize(item.pair().second));
}

}  // namespace

i64 dataSize(Value data) {
  constexpr i64 kNodeSize = 4;
  const Value content = data.content();
  switch (content.kind()) {
    case Kind::Pair: return saturatingAdd(kNodeSize, sizeOfItems(content.pair().second));
    case Kind::List: return saturatingAdd(kNodeSize, sizeOfItems(content));
    case Kind::ByteString: return kNodeSize + wordsIn(content.bytes().size());
    default: return kNodeSize + integerSize(content);
  }
}

Value prepend(Arena& arena, Value head, Value list) {
  const Cell cell{head, list.cells(), lengthOf(list) + 1, saturatingAdd(sizeOfItem(head), sizeOfItems(list))};
  return Value::ofList(list.extra(), arena.make(cell));
}

Value makeList(Arena& arena, TypeId element, Elements items) {
  Value list = Value::ofList(element, nullptr);
  for (size_t i = items.size(); i-- > 0;) list = prepend(arena, items[i], list);
  return list;
}

Value makeString(Arena& arena, ByteView utf8) {
  const auto characters = std::count_if(utf8.begin(), utf8.end(), [](u8 byte) { return (byte & 0xc0) != 0x80; });
  return Value::of(Kind::String, arena.make(Text{utf8, static_cast<size_t>(characters)}));
}

}  // namespace perdix::plutus
