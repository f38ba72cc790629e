// Instant rewards: payments out of the reserves or the treasury that genesis keys order (MIR). Shelley to Babbage.
#pragma once

#include "ledger/ledger.hpp"

namespace perdix::ledger {

void promiseInstantRewards(State& state, const Genesis& genesis, const cert::InstantRewards& certificate, Slot slot);

/// With `state.epoch` already the new epoch. Accounts that are not registered get nothing. If either pot cannot pay
/// the rest, nobody does.
void payInstantRewards(State& state);

}  // namespace perdix::ledger
