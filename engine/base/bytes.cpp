#include "base/bytes.hpp"

#define XXH_INLINE_ALL
#include <common/xxhash.h>

#include "base/error.hpp"

namespace perdix {

std::string toHex(ByteView bytes) {
  constexpr std::string_view digits = "0123456789abcdef";
  // Emscripten's prebuilt `std::string` takes a dozen calls to append one character.
  std::string hex(bytes.size() * 2, '0');
  char* at = hex.data();
  for (const u8 byte : bytes) {
    *at++ = digits[byte >> 4];
    *at++ = digits[byte & 15];
  }
  return hex;
}

Bytes fromHex(std::string_view hex) {
  const auto digit = [](char c) {
    if (c >= '0' && c <= '9') return c - '0';
    if (c >= 'a' && c <= 'f') return c - 'a' + 10;
    if (c >= 'A' && c <= 'F') return c - 'A' + 10;
    throw FormatError("expected hexadecimal digits");
  };
  if (hex.size() % 2 != 0) throw FormatError("expected an even number of hexadecimal digits");
  Bytes bytes(hex.size() / 2);
  for (size_t i = 0; i < bytes.size(); ++i) bytes[i] = static_cast<u8>(digit(hex[2 * i]) << 4 | digit(hex[2 * i + 1]));
  return bytes;
}

void throwWrongSize(size_t expected, size_t found) {
  throw FormatError(format("expected {} bytes, found {}", expected, found));
}

u64 checksum(ByteView bytes) { return XXH64(bytes.data(), bytes.size(), 0); }

}  // namespace perdix
