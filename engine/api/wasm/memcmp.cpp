// The C library's memcmp goes a byte at a time unless both sides are aligned. Keys and hashes are compared all day.
#include <wasm_simd128.h>

#include <cstddef>
#include <cstdint>

extern "C" int memcmp(const void* left, const void* right, size_t size) {
  const auto* a = static_cast<const unsigned char*>(left);
  const auto* b = static_cast<const unsigned char*>(right);
  // Whole scripts are compared too, and are mostly equal.
  for (; size >= 64; a += 32, b += 32, size -= 32) {
    const auto differing = [&](int at) { return wasm_v128_xor(wasm_v128_load(a + at), wasm_v128_load(b + at)); };
    if (wasm_v128_any_true(wasm_v128_or(differing(0), differing(16)))) break;
  }
  for (; size >= 8; a += 8, b += 8, size -= 8) {
    std::uint64_t x = 0;
    std::uint64_t y = 0;
    __builtin_memcpy(&x, a, 8);
    __builtin_memcpy(&y, b, 8);
    if (x == y) continue;
    // WASM is little-endian, so the lowest bit that differs is in the first byte that does.
    const int first = __builtin_ctzll(x ^ y) / 8;
    return a[first] - b[first];
  }
  for (; size > 0; ++a, ++b, --size) {
    if (*a != *b) return *a - *b;
  }
  return 0;
}
