// The payment keys that have ever spent an output. A `wallet` store drops strangers' transactions, and without this
// table it could not tell an address that was paid and emptied from one that was never used.
#pragma once

#include "chain/output.hpp"
#include "index/schema.hpp"
#include "store/batch.hpp"
#include "store/tables.hpp"

namespace perdix::index {

void indexSpentKeys(store::Batch& batch, std::span<const Output> spent);

/// Records that the blocks from `from` to `to` are indexed, provided that all earlier ones are in `tables`.
void extendSpentKeys(store::Batch& batch, const store::Tables& tables, Ref from, Ref to);

/// Whether the table covers the whole chain up to `end`. It does not in a store that release 0.1.0 began. A front's
/// chain, and so its table, begins at the snapshot.
bool hasAllSpentKeys(const store::Tables& tables, Ref end);

/// For each key hash or Byron root, whether it has spent. On mainnet, about one in four million wrongly seems to have.
std::vector<bool> haveSpent(const store::Tables& tables, std::span<const Hash28> hashes);

}  // namespace perdix::index
