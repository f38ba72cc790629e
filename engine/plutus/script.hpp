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

class CachedScript;
struct Code;

/// A script that is ready to run under one cost model, which gives its language and the protocol version.
class PreparedScript {
 public:
  /// Takes the script in the form that `isWellFormed` takes, and borrows the cost model. Thread-safe.
  PreparedScript(ByteView script, const CostModel& costs);

  /// Applies it to Data. A script that is not well formed fails.
  Outcome run(Elements arguments, Budget limit) const;

 private:
  const CostModel& costs_;
  std::shared_ptr<CachedScript> cached_;
  std::shared_ptr<const Code> code_;
  const char* defect_ = nullptr;  ///< Why there is no code.
};

inline Outcome runScript(ByteView script, Elements arguments, const CostModel& costs, Budget limit) {
  return PreparedScript(script, costs).run(arguments, limit);
}

}  // namespace perdix::plutus
