#include "crypto/batch_weights.hpp"

#include <sodium.h>

#include "crypto/hash.hpp"

namespace perdix::crypto {

std::vector<curve::Scalar> batchWeights(std::initializer_list<ByteView> batch, size_t count) {
  constexpr size_t kWeightSize = 16;
  constexpr std::array<u8, crypto_stream_chacha20_NONCEBYTES> kNonce{};
  Bytes stream(count * kWeightSize);
  crypto_stream_chacha20(stream.data(), stream.size(), kNonce.data(), blake2b256(batch).data());
  std::vector<curve::Scalar> weights(count);
  for (size_t i = 0; i < count; i++) {
    stream[i * kWeightSize] |= 1;
    weights[i] = curve::Scalar::reduce(ByteView(stream).subspan(i * kWeightSize, kWeightSize));
  }
  return weights;
}

}  // namespace perdix::crypto
