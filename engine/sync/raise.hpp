// Raises a store from `consensus` to `full`, from its own archive.
//
// The chain is replayed at `full` into a second, temporary replica that has no indices. That replica commits as it
// goes, so an interrupted run resumes; when it reaches the store's tip it has served its purpose, and is deleted.
#pragma once

#include "sync/chain_store.hpp"
#include "sync/progress.hpp"

namespace perdix::sync {

/// If a block is refused, the store is cut back to its parent.
std::optional<Refusal> raiseToFull(ChainStore& store, Scheduler& scheduler, Progress& progress);

/// Deletes what an unfinished run has left.
void dropRaise(ChainStore& store);

}  // namespace perdix::sync
