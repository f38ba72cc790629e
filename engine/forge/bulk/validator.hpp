// The Plutus V3 scripts of the forged chains.
#pragma once

#include "chain/types.hpp"
#include "forge/random.hpp"

namespace perdix::forge::bulk {

/// It accepts any transaction. Its redeemer is an integer, which says how many rounds of work it does first.
struct Validator {
  static constexpr u32 kMostRounds = 6;

  Bytes script;
  /// What it takes at most: once, and then for each round.
  chain::ExUnits base;
  chain::ExUnits round;

  chain::ExUnits budgetFor(u32 rounds) const {
    return {base.memory + rounds * round.memory, base.steps + rounds * round.steps};
  }
};

/// Of about this size, which is nearly all a constant. It ignores its redeemer, and ends after a few steps. Its budget
/// is for a cost model of ones.
Validator drawIdleValidator(Random& random, size_t size);

/// Of about this size, which is all code. Each round runs all of that: it picks amounts and hashes out of the
/// transaction, and compares them. Its budget is for mainnet's cost model, and it uses nearly all of it.
Validator drawWorkingValidator(Random& random, size_t size);

}  // namespace perdix::forge::bulk
