// The chain at large: its blocks and epochs, and what a typed text names. The answers are in workers/protocol/types.ts.
#pragma once

#include "base/json.hpp"
#include "query/chain_reader.hpp"

namespace perdix::query {

/// When a block was made, how deep it lies and how it was checked: what its transactions share with it.
Json describePlace(const BriefHeader& header, const ChainReader& reader);
Json describeBlock(const Block& block, const ChainReader& reader);
/// All of them, or `only` one. On mainnet the pools of every epoch are millions of entries.
Json describeEpochs(const ChainReader& reader, std::optional<Epoch> only, bool withPools);

// A front fails where the answer may lie before its snapshot.

/// Empty if the chain has none.
std::optional<index::BlockRecord> blockByHash(const Hash32& hash, const ChainReader& reader);
/// Empty if the chain has none. Where a Byron boundary block shares a height, the ordinary block is meant.
std::optional<index::BlockRecord> blockByHeight(u64 height, const ChainReader& reader);

/// Empty if the chain has none. A `wallet` store cannot tell that of one that it has not kept, and fails.
std::optional<StoredTx> transactionById(const TxId& id, const ChainReader& reader);

Json search(std::string_view text, const ChainReader& reader);

}  // namespace perdix::query
