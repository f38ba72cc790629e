#include "crypto/curve/scalar.hpp"

#include <sodium.h>

#include <algorithm>
#include <bit>
#include <cassert>

namespace perdix::crypto::curve {

Scalar Scalar::reduce(ByteView bytes) {
  FixedBytes<64> wide{};
  assert(bytes.size() <= wide.size());
  std::copy(bytes.begin(), bytes.end(), wide.begin());
  Scalar result;
  if (bytes.size() * 8 < kBits) {
    std::memcpy(result.bytes_.data(), wide.data(), result.bytes_.size());
  } else {
    crypto_core_ed25519_scalar_reduce(result.bytes_.data(), wide.data());
  }
  return result;
}

std::optional<Scalar> Scalar::fromCanonical(std::span<const u8, 32> bytes) {
  Scalar result;
  std::copy(bytes.begin(), bytes.end(), result.bytes_.begin());
  if (result.bitLength() >= kBits && reduce(bytes).bytes_ != result.bytes_) return std::nullopt;
  return result;
}

unsigned Scalar::bitLength() const {
  for (unsigned i = bytes_.size(); i-- > 0;) {
    if (bytes_[i] != 0) return 8 * i + std::bit_width(bytes_[i]);
  }
  return 0;
}

u32 Scalar::bits(unsigned position, unsigned count) const {
  constexpr unsigned kLastWord = sizeof bytes_ - sizeof(u32);
  if (position >= kBits) return 0;
  const unsigned offset = std::min(position / 8, kLastWord);
  u32 word = 0;
  std::memcpy(&word, bytes_.data() + offset, sizeof word);
  return word >> (position - 8 * offset) & ((1U << count) - 1);
}

int Scalar::signedDigit(unsigned index, unsigned width) const {
  // The window, and below it the bit that says whether the previous digit borrowed.
  const u32 window = index == 0 ? bits(0, width) << 1 : bits(index * width - 1, width + 1);
  return static_cast<int>((window + 1) >> 1) - static_cast<int>(window >> width << width);
}

Scalar::SparseDigits Scalar::sparseDigits(unsigned width) const {
  SparseDigits digits{};
  u32 borrowed = 0;
  for (unsigned position = 0; position < digits.size();) {
    const u32 window = bits(position, width) + borrowed;
    if (window % 2 == 0) {
      position += std::countr_zero(window | 1U << width);
      continue;
    }
    borrowed = window >> (width - 1);
    digits[position] = static_cast<std::int8_t>(window - (borrowed << width));
    position += width;
  }
  return digits;
}

Scalar Scalar::eighth() const {
  Scalar result;
  for (unsigned i = 0; i < bytes_.size(); i++) result.bytes_[i] = static_cast<u8>(bits(8 * i + 3, 8));
  return result;
}

Scalar Scalar::operator-() const {
  Scalar result;
  crypto_core_ed25519_scalar_negate(result.bytes_.data(), bytes_.data());
  return result;
}

Scalar Scalar::operator+(const Scalar& other) const {
  Scalar result;
  crypto_core_ed25519_scalar_add(result.bytes_.data(), bytes_.data(), other.bytes_.data());
  return result;
}

Scalar Scalar::operator*(const Scalar& other) const {
  Scalar result;
  crypto_core_ed25519_scalar_mul(result.bytes_.data(), bytes_.data(), other.bytes_.data());
  return result;
}

}  // namespace perdix::crypto::curve
