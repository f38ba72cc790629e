// The unspent outputs that hold a token, by which a wallet finds a CIP-68 datum or the owner of an ADA Handle.
#pragma once

#include "base/json.hpp"
#include "query/chain_reader.hpp"
#include "query/token_id.hpp"

namespace perdix::query {

/// For each token, at most two outputs, which is enough to show that it is not unique. The tokens that the store does
/// not index (index/tokens.hpp) share one scan of the UTxO set.
Json describeHolders(std::span<const TokenId> tokens, const ChainReader& reader);

}  // namespace perdix::query
