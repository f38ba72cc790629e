// Public derivation of child keys: BIP32-Ed25519, in Cardano's scheme V2.
#pragma once

#include "crypto/ed25519.hpp"

namespace perdix::crypto {

struct ExtendedPublicKey {
  PublicKey key;
  Hash32 chainCode;

  bool operator==(const ExtendedPublicKey&) const = default;
};

/// From this index on, a child can be derived only from the secret key.
constexpr u32 kFirstHardenedIndex = 0x8000'0000;

/// Empty if the parent's key is no curve point, or the index is hardened.
std::optional<ExtendedPublicKey> deriveChild(const ExtendedPublicKey& parent, u32 index);
/// The children from `first` on, each at a fraction of the cost of one alone. Their chain codes, which only further
/// derivation and Byron addresses need, are zero unless asked for.
std::optional<std::vector<ExtendedPublicKey>> deriveChildren(const ExtendedPublicKey& parent, u32 first, u32 count,
                                                             bool withChainCodes);

}  // namespace perdix::crypto
