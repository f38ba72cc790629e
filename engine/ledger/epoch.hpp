// The epoch boundary (NEWEPOCH and EPOCH).
#pragma once

#include "ledger/ledger.hpp"

namespace perdix::ledger {

/// Takes the state into the epoch after its own.
void crossEpoch(State& state, const Context& context);

}  // namespace perdix::ledger
