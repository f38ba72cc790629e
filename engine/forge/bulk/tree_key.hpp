// A secret key of a BIP32-Ed25519 tree, for chains on which a wallet's account spends. It takes variable time.
#pragma once

#include <sodium.h>

#include <algorithm>

#include "chain/tx.hpp"
#include "crypto/bip32.hpp"
#include "crypto/curve/encoding.hpp"
#include "crypto/curve/multiply.hpp"
#include "crypto/hash.hpp"

namespace perdix::forge::bulk {

class TreeKey {
  using Scalar = crypto::curve::Scalar;

 public:
  /// `scalar` is the first half of an extended secret key. The other half only makes nonces, and any will do.
  TreeKey(ByteView scalar, const Hash32& chainCode) : TreeKey(Scalar::reduce(scalar), chainCode) {}

  /// Derived from the secret, and so a check on the engine's public derivation.
  TreeKey child(u32 index) const {
    const Scalar offset = Scalar::reduce(ByteView(hashChild(2, index)).first<28>());
    return {secret_ + offset * Scalar::reduce(Bytes{8}), Hash32::from(ByteView(hashChild(3, index)).last<32>())};
  }

  const crypto::PublicKey& key() const { return key_; }
  const Hash32& chainCode() const { return chainCode_; }
  chain::KeyHash hash() const { return crypto::blake2b224(key_); }

  chain::KeyWitness witness(const chain::TxId& id) const {
    const Scalar nonce = Scalar::reduce(crypto::sha512({secret_.bytes(), id}));
    const auto commitment = encode(baseTimes(nonce));
    const Scalar proof = nonce + Scalar::reduce(crypto::sha512({commitment, key_, id})) * secret_;
    chain::KeyWitness made{key_};
    std::ranges::copy(proof.bytes(), std::ranges::copy(commitment, made.signature.begin()).out);
    return made;
  }

 private:
  TreeKey(const Scalar& secret, const Hash32& chainCode)
      : secret_(secret), key_(encode(baseTimes(secret))), chainCode_(chainCode) {}

  FixedBytes<64> hashChild(u8 tag, u32 index) const {
    Bytes message{tag};
    append(message, key_);
    for (int shift = 0; shift < 32; shift += 8) message.push_back(static_cast<u8>(index >> shift));
    FixedBytes<64> digest;
    crypto_auth_hmacsha512(digest.data(), message.data(), message.size(), chainCode_.data());
    return digest;
  }

  Scalar secret_;
  crypto::PublicKey key_;
  Hash32 chainCode_;
};

}  // namespace perdix::forge::bulk
