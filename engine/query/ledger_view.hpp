// The ledger's committed state: its parameters, pools and DReps. The answers are in workers/protocol/ledger-types.ts.
#pragma once

#include <mutex>

#include "base/json.hpp"
#include "base/scheduler.hpp"
#include "ledger/state.hpp"
#include "query/block_reader.hpp"

namespace perdix::query {

/// The first epoch of each era. To find them takes some dozens of large reads, so they are kept for an epoch.
class EraStarts {
 public:
  /// Of each era up to the tip's. A front does not know when those between Shelley and its snapshot began.
  std::map<Era, Epoch> of(const BlockReader& reader);

 private:
  std::mutex mutex_;
  /// The tip's era, epoch and nonce, which tells forks apart, and the first epoch that the store has.
  std::optional<std::tuple<Era, Epoch, Nonce, Epoch>> foundFor_;
  std::map<Era, Epoch> starts_;
};

Json describeParameters(const BlockReader& reader, Scheduler& scheduler, EraStarts& eraStarts);
Json describePools(const BlockReader& reader, Scheduler& scheduler);
/// A DRep that `state` holds, without its stake.
Json describeDRep(const Credential& credential, const ledger::State& state);
/// Reads every account.
Json describeDReps(const BlockReader& reader, Scheduler& scheduler);

Json describeRatio(Ratio ratio);
/// To twelve places, for showing only.
Json describeQuotient(u128 dividend, Lovelace whole);

}  // namespace perdix::query
