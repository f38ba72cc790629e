// The metadata that a token was given when it was minted (CIP-25). It counts only in a transaction that mints some of
// the token, since only that needs the policy's consent, and the latest such transaction replaces the earlier ones.
#pragma once

#include "base/json.hpp"
#include "query/chain_reader.hpp"
#include "query/token_id.hpp"

namespace perdix::query {

struct SoughtMint {
  TokenId token;
  /// A transaction with an output that holds the token. An archive that lacks old mints in its index starts there.
  std::optional<TxId> seenIn;
};

Json describeMints(std::span<const SoughtMint> sought, const ChainReader& reader);

}  // namespace perdix::query
