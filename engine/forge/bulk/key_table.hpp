// Millions of Ed25519 keys at a microsecond each, and signatures at the price of a hash.
//
// The secrets are consecutive numbers, so each public key is the one before plus the base point. A signature's nonce is
// the secret of one of the first keys, whose R is thus known. Any two signatures give every key away. A verifier gains
// nothing: its batches are shorter than the round of nonces, and it sees no relation between keys.
#pragma once

#include <deque>

#include "chain/tx.hpp"
#include "crypto/curve/scalar.hpp"
#include "forge/bulk/tree_key.hpp"
#include "forge/keys.hpp"

namespace perdix::forge::bulk {

using KeyNumber = u32;
/// The number of a nonce, and so of no key.
constexpr KeyNumber kNoKey = 0;

class KeyTable {
 public:
  explicit KeyTable(const Hash32& seed);

  /// The first of so many consecutive keys that nobody has yet.
  KeyNumber fresh(size_t count = 1);
  /// Gives a number to a key from elsewhere.
  KeyNumber adopt(const TreeKey& key);
  const KeyHash& hash(KeyNumber key) const { return entries_[key].hash; }
  KeyWitness witness(KeyNumber key, const TxId& id);

 private:
  struct Entry {
    crypto::PublicKey key;
    KeyHash hash;
  };
  void extend();
  crypto::curve::Scalar secret(KeyNumber key) const;

  crypto::curve::Scalar firstSecret_;
  std::deque<Entry> entries_;
  std::map<KeyNumber, TreeKey> adopted_;
  size_t handedOut_ = 0;
  u32 signatures_ = 0;
};

}  // namespace perdix::forge::bulk
