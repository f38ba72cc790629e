// A page: a few KiB of sorted entries, the unit that is read and checksummed.
//
// An entry is the number of key bytes shared with the entry before it, the rest of the key, a varint holding the
// value's size and the entry's kind, and the value. Most index entries are only a few bytes, so where the two numbers
// are small, the first byte holds both.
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

/// A first byte from `kPacked` on holds a shared length of 1 to 16, and a size and kind below `kPackedTags`.
constexpr size_t kPacked = 64;
constexpr size_t kPackedTags = 12;
static_assert(kMaxKeySize < kPacked);

inline void writeEntry(Bytes& page, const Entry& entry, size_t shared) {
  const u64 sizeAndKind = u64{entry.value.size()} << 2 | static_cast<u8>(entry.kind);
  const bool packed = shared >= 1 && shared <= 16 && sizeAndKind < kPackedTags;
  page.push_back(static_cast<u8>(packed ? kPacked + (shared - 1) * kPackedTags + sizeAndKind : shared));
  append(page, entry.key.subspan(shared));
  if (!packed) codec::writeVarint(page, sizeAndKind);
  append(page, entry.value);
}

inline Entry takeValue(ByteView key, u64 sizeAndKind, ByteView& rest) {
  return {key, codec::take(rest, sizeAndKind >> 2), static_cast<Entry::Kind>(sizeAndKind & 3)};
}

/// Takes from `rest` what follows the key of an entry that shares nothing.
inline Entry readValue(ByteView key, ByteView& rest) { return takeValue(key, codec::readVarint(rest), rest); }

class PageReader {
 public:
  PageReader() = default;
  PageReader(ByteView page, size_t keySize) : rest_(page), keySize_(keySize) {}

  /// Moves to the first entry, and then on. False after the last.
  bool next() {
    if (rest_.empty()) return false;
    const size_t first = codec::take(rest_, 1)[0];
    const bool packed = first >= kPacked;
    const size_t shared = std::min(packed ? (first - kPacked) / kPackedTags + 1 : first, keySize_);
    std::ranges::copy(codec::take(rest_, keySize_ - shared), key_.begin() + shared);
    current_ = takeValue({}, packed ? (first - kPacked) % kPackedTags : codec::readVarint(rest_), rest_);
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
