// The two kinds of long chain (docs/benchmarks.md). Each function writes one, and returns what a benchmark must know of
// it (`StateFacts` and `TrafficFacts` in web/bench/plan.ts).
#pragma once

#include "forge/bulk/world.hpp"

namespace perdix::forge::bulk {

/// A large state, the four epoch boundaries that its first rewards take, and full blocks of two inputs and two outputs
/// across the last of them. The last `tail` blocks are kept apart.
Json forgeState(World& world, u64 outputs, u64 accounts, u64 tail);

/// Traffic like that of the public runs of mainnet's blocks, until the chain has so many bytes.
Json forgeTraffic(World& world, u64 rawSize);

}  // namespace perdix::forge::bulk
