// What Byron's rules take from its genesis file and from the node's configuration.
#pragma once

#include <map>
#include <optional>
#include <set>

#include "chain/byron/types.hpp"

namespace perdix::chain {

struct ByronGenesis {
  u32 protocolMagic = 0;
  Bytes magic;  ///< Its CBOR, which the signatures of certificates, proposals and votes cover.
  /// What addresses must carry: on mainnet, nothing.
  std::optional<u32> addressMagic;
  u64 securityParam = 0;
  /// How many of any `securityParam` blocks in a row may be signed for one genesis key.
  u64 signingLimit = 0;
  std::set<KeyHash> keys;  ///< At most 255.
  std::vector<ByronDelegation> delegations;
  ByronParams params;
};

}  // namespace perdix::chain
