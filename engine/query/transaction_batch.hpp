// Many transactions at once. They, and those whose outputs they spend, are read in the chain's order. So each frame is
// unpacked once, where a look-up of one after another would unpack a frame for every input.
#pragma once

#include "base/json.hpp"
#include "query/chain_reader.hpp"

namespace perdix::query {

/// For each id a `TransactionContents` (workers/protocol/transaction.ts), or null if the store has no such transaction.
/// If they are large, the answer has only the first of them.
Json describeContentsOf(std::span<const TxId> ids, const ChainReader& reader);

}  // namespace perdix::query
