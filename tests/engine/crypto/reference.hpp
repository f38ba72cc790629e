// What our curve code is held to: plain arithmetic on libsodium's public functions, and inputs to try it on.
#pragma once

#include <optional>

#include "base/bytes.hpp"

namespace perdix::test {

/// An encoded point, or an integer with its least significant byte first.
using Word = FixedBytes<32>;

/// Bytes that look random, and are the same in every run.
class Noise {
 public:
  explicit Noise(u64 seed) : seed_(seed) {}

  Bytes bytes(size_t size);
  Word word() { return Word::from(bytes(32)); }
  u64 below(u64 limit) { return readBigEndian(bytes(8)) % limit; }
  /// Below L.
  Word scalar();
  /// In the subgroup of order L.
  Word point();

  template <size_t N>
  void flipBit(FixedBytes<N>& target) {
    target[below(N)] ^= 1 << below(8);
  }

 private:
  u64 seed_;
  u64 counter_ = 0;
};

Bytes joined(std::initializer_list<ByteView> parts);
FixedBytes<64> plainSha512(std::initializer_list<ByteView> parts);

Word scalarOf(ByteView bytes);
Word negatedScalar(const Word& scalar);
/// a * b + c, modulo L.
Word multiplyAdd(const Word& a, const Word& b, const Word& c);
/// The same residue, not canonically encoded.
Word plusOrder(const Word& scalar);

constexpr Word kIdentity{{1}};
bool isPoint(const Word& point);
Word plus(const Word& a, const Word& b);
Word minus(const Word& a, const Word& b);
/// Of any point on the curve, by any integer below 2^255.
Word times(const Word& scalar, const Word& point);
Word timesBase(const Word& scalar);
Word timesEight(const Word& point);

/// The multiples of a point of order eight, from the identity on.
const std::vector<Word>& smallOrderPoints();
/// Every y below 19 or from p - 2 on, and those of small order, with either sign.
std::vector<Word> edgeEncodings();
bool isBelowP(const Word& point);

}  // namespace perdix::test
