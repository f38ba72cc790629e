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

/// Keyed with the parent's chain code, and fed all that precedes a child's index.
class ChildHasher {
 public:
  ChildHasher(const ExtendedPublicKey& parent, Purpose purpose) {
    const auto tag = static_cast<u8>(purpose);
    crypto_auth_hmacsha512_init(&start_, parent.chainCode.data(), parent.chainCode.size());
    crypto_auth_hmacsha512_update(&start_, &tag, 1);
    crypto_auth_hmacsha512_update(&start_, parent.key.data(), parent.key.size());
  }

  FixedBytes<64> operator()(u32 index) const {
    FixedBytes<4> littleEndian;
    for (size_t i = 0; i < littleEndian.size(); ++i) littleEndian[i] = static_cast<u8>(index >> 8 * i);
    crypto_auth_hmacsha512_state state = start_;
    crypto_auth_hmacsha512_update(&state, littleEndian.data(), littleEndian.size());
    FixedBytes<64> digest;
    crypto_auth_hmacsha512_final(&state, digest.data());
    return digest;
  }

 private:
  crypto_auth_hmacsha512_state start_{};
};

}  // namespace

std::optional<ExtendedPublicKey> deriveChild(const ExtendedPublicKey& parent, u32 index) {
  const auto children = deriveChildren(parent, index, 1, true);
  return children ? std::optional(children->front()) : std::nullopt;
}

std::optional<std::vector<ExtendedPublicKey>> deriveChildren(const ExtendedPublicKey& parent, u32 first, u32 count,
                                                             bool withChainCodes) {
  const std::optional<AffinePoint> point = decode(parent.key);
  if (!point || u64{first} + count > kFirstHardenedIndex) return std::nullopt;
  const AffineAddend addend = toAddend(*point);
  const ChildHasher forKey(parent, Purpose::Key);
  std::vector<Point> points(count);
  for (u32 i = 0; i < count; ++i) {
    points[i] = timesCofactor(baseTimes(Scalar::reduce(ByteView(forKey(first + i)).first<kOffsetSize>())));
    points[i].add(addend);
  }

  const std::vector<EncodedPoint> keys = encodeAll(points);
  const ChildHasher forChainCode(parent, Purpose::ChainCode);
  std::vector<ExtendedPublicKey> children(count);
  for (u32 i = 0; i < count; ++i) {
    children[i].key = keys[i];
    if (withChainCodes) children[i].chainCode = Hash32::from(ByteView(forChainCode(first + i)).last<32>());
  }
  return children;
}

}  // namespace perdix::crypto
