// Which accounts lose their delegation when a DRep leaves.
//
// The Haskell ledger keeps a list of delegators with each DRep. From protocol 10 it equals what the accounts say, so
// we keep no list. At protocol 9 it could be wrong in two ways that are now part of the chain: see `DelegatorErrors`.
#pragma once

#include "ledger/state.hpp"

namespace perdix::ledger::governance {

/// Records an account's choice, unchecked.
void setDRep(ledger::State& state, const Credential& account, const std::optional<DRep>& drep);

/// Ends the delegation of every account on the list of a DRep that deregisters.
void releaseDelegators(ledger::State& state, const Credential& drep);

/// HARDFORK to protocol 10: ends delegations to DReps that are not registered, and forgets protocol 9's errors.
void repairDelegations(ledger::State& state, Scheduler& scheduler);

}  // namespace perdix::ledger::governance
