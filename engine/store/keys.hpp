// Comparing, copying and sorting keys. A sync does these for every entry, and in WASM a call of `memcmp` or `memcpy`
// costs more than the few bytes that it handles, so they are done a word at a time, in place.
#pragma once

#include <algorithm>
#include <bit>

#include "base/bytes.hpp"

namespace perdix::store {

static_assert(std::endian::native == std::endian::little);

constexpr size_t kMaxKeySize = 48;

inline u64 wordAt(const u8* bytes) {
  u64 word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

/// A key's first eight bytes, with zeros after a shorter key, as a number that sorts like them.
inline u64 prefixOf(ByteView key) {
  if (key.size() >= 8) return __builtin_bswap64(wordAt(key.data()));
  return key.empty() ? 0 : readBigEndian(key) << (64 - 8 * key.size());
}

/// Like `compare`. Either key may be a prefix.
inline std::strong_ordering compareKeys(ByteView a, ByteView b) {
  const size_t size = std::min(a.size(), b.size());
  if (size < 8) return compare(a, b);
  // The last word may overlap the one before it.
  size_t at = 0;
  while (at + 8 < size && wordAt(&a[at]) == wordAt(&b[at])) at += 8;
  at = std::min(at, size - 8);
  const u64 first = prefixOf(a.subspan(at, 8));
  const u64 second = prefixOf(b.subspan(at, 8));
  return first != second ? first <=> second : a.size() <=> b.size();
}

/// Copies the bytes, and returns the end of the copy.
inline u8* copyTo(u8* to, ByteView bytes) {
  const u8* const from = bytes.data();
  const size_t size = bytes.size();
  if (size > 256) {
    std::memcpy(to, from, size);
  } else if (size >= 16) {
    // The last block may overlap the one before it.
    for (size_t at = 0; at + 16 < size; at += 16) std::memcpy(to + at, from + at, 16);
    std::memcpy(to + size - 16, from + size - 16, 16);
  } else if (size >= 8) {
    std::memcpy(to, from, 8);
    std::memcpy(to + size - 8, from + size - 8, 8);
  } else if (size >= 4) {
    std::memcpy(to, from, 4);
    std::memcpy(to + size - 4, from + size - 4, 4);
  } else if (size > 0) {
    to[0] = from[0];
    to[size / 2] = from[size / 2];
    to[size - 1] = from[size - 1];
  }
  return to + size;
}

/// A key to be sorted.
struct SortKey {
  /// `number` is for the caller, to find what the key belongs to.
  static SortKey of(ByteView key, size_t number) { return {prefixOf(key), key.data(), static_cast<u32>(number)}; }

  u64 prefix;
  const u8* bytes;
  u32 number;
};

inline bool isSameKey(const SortKey& a, const SortKey& b, size_t keySize) {
  return a.prefix == b.prefix && (keySize <= 8 || compareKeys({a.bytes, keySize}, {b.bytes, keySize}) == 0);
}

/// Sorts keys of one size. Equal keys keep their order.
void sortKeys(std::span<SortKey> keys, size_t keySize);

}  // namespace perdix::store
