// The builtins that hash. Keccak-256 and RIPEMD-160 are defined here, because nothing else on the chain uses them.
#include <sodium/crypto_core_keccak1600.h>

#include "crypto/hash.hpp"
#include "plutus/builtins/call.hpp"

namespace perdix::plutus::builtins {
namespace {

ByteView paidMessage(const Call& call) {
  const ByteView message = call.boundedBytes(0);
  call.pay({sizeOf(message)});
  return message;
}

/// SHA3-256 with the padding that Keccak had before it was standardised.
Hash32 keccak256(ByteView message) {
  constexpr size_t kRate = 136;
  constexpr u8 kFirstPadding = 0x01, kLastPadding = 0x80;
  crypto_core_keccak1600_state state;
  crypto_core_keccak1600_init(&state);
  for (; message.size() >= kRate; message = message.subspan(kRate)) {
    crypto_core_keccak1600_xor_bytes(&state, message.data(), 0, kRate);
    crypto_core_keccak1600_permute_24(&state);
  }
  std::array<u8, kRate> last{};
  std::copy(message.begin(), message.end(), last.begin());
  last[message.size()] = kFirstPadding;
  last.back() |= kLastPadding;
  crypto_core_keccak1600_xor_bytes(&state, last.data(), 0, kRate);
  crypto_core_keccak1600_permute_24(&state);
  Hash32 hash;
  crypto_core_keccak1600_extract_bytes(&state, hash.data(), 0, hash.size());
  return hash;
}

class Ripemd160 {
 public:
  static std::array<u8, 20> hash(ByteView message) {
    const u64 bits = u64{message.size()} * 8;
    Ripemd160 hasher;
    const ByteView rest = hasher.absorb(message);
    Bytes padded = perdix::copyOf(rest);
    padded.push_back(0x80);
    padded.resize(padded.size() + sizeof bits <= kBlockSize ? kBlockSize - sizeof bits : 2 * kBlockSize - sizeof bits);
    append(padded, std::bit_cast<std::array<u8, sizeof bits>>(bits));
    hasher.absorb(padded);
    return std::bit_cast<std::array<u8, 20>>(hasher.state_);
  }

 private:
  static_assert(std::endian::native == std::endian::little);
  static constexpr size_t kBlockSize = 64;
  using State = std::array<u32, 5>;
  using Block = std::array<u32, 16>;

  static constexpr u8 kNextRoundsWord[16] = {7, 4, 13, 1, 10, 6, 15, 3, 12, 0, 9, 5, 2, 14, 11, 8};
  /// By round, and by the word of the block that a step reads.
  static constexpr u8 kRotations[5][16] = {
      {11, 14, 15, 12, 5, 8, 7, 9, 11, 13, 14, 15, 6, 7, 9, 8},
      {12, 13, 11, 15, 6, 9, 9, 7, 12, 15, 11, 13, 7, 8, 7, 7},
      {13, 15, 14, 11, 7, 7, 6, 8, 13, 14, 13, 12, 5, 5, 6, 9},
      {14, 11, 12, 14, 8, 6, 5, 5, 15, 12, 15, 14, 9, 9, 8, 6},
      {15, 12, 13, 13, 9, 5, 8, 6, 14, 11, 12, 11, 8, 6, 5, 5},
  };
  static constexpr u32 kLeftConstants[5] = {0, 0x5a827999, 0x6ed9eba1, 0x8f1bbcdc, 0xa953fd4e};
  static constexpr u32 kRightConstants[5] = {0x50a28be6, 0x5c4dd124, 0x6d703ef3, 0x7a6d76e9, 0};

  static u32 mix(size_t function, u32 x, u32 y, u32 z) {
    switch (function) {
      case 0: return x ^ y ^ z;
      case 1: return (x & y) | (~x & z);
      case 2: return (x | ~y) ^ z;
      case 3: return (x & z) | (y & ~z);
      default: return x ^ (y | ~z);
    }
  }

  /// One of the two parallel lines of five rounds.
  static State line(State state, const Block& block, bool isRight) {
    std::array<u8, 16> words;
    for (u8 step = 0; step < 16; ++step) words[step] = isRight ? (9 * step + 5) % 16 : step;
    for (size_t round = 0; round < 5; ++round) {
      const u32 constant = isRight ? kRightConstants[round] : kLeftConstants[round];
      for (u8& word : words) {
        const auto [a, b, c, d, e] = state;
        const u32 sum = a + mix(isRight ? 4 - round : round, b, c, d) + block[word] + constant;
        state = {e, std::rotl(sum, kRotations[round][word]) + e, b, std::rotl(c, 10), d};
        word = kNextRoundsWord[word];
      }
    }
    return state;
  }

  /// Returns what is left after the whole blocks.
  ByteView absorb(ByteView bytes) {
    for (; bytes.size() >= kBlockSize; bytes = bytes.subspan(kBlockSize)) {
      Block block;
      std::memcpy(block.data(), bytes.data(), kBlockSize);
      const State before = state_, left = line(before, block, false), right = line(before, block, true);
      for (size_t i = 0; i < 5; ++i) state_[i] = before[(i + 1) % 5] + left[(i + 2) % 5] + right[(i + 3) % 5];
    }
    return bytes;
  }

  State state_{0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0};
};

}  // namespace

Value sha2_256(const Call& call) { return call.copyOf(crypto::sha256(paidMessage(call))); }
Value sha3_256(const Call& call) { return call.copyOf(crypto::sha3_256(paidMessage(call))); }
Value blake2b_256(const Call& call) { return call.copyOf(crypto::blake2b256(paidMessage(call))); }
Value blake2b_224(const Call& call) { return call.copyOf(crypto::blake2b224(paidMessage(call))); }
Value keccak_256(const Call& call) { return call.copyOf(keccak256(paidMessage(call))); }
Value ripemd_160(const Call& call) { return call.copyOf(Ripemd160::hash(paidMessage(call))); }

}  // namespace perdix::plutus::builtins
