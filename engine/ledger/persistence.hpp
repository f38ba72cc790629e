// The state as numbered records, so that a commit writes only what changed. Accounts are saved apart, one by one.
#pragma once

#include <functional>

#include "ledger/state.hpp"

namespace perdix::ledger {

struct RecordChange {
  u64 key = 0;
  std::optional<Bytes> value;  ///< Empty to delete the record.
};

/// The records that changed since the last call, or since `restoreState`. Each key appears once.
std::vector<RecordChange> takeChanges(State& state);

/// The state without its accounts. `record` throws if there is no such record.
State restoreState(const std::function<Bytes(u64 key)>& record);

}  // namespace perdix::ledger
