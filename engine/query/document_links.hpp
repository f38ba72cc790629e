// Where the chain points to documents outside it: pools' metadata, and the anchors of DReps and proposals. The answers
// are in workers/protocol/delegate-types.ts.
#pragma once

#include "base/json.hpp"
#include "base/scheduler.hpp"
#include "query/block_reader.hpp"

namespace perdix::query {

/// The hashes that the ledger states for the registered pools and DReps. It reads no account.
Json describeDocumentHashes(const BlockReader& reader, Scheduler& scheduler);

/// The links that the blocks of a stream set or withdraw, in order. Blocks that cannot be read are passed over.
Json describeLinksIn(ByteView stream, u64 byronEpochSlots, Scheduler& scheduler);

}  // namespace perdix::query
