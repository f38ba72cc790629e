// Walks the CBOR of a vector by position, as the shared data's README describes it: `state[3][0]`.
#pragma once

#include <vector>

#include "cbor/reader.hpp"

namespace perdix::vectors {

struct Item {
  ByteView raw;

  cbor::Reader reader() const { return cbor::Reader(raw); }
  u64 uint() const { return reader().uint(); }
  bool isNull() const { return reader().null(); }
  template <class Fixed>
  Fixed fixed() const {
    return reader().fixed<Fixed>();
  }

  /// Of an array, which may be tagged as a set or a ratio.
  std::vector<Item> items() const {
    cbor::Reader in = reader();
    if (in.peek() == cbor::Type::Tag) in.tag();
    std::vector<Item> result;
    for (cbor::Items left = in.array(); in.next(left);) result.push_back({in.skip()});
    return result;
  }
  Item operator[](size_t index) const { return items().at(index); }

  std::vector<std::pair<Item, Item>> entries() const {
    cbor::Reader in = reader();
    std::vector<std::pair<Item, Item>> result;
    for (cbor::Items left = in.map(); in.next(left);) {
      const Item key{in.skip()};
      result.emplace_back(key, Item{in.skip()});
    }
    return result;
  }

  /// Haskell's `Maybe`, which is an array of one item or none.
  template <class T>
  std::optional<T> maybe(T (*decode)(Item)) const {
    const std::vector<Item> held = items();
    return held.empty() ? std::nullopt : std::optional(decode(held.front()));
  }
};

}  // namespace perdix::vectors
