// Which proposals pass (RATIFY), and what they change (ENACT).
//
// The Haskell node takes a snapshot as an epoch opens, counts the votes in it little by little, and applies the result
// as the epoch closes. We count at once, and keep only the result.
#pragma once

#include "ledger/ledger.hpp"

namespace perdix::ledger::governance {

/// What enacting changes, besides the treasury.
struct EnactState {
  ProtocolParams params;
  std::optional<Committee> committee;
  Constitution constitution;
  Roots roots;

  static EnactState of(const ledger::State& state);
  void enact(const ActionId& id, const Action& action);
};

/// Decides on the open proposals, from the state in which an epoch opens.
Ratification ratify(const ledger::State& state, Scheduler& scheduler, const PoolDistribution& mark);

}  // namespace perdix::ledger::governance
