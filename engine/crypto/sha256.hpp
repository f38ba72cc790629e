// SHA-256 of bytes that come a few at a time.
#pragma once

#include <memory>

#include "base/bytes.hpp"

struct crypto_hash_sha256_state;

namespace perdix::crypto {

class Sha256 {
 public:
  Sha256();
  ~Sha256();
  void add(ByteView bytes);
  /// Nothing may be added after it.
  Hash32 finish();

 private:
  std::unique_ptr<crypto_hash_sha256_state> state_;
};

}  // namespace perdix::crypto
