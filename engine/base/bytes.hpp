// Bytes: borrowed, owned, and of a fixed size.
#pragma once

#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace perdix {

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using i64 = std::int64_t;
__extension__ using u128 = unsigned __int128;
__extension__ using i128 = __int128;

/// Borrowed bytes. Whoever holds a view also holds, or is outlived by, its owner.
using ByteView = std::span<const u8>;
using Bytes = std::vector<u8>;

inline ByteView asBytes(std::string_view text) { return {reinterpret_cast<const u8*>(text.data()), text.size()}; }
inline std::string_view asText(ByteView bytes) { return {reinterpret_cast<const char*>(bytes.data()), bytes.size()}; }
inline Bytes copyOf(ByteView bytes) { return {bytes.begin(), bytes.end()}; }
inline void append(Bytes& to, ByteView bytes) { to.insert(to.end(), bytes.begin(), bytes.end()); }

/// Lexicographic order.
inline std::strong_ordering compare(ByteView a, ByteView b) { return asText(a).compare(asText(b)) <=> 0; }
inline bool equal(ByteView a, ByteView b) { return asText(a) == asText(b); }

std::string toHex(ByteView bytes);
/// Takes either case. Throws `FormatError`.
Bytes fromHex(std::string_view hex);

[[noreturn]] void throwWrongSize(size_t expected, size_t found);

/// A hash, key or signature. Converts to a `ByteView` of itself.
template <size_t N>
struct FixedBytes : std::array<u8, N> {
  /// Throws `FormatError` unless there are exactly N bytes.
  static FixedBytes from(ByteView bytes) {
    if (bytes.size() != N) throwWrongSize(N, bytes.size());
    FixedBytes result;
    std::memcpy(result.data(), bytes.data(), N);
    return result;
  }
  static FixedBytes fromHex(std::string_view hex) { return from(perdix::fromHex(hex)); }

  friend bool operator==(const FixedBytes& a, const FixedBytes& b) { return std::memcmp(a.data(), b.data(), N) == 0; }
  friend std::strong_ordering operator<=>(const FixedBytes& a, const FixedBytes& b) {
    return std::memcmp(a.data(), b.data(), N) <=> 0;
  }
};

using Hash28 = FixedBytes<28>;
using Hash32 = FixedBytes<32>;

/// Up to eight bytes, most significant first.
inline u64 readBigEndian(ByteView bytes) {
  u64 value = 0;
  for (const u8 byte : bytes) value = value << 8 | byte;
  return value;
}

inline void writeBigEndian(std::span<u8> out, u64 value) {
  for (size_t i = out.size(); i-- > 0; value >>= 8) out[i] = static_cast<u8>(value);
}

/// A fast 64-bit hash (XXH64), for finding accidental damage and for hash tables. Not for security.
u64 checksum(ByteView bytes);

/// For hash tables keyed by a `FixedBytes`.
struct BytesHasher {
  size_t operator()(ByteView bytes) const { return static_cast<size_t>(checksum(bytes)); }
};

}  // namespace perdix
