// What the benchmark (docs/internals/benchmarks.md) times inside the engine. workers/protocol/bench-methods.ts gives
// the methods' types.
#pragma once

#include <chrono>

#include "devtools/devtools.hpp"

namespace perdix::api::bench {

u64 nanosecondsOf(const auto& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return static_cast<u64>(std::chrono::nanoseconds(std::chrono::steady_clock::now() - start).count());
}

Json timeIndexing(Call& call);
Json timeBlocks(Call& call);
Json timePrimitive(Call& call);
Json collectScripts(Call& call);
Json timeScripts(Call& call);
Json timeTransactions(Call& call);

}  // namespace perdix::api::bench
