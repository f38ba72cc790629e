// The state that the pipeline changes, ahead of the last commit. If a block fails it is thrown away and loaded again,
// so nothing here ever has to be undone.
#pragma once

#include "chainstate/replica.hpp"
#include "consensus/ouroboros.hpp"
#include "ledger/ledger.hpp"

namespace perdix::chainstate {

/// The ledger's records and accounts, in some tables.
class StoredRecords final : public ledger::Records {
 public:
  StoredRecords(const store::Tables& tables, Scheduler& scheduler) : tables_(tables), scheduler_(scheduler) {}

  Bytes record(const ledger::RecordKey& key) const override;
  void forEachRecord(ByteView keyPrefix, const std::function<void(ByteView value)>& visit) const override;
  void forEachAccount(const ledger::Accounts::Visitor& visit) const override;

 private:
  const store::Tables& tables_;
  Scheduler& scheduler_;
};

/// With its certificate counters, which `index::kConsensus` does not hold.
consensus::State loadConsensus(const store::Tables& tables, Scheduler& scheduler);
/// All of the ledger that is small enough to load quickly.
ledger::State loadWithoutAccounts(const store::Tables& tables, Scheduler& scheduler);

class WorkingState final : public ledger::UtxoEditor {
 public:
  /// As of `stored`, or with none, at genesis.
  WorkingState(Replica& replica, const Genesis& genesis, Scheduler& scheduler, const StoredChain* stored);
  /// With nothing in it, not even the genesis funds, for a caller that fills it from a snapshot.
  WorkingState(Replica& replica, const Genesis& genesis, Scheduler& scheduler)
      : replica_(replica), genesis_(genesis), scheduler_(scheduler) {}

  ledger::Context context() { return {genesis_, scheduler_, *this, &records_}; }
  index::Indexing indexing() const { return replica_.indexing(); }

  /// Brings stake and totals up to date, and queues the entries for `writeSegment`.
  void applyUtxoChanges(ledger::State& state, std::vector<index::UtxoChanges> changes);
  /// Writes what is queued, these batches, and all that changed in the state. `tables` then holds the whole state.
  void writeSegment(std::vector<store::Batch> batches);
  /// Writes only what is queued, and what `more` adds.
  void writeQueued(const std::function<void(size_t partition, store::Batch&)>& more = {});

  Lovelace total() const override { return position.utxoLovelace; }
  void add(ledger::State& state, const std::vector<GenesisOutput>& outputs) override;
  Lovelace removeIf(ledger::State& state, const std::function<bool(const Output&)>& doomed) override;

  store::Tables tables;
  Position position;
  index::EpochTally tally;
  consensus::State consensus;
  ledger::State ledger;

 private:
  void load();
  /// Called before the tables change. A store that is older than `index::kTokenHolders` gets it from its UTxO set.
  void ensureTokenIndex();
  store::Batch saveSmallTables();
  void saveAccounts(size_t partition, store::Batch& batch);

  Replica& replica_;
  const Genesis& genesis_;
  Scheduler& scheduler_;
  StoredRecords records_{tables, scheduler_};
  std::vector<store::Batch> queued_;
  bool hasTokenIndex_ = false;
};

}  // namespace perdix::chainstate
