// Multipliers of curve points: arithmetic modulo the base point's order L = 2^252 + 2774…8493, and signed digits.
#pragma once

#include <optional>

#include "base/bytes.hpp"

namespace perdix::crypto::curve {

/// An integer in [0, L). The arithmetic is libsodium's, and takes constant time.
class Scalar {
 public:
  static constexpr unsigned kBits = 253;

  Scalar() = default;
  /// Up to 64 bytes, least significant first, modulo L.
  static Scalar reduce(ByteView bytes);
  /// Empty unless the 32 bytes are below L already.
  static std::optional<Scalar> fromCanonical(std::span<const u8, 32> bytes);

  const FixedBytes<32>& bytes() const { return bytes_; }
  unsigned bitLength() const;
  /// Up to 24 bits from `position` upwards, with zeros past the end.
  u32 bits(unsigned position, unsigned count) const;

  /// Digit `index` in base 2^width, in [-2^(width - 1), 2^(width - 1)]. A window whose top bit is set borrows from the
  /// next, so a scalar of n bits has n / width + 1 digits, and each can be read without the others.
  int signedDigit(unsigned index, unsigned width) const;

  /// A digit for each bit: zero, or odd and under 2^(width - 1) in size, with at least width - 1 zeros after it.
  using SparseDigits = std::array<std::int8_t, kBits + 1>;
  SparseDigits sparseDigits(unsigned width) const;

  /// The integer divided by eight, and rounded down.
  Scalar eighth() const;

  Scalar operator-() const;
  Scalar operator+(const Scalar& other) const;
  Scalar operator*(const Scalar& other) const;

 private:
  FixedBytes<32> bytes_{};
};

}  // namespace perdix::crypto::curve
