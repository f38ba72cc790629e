// Ed25519 signatures. Implementations disagree about some that only a key's holder can make, so each function here
// says whose verdicts it gives.
#pragma once

#include <optional>

#include "base/bytes.hpp"

namespace perdix::crypto {

using PublicKey = FixedBytes<32>;
using Signature = FixedBytes<64>;

/// Exactly libsodium's verdicts: the rule from Shelley on, for bootstrap witnesses too.
bool verifyEd25519(const PublicKey& key, ByteView message, const Signature& signature);

/// Exactly the verdicts of cardano-crypto's ed25519-donna: the rule in Byron blocks. It also takes any S below 2^253,
/// points of small order, and keys that are not canonically encoded.
bool verifyEd25519Byron(const PublicKey& key, ByteView message, const Signature& signature);

/// Signatures that are checked together, at a fraction of the cost. For one thread at a time.
class SignatureBatch {
 public:
  enum class Mode {
    /// libsodium's checks of encodings and small orders, and then 8(SB - hA - R) = 0. Beyond what libsodium accepts,
    /// this takes signatures that the key's holder has made to be off by a point of small order. A verdict does not
    /// depend on the rest of the batch, except with probability 2^-127.
    Cofactored,
    /// The verdicts of `verifyEd25519`.
    Exact,
  };

  explicit SignatureBatch(Mode mode) : mode_(mode) {}

  /// Keeps nothing borrowed. The tag is the caller's own, to tell which signature failed.
  void add(const PublicKey& key, ByteView message, const Signature& signature, u64 tag);
  size_t size() const { return tags_.size(); }

  /// The tag of the earliest-added signature that is invalid. Empties the batch.
  std::optional<u64> firstInvalid();

  /// All that verification needs to know of one signature.
  struct Claim {
    PublicKey key;
    Signature signature;
    FixedBytes<64> digest;  ///< SHA-512 of R, the key and the message.
  };

 private:
  Mode mode_;
  std::vector<Claim> claims_;
  std::vector<u64> tags_;
};

/// For private networks and tests. A wallet's secrets never enter the engine.
class SigningKey {
 public:
  static SigningKey fromSeed(const Hash32& seed);

  PublicKey publicKey() const;
  Signature sign(ByteView message) const;

 private:
  SigningKey() = default;

  FixedBytes<64> seedAndPublicKey_{};
};

}  // namespace perdix::crypto
