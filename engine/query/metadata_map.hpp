// Looks into a transaction's metadata, where anyone can put any shape. Each item has passed the transaction's decoder.
#pragma once

#include "cbor/reader.hpp"

namespace perdix::query {

/// Empty unless the item is a string of text or of bytes.
inline std::optional<std::string> stringIn(ByteView item) {
  using cbor::Type;
  cbor::Reader in(item);
  const Type type = in.peek();
  if (type != Type::Text && type != Type::ByteString) return std::nullopt;
  const auto piece = [&] { return std::string(type == Type::Text ? in.text() : asText(in.bytes())); };
  if (!in.peekIndefinite()) return piece();
  std::string text;
  for (cbor::Items pieces = in.pieces(); in.next(pieces);) text += piece();
  return text;
}

/// The value of the last key that matches, as the ledger reads a map. Empty if there is none, or the item is no map.
ByteView valueIn(ByteView item, const auto& matches) {
  ByteView found;
  cbor::Reader in(item);
  if (in.atEnd() || in.peek() != cbor::Type::Map) return found;
  for (cbor::Items entries = in.map(); in.next(entries);) {
    const bool wanted = matches(in.skip());
    if (const ByteView value = in.skip(); wanted) found = value;
  }
  return found;
}

inline ByteView valueAtNumber(ByteView item, u64 number) {
  return valueIn(item, [number](ByteView key) {
    cbor::Reader in(key);
    return in.peek() == cbor::Type::Unsigned && in.uint() == number;
  });
}

}  // namespace perdix::query
