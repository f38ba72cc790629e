// What a transaction uses up. Its fee pays for these, and the limits bound them.
#pragma once

#include "rules/context.hpp"

namespace perdix::rules {

/// A sum of budgets, each of which may be as large as an `ExUnits` holds.
struct TotalExUnits {
  u128 memory = 0;
  u128 steps = 0;

  void add(const Tx& tx) {
    for (const Redeemer& redeemer : tx.witnesses.redeemers) {
      memory += redeemer.budget.memory;
      steps += redeemer.budget.steps;
    }
  }
  bool exceeds(const ExUnits& limit) const { return memory > limit.memory || steps > limit.steps; }
};

/// The bytes of the scripts that its inputs and reference inputs carry, whether it needs them or not. An output
/// counts once, and a script as often as it is carried. Outputs of the transactions in `ignored`, which is sorted,
/// do not count.
u64 referenceScriptsSize(const Tx& tx, const ResolvedInputs& resolved, std::span<const TxId> ignored = {});

}  // namespace perdix::rules
