// What pools have paid their members. The answers are in workers/protocol/delegate-types.ts.
#pragma once

#include "base/json.hpp"
#include "query/block_reader.hpp"

namespace perdix::query {

/// Every pool's mean over the last epochs that have been paid.
Json describeReturns(const BlockReader& reader);
/// One pool's last epochs, newest first.
Json describePoolHistory(const BlockReader& reader, const chain::PoolId& pool);

}  // namespace perdix::query
