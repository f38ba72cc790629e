#include "crypto/sha256.hpp"

#include <sodium.h>

namespace perdix::crypto {

Sha256::Sha256() : state_(std::make_unique<crypto_hash_sha256_state>()) { crypto_hash_sha256_init(state_.get()); }

Sha256::~Sha256() = default;

void Sha256::add(ByteView bytes) { crypto_hash_sha256_update(state_.get(), bytes.data(), bytes.size()); }

Hash32 Sha256::finish() {
  Hash32 digest;
  crypto_hash_sha256_final(state_.get(), digest.data());
  return digest;
}

}  // namespace perdix::crypto
