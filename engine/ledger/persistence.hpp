// The state as records, so that a commit writes only what changed. Accounts are saved apart, one by one.
#pragma once

#include "ledger/state.hpp"

namespace perdix::ledger {

/// The records that changed since the last call, or since `restoreState`. Each key appears once. The state lets go of
/// its snapshots' and rewards' rows, so it must be able to read them from its `Context` before it is next ticked.
std::vector<RecordChange> takeChanges(State& state);

/// Only what does not grow with the chain: the era, parameters, pots, genesis keys, committee and constitution.
State restoreSmallParts(const Records& records);
State restoreState(const Records& records, Scheduler& scheduler);

}  // namespace perdix::ledger
