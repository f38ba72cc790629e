// The governance actions that the ledger holds, and how the votes on them stand. The answers are in
// workers/protocol/governance-types.ts.
#pragma once

#include "base/json.hpp"
#include "base/scheduler.hpp"
#include "query/block_reader.hpp"

namespace perdix::query {

/// Newest first. With `tallies` it counts the votes as ratification does, for which it reads every account.
Json describeActions(const BlockReader& reader, Scheduler& scheduler, bool tallies);

/// Null unless this DRep is registered. It reads no account.
Json describeRegistration(const Credential& credential, const BlockReader& reader, Scheduler& scheduler);

}  // namespace perdix::query
