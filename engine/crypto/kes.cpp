#include "crypto/kes.hpp"

#include <algorithm>

#include "crypto/hash.hpp"

namespace perdix::crypto {
namespace {

constexpr size_t kKeySize = sizeof(PublicKey);

u32 leafOf(u32 period) { return std::min(period, kKesPeriods - 1); }

/// Where a signature holds the two keys that stand `height` above the leaves.
size_t pairOffset(u32 height) { return sizeof(Signature) + 2 * kKeySize * height; }

}  // namespace

std::optional<KesLeaf> openKes(const PublicKey& root, u32 period, const KesSignature& signature) {
  PublicKey key = root;
  for (u32 height = kKesDepth; height-- > 0;) {
    const ByteView pair = ByteView(signature).subspan(pairOffset(height), 2 * kKeySize);
    if (blake2b256(pair) != key) return std::nullopt;
    key = PublicKey::from((leafOf(period) >> height & 1) != 0 ? pair.last(kKeySize) : pair.first(kKeySize));
  }
  return KesLeaf{key, Signature::from(ByteView(signature).first(sizeof(Signature)))};
}

std::optional<KesLeaf> KesPaths::open(const PublicKey& root, u32 period, const KesSignature& signature) {
  const auto path = decltype(Opened::path)::from(ByteView(signature).subspan(sizeof(Signature)));
  const auto known = opened_.find(root);
  if (known != opened_.end() && known->second.period == period && known->second.path == path)
    return KesLeaf{known->second.leafKey, Signature::from(ByteView(signature).first(sizeof(Signature)))};
  const std::optional<KesLeaf> leaf = openKes(root, period, signature);
  if (leaf) opened_[root] = {period, path, leaf->key};
  return leaf;
}

bool verifyKes(const PublicKey& root, u32 period, ByteView message, const KesSignature& signature) {
  const std::optional<KesLeaf> leaf = openKes(root, period, signature);
  return leaf && verifyEd25519(leaf->key, message, leaf->signature);
}

KesSigningKey KesSigningKey::fromSeed(const Hash32& seed) {
  std::vector<Hash32> seeds(2 * kKesPeriods);
  seeds[1] = seed;
  for (size_t node = 2; node < seeds.size(); node++) {
    const u8 side = 1 + node % 2;
    seeds[node] = blake2b256({ByteView(&side, 1), seeds[node / 2]});
  }
  KesSigningKey key;
  key.nodes_.resize(seeds.size());
  for (size_t node = kKesPeriods; node < seeds.size(); node++) {
    key.leaves_.push_back(SigningKey::fromSeed(seeds[node]));
    key.nodes_[node] = key.leaves_.back().publicKey();
  }
  for (size_t node = kKesPeriods - 1; node >= 1; node--) {
    key.nodes_[node] = blake2b256({key.nodes_[2 * node], key.nodes_[2 * node + 1]});
  }
  return key;
}

KesSignature KesSigningKey::sign(u32 period, ByteView message) const {
  Bytes signature = copyOf(leaves_[leafOf(period)].sign(message));
  for (size_t parent = (kKesPeriods + leafOf(period)) / 2; parent >= 1; parent /= 2) {
    append(signature, nodes_[2 * parent]);
    append(signature, nodes_[2 * parent + 1]);
  }
  return KesSignature::from(signature);
}

}  // namespace perdix::crypto
