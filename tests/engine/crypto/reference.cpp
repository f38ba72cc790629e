#include "crypto/reference.hpp"

#include <sodium.h>

#include <algorithm>
#include <stdexcept>

namespace perdix::test {
namespace {

void expect(int status) {
  if (status != 0) throw std::logic_error("libsodium refused an operand.");
}

const Word& fieldPrime() {
  static const Word prime = Word::fromHex("edffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff7f");
  return prime;
}

}  // namespace

Bytes Noise::bytes(size_t size) {
  const std::array<u64, 4> key{seed_, counter_++};
  const std::array<u8, crypto_stream_chacha20_NONCEBYTES> nonce{};
  Bytes result(size);
  if (size > 0) crypto_stream_chacha20(result.data(), size, nonce.data(), reinterpret_cast<const u8*>(key.data()));
  return result;
}

Word Noise::scalar() { return scalarOf(bytes(64)); }
Word Noise::point() { return timesBase(scalar()); }

Bytes joined(std::initializer_list<ByteView> parts) {
  Bytes all;
  for (const ByteView part : parts) append(all, part);
  return all;
}

FixedBytes<64> plainSha512(std::initializer_list<ByteView> parts) {
  const Bytes all = joined(parts);
  FixedBytes<64> digest;
  crypto_hash_sha512(digest.data(), all.data(), all.size());
  return digest;
}

Word scalarOf(ByteView bytes) {
  Bytes wide = copyOf(bytes);
  wide.resize(64);
  Word scalar;
  crypto_core_ed25519_scalar_reduce(scalar.data(), wide.data());
  return scalar;
}

Word negatedScalar(const Word& scalar) {
  Word negated;
  crypto_core_ed25519_scalar_negate(negated.data(), scalar.data());
  return negated;
}

Word multiplyAdd(const Word& a, const Word& b, const Word& c) {
  Word product, sum;
  crypto_core_ed25519_scalar_mul(product.data(), a.data(), b.data());
  crypto_core_ed25519_scalar_add(sum.data(), product.data(), c.data());
  return sum;
}

Word plusOrder(const Word& scalar) {
  Word sum = Word::fromHex("edd3f55c1a631258d69cf7a2def9de1400000000000000000000000000000010");
  sodium_add(sum.data(), scalar.data(), sum.size());
  return sum;
}

bool isPoint(const Word& point) {
  Word sum;
  return crypto_core_ed25519_add(sum.data(), point.data(), kIdentity.data()) == 0;
}

Word plus(const Word& a, const Word& b) {
  Word sum;
  expect(crypto_core_ed25519_add(sum.data(), a.data(), b.data()));
  return sum;
}

Word minus(const Word& a, const Word& b) {
  Word difference;
  expect(crypto_core_ed25519_sub(difference.data(), a.data(), b.data()));
  return difference;
}

Word timesEight(const Word& point) {
  Word multiple = point;
  for (int i = 0; i < 3; i++) multiple = plus(multiple, multiple);
  return multiple;
}

// libsodium multiplies only points of order L, so (8q + r)P is taken as q(8P) + rP.
Word times(const Word& scalar, const Word& point) {
  Word eighth;
  for (size_t i = 0; i < 32; i++) eighth[i] = scalar[i] >> 3 | (i < 31 ? scalar[i + 1] << 5 : 0);
  const Word cleared = timesEight(point);
  Word product = kIdentity;
  if (cleared != kIdentity && eighth != Word{}) {
    expect(crypto_scalarmult_ed25519_noclamp(product.data(), eighth.data(), cleared.data()));
  }
  for (int i = 0; i < scalar[0] % 8; i++) product = plus(product, point);
  return product;
}

Word timesBase(const Word& scalar) {
  Word product = kIdentity;
  if (scalarOf(scalar) != Word{})
    expect(crypto_scalarmult_ed25519_base_noclamp(product.data(), scalarOf(scalar).data()));
  return product;
}

const std::vector<Word>& smallOrderPoints() {
  static const std::vector<Word> points = [] {
    const Word generator = Word::fromHex("c7176a703d4dd84fba3c0b760d10670f2a2053fa2c39ccc64ec7fd7792ac037a");
    std::vector<Word> multiples{kIdentity};
    while (multiples.size() < 8) multiples.push_back(plus(multiples.back(), generator));
    return multiples;
  }();
  return points;
}

std::vector<Word> edgeEncodings() {
  std::vector<Word> encodings = smallOrderPoints();
  for (u8 y = 2; y < 19; y++) encodings.push_back({{y}});
  for (int lowest = fieldPrime()[0] - 2; lowest <= 0xff; lowest++) {
    encodings.push_back(fieldPrime());
    encodings.back()[0] = lowest;
  }
  for (Word flipped : std::vector(encodings)) {
    flipped[31] ^= 0x80;
    encodings.push_back(flipped);
  }
  return encodings;
}

bool isBelowP(const Word& point) {
  Word y = point;
  y[31] &= 0x7f;
  return sodium_compare(y.data(), fieldPrime().data(), y.size()) < 0;
}

}  // namespace perdix::test
