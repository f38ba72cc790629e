// Runs a script as the ledger does.
#pragma once

#include "plutus/cost_model.hpp"
#include "plutus/value.hpp"

namespace perdix::plutus {

struct Outcome {
  Budget spent;         ///< Exact if the script succeeded.
  std::string failure;  ///< Why it failed, as a clause such as "it ran out of budget".

  bool succeeded() const { return failure.empty(); }
};

/// Applies a script, in the form that `isWellFormed` takes, to Data. The cost model gives its language and the
/// protocol version. A script that is not well formed fails. Thread-safe.
Outcome runScript(ByteView script, Elements arguments, const CostModel& costs, Budget limit);

}  // namespace perdix::plutus
