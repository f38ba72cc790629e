// What each pool's members were paid at an epoch boundary. No rule reads it: it is for those who choose a pool.
#pragma once

#include "ledger/rewards.hpp"

namespace perdix::ledger {

/// Adds a row to the journal for each pool that had stake. Call it as `update` is paid, before the snapshots rotate.
void recordPayouts(State& state, const RewardUpdate& update, const Context& context);

}  // namespace perdix::ledger
