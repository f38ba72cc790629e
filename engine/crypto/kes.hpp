// Key-evolving signatures (Sum6): a binary tree of 64 Ed25519 keys, one a period, under one Blake2b root.
#pragma once

#include <map>

#include "crypto/ed25519.hpp"

namespace perdix::crypto {

constexpr u32 kKesDepth = 6;
constexpr u32 kKesPeriods = 1 << kKesDepth;

/// The leaf's Ed25519 signature, then both children of each node on the way from the leaf up to the root.
using KesSignature = FixedBytes<448>;

struct KesLeaf {
  PublicKey key;
  Signature signature;
};

/// Checks the hash path only: the caller must still verify the leaf's signature. As in the Haskell library, every
/// period past the last has the last leaf.
std::optional<KesLeaf> openKes(const PublicKey& root, u32 period, const KesSignature& signature);

/// `openKes` for a batch of signatures. Those of one key in one period have the same path, which is hashed only once.
class KesPaths {
 public:
  std::optional<KesLeaf> open(const PublicKey& root, u32 period, const KesSignature& signature);

 private:
  struct Opened {
    u32 period;
    FixedBytes<sizeof(KesSignature) - sizeof(Signature)> path;
    PublicKey leafKey;
  };
  /// The last for each root.
  std::map<PublicKey, Opened> opened_;
};

bool verifyKes(const PublicKey& root, u32 period, ByteView message, const KesSignature& signature);

/// For private networks and tests: it forgets no period's key, so it is not forward-secure.
class KesSigningKey {
 public:
  static KesSigningKey fromSeed(const Hash32& seed);

  PublicKey publicKey() const { return nodes_[1]; }
  KesSignature sign(u32 period, ByteView message) const;

 private:
  KesSigningKey() = default;

  std::vector<SigningKey> leaves_;
  /// The root is node 1, and node n has the children 2n and 2n + 1.
  std::vector<PublicKey> nodes_;
};

}  // namespace perdix::crypto
