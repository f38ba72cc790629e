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

/// Visits the mirror's chunks that the call lists, whose bytes it has end to end.
void forEachChunk(const Call& call, const auto& visit) {
  ByteView rest = call.input;
  for (const Json& chunk : call.params["chunks"].items()) {
    const u64 size = chunk["size"].unsignedInteger();
    if (size > rest.size()) throw Error(Fault::Input, "The chunks' sizes exceed their bytes.");
    visit(Hash32::fromHex(chunk["hash"].string()), rest.first(static_cast<size_t>(size)));
    rest = rest.subspan(static_cast<size_t>(size));
  }
}

Json timeIndexing(Call& call);
Json timeBlocks(Call& call);
Json timePrimitive(Call& call);
Json collectScripts(Call& call);
Json timeScripts(Call& call);
Json timeTransactions(Call& call);

}  // namespace perdix::api::bench
