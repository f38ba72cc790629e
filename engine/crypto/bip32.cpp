#include "crypto/bip32.hpp"

#include <sodium.h>

#include "crypto/curve/encoding.hpp"
#include "crypto/curve/multiply.hpp"

namespace perdix::crypto {
namespace {

using namespace curve;

enum class Purpose : u8 { Key = 2, ChainCode = 3 };

/// How much of the hash moves the key.
constexpr size_t kOffsetSize = 28;

FixedBytes<64> hashChild(const ExtendedPublicKey& parent, Purpose purpose, u32 index) {
  Bytes message{static_cast<u8>(purpose)};
  append(message, parent.key);
  for (int shift = 0; shift < 32; shift += 8) message.push_back(static_cast<u8>(index >> shift));
  FixedBytes<64> digest;
  crypto_auth_hmacsha512(digest.data(), message.data(), message.size(), parent.chainCode.data());
  return digest;
}

}  // namespace

std::optional<ExtendedPublicKey> deriveChild(const ExtendedPublicKey& parent, u32 index) {
  const std::optional<AffinePoint> point = decode(parent.key);
  if (!point || index >= kFirstHardenedIndex) return std::nullopt;
  const Scalar offset = Scalar::reduce(ByteView(hashChild(parent, Purpose::Key, index)).first<kOffsetSize>());
  return ExtendedPublicKey{encode(Point::from(*point) + timesCofactor(baseTimes(offset))),
                           Hash32::from(ByteView(hashChild(parent, Purpose::ChainCode, index)).last<32>())};
}

}  // namespace perdix::crypto
