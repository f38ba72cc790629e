// The state that the pipeline changes, ahead of the last commit. If a block fails it is thrown away and loaded again,
// so nothing here ever has to be undone.
#pragma once

#include "chainstate/replica.hpp"
#include "consensus/ouroboros.hpp"
#include "index/utxo_cache.hpp"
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

  /// Brings the rest of `position` up to date with the blocks that were applied.
  void notePosition();
  /// Batches whose entries wait for `writeSegment`, one for each of so many tasks.
  std::span<store::Batch> batchesFor(size_t tasks);
  /// The memory that the waiting entries and changes of the UTxO set take.
  size_t unwrittenBytes() const;
  /// Writes those, and all that changed in the state. `tables` then holds the whole state, and stake and totals are up
  /// to date, as they must be when an epoch ends. `utxoCache` keeps up to `cachedBytes` of outputs.
  void writeSegment(size_t cachedBytes = 0);

  Lovelace total() const override { return position.utxoLovelace; }
  void add(ledger::State& state, const std::vector<GenesisOutput>& outputs) override;
  Lovelace removeIf(ledger::State& state, const std::function<bool(const Output&)>& doomed) override;

  store::Tables tables;
  index::UtxoCache utxoCache;
  Position position;
  index::EpochTally tally;
  consensus::State consensus;
  ledger::State ledger;

 private:
  void load();
  /// Called before the tables change. A store that is older than `index::kTokenHolders` gets it from its UTxO set.
  void ensureTokenIndex();
  /// Brings stake and totals up to date, and queues the entries.
  void applyUtxoChanges(ledger::State& state, std::vector<index::UtxoChanges> changes);
  void countCachedChanges();
  /// Writes only what is queued, and what `more` adds.
  void writeQueued(const std::function<void(size_t partition, store::Batch&)>& more = {});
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
