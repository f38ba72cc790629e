// Some of the Haskell tests reach into the state between two transactions, and the dump records no event for it. These
// are those edits, with the values that the final state shows. With them made, such a vector is held to the same
// verdicts and final state as any other.
#pragma once

#include <functional>

#include "ledger/state.hpp"

namespace perdix::vectors {

struct HandEdit {
  /// Counted from 1.
  size_t afterTransaction = 0;
  std::function<void(ledger::State&)> apply;
};

/// By the vector's folder under `eras/`.
const std::map<std::string, HandEdit>& handEdits();

}  // namespace perdix::vectors
