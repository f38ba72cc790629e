// A page: a few KiB of sorted entries, the unit that is read and checksummed.
//
// An entry is the number of key bytes shared with the entry before it, the rest of the key, a varint holding the
// value's size and the entry's kind, and the value.
#pragma once

#include <span>

#include "base/codec.hpp"

namespace perdix::store {

constexpr size_t kMaxKeySize = 48;

struct Table {
  u8 id;
  u8 keySize;
  u16 pageSize;
  /// Whether its pages have Bloom filters, for tables in which most look-ups miss most segments.
  bool filtered = false;
};

/// A store's tables, in the order of their ids.
using Schema = std::span<const Table>;

struct Entry {
  enum class Kind : u8 {
    Insert,  ///< No older segment has this key, so the entry and its deletion can vanish together.
    Replace,
    Delete,
  };
  ByteView key;
  ByteView value;
  Kind kind = Kind::Insert;
};

inline void writeEntry(Bytes& page, const Entry& entry, size_t shared) {
  page.push_back(static_cast<u8>(shared));
  append(page, entry.key.subspan(shared));
  codec::writeVarint(page, u64{entry.value.size()} << 2 | static_cast<u8>(entry.kind));
  append(page, entry.value);
}

/// Takes from `rest` what follows an entry's key.
inline Entry readValue(ByteView key, ByteView& rest) {
  const u64 sizeAndKind = codec::readVarint(rest);
  return {key, codec::take(rest, sizeAndKind >> 2), static_cast<Entry::Kind>(sizeAndKind & 3)};
}

class PageReader {
 public:
  PageReader() = default;
  PageReader(ByteView page, size_t keySize) : rest_(page), keySize_(keySize) {}

  /// Moves to the first entry, and then on. False after the last.
  bool next() {
    if (rest_.empty()) return false;
    const size_t shared = std::min<size_t>(codec::take(rest_, 1)[0], keySize_);
    std::ranges::copy(codec::take(rest_, keySize_ - shared), key_.begin() + shared);
    current_ = readValue({}, rest_);
    return true;
  }

  ByteView key() const { return {key_.data(), keySize_}; }
  Entry entry() const { return {key(), current_.value, current_.kind}; }

 private:
  ByteView rest_;
  size_t keySize_ = 0;
  std::array<u8, kMaxKeySize> key_{};
  Entry current_;  ///< Without its key, so that a reader can be moved.
};

}  // namespace perdix::store
