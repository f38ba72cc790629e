// A page: a few KiB of sorted entries, the unit that is read and checksummed.
//
// An entry is the number of key bytes shared with the entry before it, the rest of the key, a varint holding the
// value's size and the entry's kind, and the value. Most index entries are only a few bytes, so where the two numbers
// are small, the first byte holds both.
#pragma once

#include <span>
#include <utility>

#include "base/codec.hpp"
#include "store/keys.hpp"

namespace perdix::store {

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

/// A key with room after it, so that the rest of it from any byte on can be copied as one block of a fixed size.
using PaddedKey = std::array<u8, 2 * kMaxKeySize>;

/// The most bytes that writing an entry can touch, besides those of its value.
constexpr size_t kEntryRoom = 1 + kMaxKeySize + 10;

inline u64 sizeAndKindOf(const Entry& entry) { return u64{entry.value.size()} << 2 | static_cast<u8>(entry.kind); }

/// Writes what follows the key of an entry that is not packed, and returns the end.
inline u8* writeValue(u8* at, const Entry& entry) {
  u64 number = sizeAndKindOf(entry);
  for (; number >= 0x80; number >>= 7) *at++ = static_cast<u8>(number | 0x80);
  *at++ = static_cast<u8>(number);
  return copyTo(at, entry.value);
}

/// `key` holds the entry's own. Returns the end.
inline u8* writeEntry(u8* at, const Entry& entry, const PaddedKey& key, size_t shared) {
  const u64 sizeAndKind = sizeAndKindOf(entry);
  const bool packed = shared >= 1 && shared <= 16 && sizeAndKind < kPackedTags;
  *at++ = static_cast<u8>(packed ? kPacked + (shared - 1) * kPackedTags + sizeAndKind : shared);
  std::memcpy(at, key.data() + shared, kMaxKeySize);
  at += entry.key.size() - shared;
  return packed ? copyTo(at, entry.value) : writeValue(at, entry);
}

[[noreturn, gnu::cold, gnu::noinline]] inline void throwCutShort() {
  throw Error(Fault::Storage, "a stored entry is cut short");
}

/// Reads entries, or parts of them, from the front of some bytes.
class EntryBytes {
 public:
  EntryBytes() = default;
  explicit EntryBytes(ByteView bytes) : at_(bytes.data()), end_(bytes.data() + bytes.size()) {}

  size_t left() const { return static_cast<size_t>(end_ - at_); }
  ByteView take(u64 size) {
    if (size > left()) throwCutShort();
    return {std::exchange(at_, at_ + size), static_cast<size_t>(size)};
  }
  u8 byte() { return take(1)[0]; }

  /// Reads what `writeValue` wrote.
  [[gnu::always_inline]] Entry value(ByteView key) {
    u64 number = 0;
    for (unsigned shift = 0;; shift += 7) {
      const u8 next = byte();
      number |= static_cast<u64>(next & 0x7f) << shift % 64;
      if (next < 0x80) return value(key, number);
    }
  }
  Entry value(ByteView key, u64 sizeAndKind) {
    return {key, take(sizeAndKind >> 2), static_cast<Entry::Kind>(sizeAndKind & 3)};
  }

 private:
  const u8* at_ = nullptr;
  const u8* end_ = nullptr;
};

class PageReader {
 public:
  PageReader() = default;
  PageReader(ByteView page, size_t keySize)
      : rest_(page), keySize_(keySize), prefixMask_(~u64{0} << 8 * (8 - std::min<size_t>(keySize, 8))) {}

  /// Moves to the first entry, and then on. False after the last.
  bool next() {
    EntryBytes rest = rest_;
    if (rest.left() == 0) return false;
    const size_t first = rest.byte();
    const bool packed = first >= kPacked;
    const size_t shared = std::min(packed ? (first - kPacked) / kPackedTags + 1 : first, keySize_);
    const bool mayReadOn = rest.left() >= kMaxKeySize;
    const ByteView own = rest.take(keySize_ - shared);
    if (mayReadOn) {
      std::memcpy(key_.data() + shared, own.data(), kMaxKeySize);
    } else {
      copyTo(key_.data() + shared, own);
    }
    const Entry entry = packed ? rest.value({}, (first - kPacked) % kPackedTags) : rest.value({});
    value_ = entry.value;
    kind_ = entry.kind;
    rest_ = rest;
    return true;
  }

  ByteView key() const { return {key_.data(), keySize_}; }
  /// That of the key, as `prefixOf` gives it.
  u64 prefix() const { return prefixOf(key_) & prefixMask_; }
  Entry entry() const { return {key(), value_, kind_}; }

 private:
  EntryBytes rest_;
  size_t keySize_ = 0;
  u64 prefixMask_ = 0;
  PaddedKey key_{};
  ByteView value_;
  Entry::Kind kind_ = Entry::Kind::Insert;
};

}  // namespace perdix::store
