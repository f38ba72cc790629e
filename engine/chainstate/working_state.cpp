#include "chainstate/working_state.hpp"

#include "index/tokens.hpp"
#include "ledger/persistence.hpp"

namespace perdix::chainstate {
namespace {

using namespace index;

constexpr size_t kGenesisOutputsPerSegment = 1 << 16;
// So that tasks which keep to one of the store's partitions never share one of the accounts'.
constexpr size_t kAccountPartitionsPerTask = ledger::Accounts::kPartitions / store::kPartitions;
static_assert(ledger::Accounts::kPartitions % store::kPartitions == 0);
static_assert(kLedger.keySize == sizeof(ledger::RecordKey));

class RecordsWithoutAccounts final : public ledger::Records {
 public:
  explicit RecordsWithoutAccounts(const Records& all) : all_(all) {}

  Bytes record(const ledger::RecordKey& key) const override { return all_.record(key); }
  void forEachRecord(ByteView keyPrefix, const std::function<void(ByteView)>& visit) const override {
    all_.forEachRecord(keyPrefix, visit);
  }
  void forEachAccount(const ledger::Accounts::Visitor&) const override {}

 private:
  const Records& all_;
};

}  // namespace

Bytes StoredRecords::record(const ledger::RecordKey& key) const { return tables_.require(kLedger, key); }

void StoredRecords::forEachRecord(ByteView keyPrefix, const std::function<void(ByteView)>& visit) const {
  tables_.scanPrefix(kLedger, keyPrefix, [&visit](const store::Entry& entry) { visit(entry.value); });
}

void StoredRecords::forEachAccount(const ledger::Accounts::Visitor& visit) const {
  scheduler_.forEach(Work::Accounts, store::kPartitions, [&](size_t partition) {
    tables_.scanPartition(kAccounts, partition, [&visit](const store::Entry& entry) {
      visit(credentialOf(entry.key), codec::decode<ledger::Account>(entry.value));
    });
  });
}

consensus::State loadConsensus(const store::Tables& tables, Scheduler& scheduler) {
  auto state = codec::decode<consensus::State>(tables.require(kConsensus, kConsensusKey));
  ledger::restoreEntries(ledger::RecordKind::CertificateCounter, state.counters, StoredRecords(tables, scheduler));
  return state;
}

ledger::State loadWithoutAccounts(const store::Tables& tables, Scheduler& scheduler) {
  const StoredRecords records(tables, scheduler);
  return ledger::restoreState(RecordsWithoutAccounts(records), scheduler);
}

WorkingState::WorkingState(Replica& replica, const Genesis& genesis, Scheduler& scheduler, const StoredChain* stored)
    : replica_(replica), genesis_(genesis), scheduler_(scheduler) {
  if (stored) {
    tables = stored->tables;
    position = stored->summary.position;
    load();
  } else {
    consensus.nonces = consensus::Nonces::initial(genesis);
    ledger = ledger::initialState(context());
  }
}

void WorkingState::load() {
  consensus = loadConsensus(tables, scheduler_);
  ledger = ledger::restoreState(records_, scheduler_);
  if (const auto stored = tables.find(kTallies, epochKey(ledger.epoch))) tally = codec::decode<EpochTally>(*stored);
}

void WorkingState::ensureTokenIndex() {
  if (std::exchange(hasTokenIndex_, true) || indexing() == Indexing::LedgerOnly) return;
  if (tables.segments.empty()) return markTokenIndex(queued_.emplace_back(), TokenIndex::FromStart);
  if (tokenIndexOf(tables) != TokenIndex::Absent) return;

  // The entries get a segment of their own, since the changes that follow may erase some of them.
  std::vector<store::Batch> batches(store::kPartitions);
  scheduler_.forEach(Work::Index, store::kPartitions, [&](size_t partition) {
    tables.scanPartition(kUtxo, partition, [&](const store::Entry& entry) {
      indexTokenHolder(batches[partition], outRefOf(entry.key), decodeStoredOutput(entry.value), true);
    });
  });
  markTokenIndex(batches.front(), TokenIndex::AddedLater);
  tables = replica_.database().extend(std::move(tables), batches, scheduler_);
}

void WorkingState::applyUtxoChanges(ledger::State& state, std::vector<UtxoChanges> changes) {
  ensureTokenIndex();
  scheduler_.forEach(Work::Accounts, store::kPartitions, [&](size_t partition) {
    for (const UtxoChanges& part : changes) {
      for (const auto& [credential, delta] : part.stake[partition]) state.accounts.addStake(credential, delta);
    }
  });
  for (UtxoChanges& part : changes) {
    for (const auto& [pointer, delta] : part.pointerStake) state.addPointerStake(pointer, delta);
    position.utxos += part.outputs;
    position.utxoLovelace += part.lovelace;
    queued_.push_back(std::move(part.batch));
  }
}

void WorkingState::add(ledger::State& state, const std::vector<GenesisOutput>& outputs) {
  for (std::span rest = outputs; !rest.empty();) {
    const std::span slice = rest.first(std::min(rest.size(), kGenesisOutputsPerSegment));
    rest = rest.subspan(slice.size());
    std::vector<UtxoChanges> changes(1, UtxoChanges(indexing()));
    for (const auto& [ref, output] : slice) {
      changes[0].add(ref, decodeStoredOutput(output));
      changes[0].batch.insert(kGenesis, keyOf(ref), output);
    }
    applyUtxoChanges(state, std::move(changes));
    writeQueued();
  }
}

Lovelace WorkingState::removeIf(ledger::State& state, const std::function<bool(const Output&)>& doomed) {
  // An epoch is beginning, so the cache has nothing that the tables lack.
  utxoCache = {};
  std::vector<UtxoChanges> changes(store::kPartitions, UtxoChanges(indexing()));
  scheduler_.forEach(Work::Accounts, store::kPartitions, [&](size_t partition) {
    tables.scanPartition(kUtxo, partition, [&](const store::Entry& entry) {
      const Output output = decodeStoredOutput(entry.value);
      if (doomed(output)) changes[partition].remove(outRefOf(entry.key), output);
    });
  });
  const Lovelace before = total();
  applyUtxoChanges(state, std::move(changes));
  writeQueued();
  return before - total();
}

void WorkingState::notePosition() {
  position.tip = consensus.tip;
  position.era = ledger.era;
  position.epoch = ledger.epoch;
  position.calendar = ledger.calendar;
}

std::span<store::Batch> WorkingState::batchesFor(size_t tasks) {
  if (queued_.size() < tasks) queued_.resize(tasks);
  return std::span(queued_).first(tasks);
}

size_t WorkingState::unwrittenBytes() const {
  size_t bytes = 0;
  for (const UtxoCachePart& part : utxoCache) bytes += part.unwrittenBytes();
  for (const store::Batch& batch : queued_) bytes += batch.size();
  return bytes;
}

void WorkingState::countCachedChanges() {
  const size_t tasks = std::min<size_t>(store::kPartitions, 2 * scheduler_.threads());
  std::vector<UtxoChanges> changes(tasks, UtxoChanges(indexing()));
  scheduler_.forEach(Work::Index, tasks, [&](size_t task) {
    for (size_t partition = task; partition < store::kPartitions; partition += tasks) {
      utxoCache[partition].forEachUnwritten([&](const UtxoCachePart::Change& change) {
        changes[task].count(outRefOf(change.key), decodeStoredOutput(change.output), change.added);
      });
    }
  });
  applyUtxoChanges(ledger, std::move(changes));
}

void WorkingState::writeSegment(size_t cachedBytes) {
  countCachedChanges();
  notePosition();
  if (!isByron(ledger.era)) tally.nonce = consensus.nonces.active;

  std::vector<ledger::RecordChange> records;
  scheduler_.run(Work::Sequential, [&] {
    records = ledger::takeChanges(ledger);
    ledger::saveEntries(ledger::RecordKind::CertificateCounter, consensus.counters, records);
    queued_.push_back(saveSmallTables());
  });

  // An epoch's boundary changes every account. So each partition's entries are made as it is written, and then dropped.
  writeQueued([&](size_t partition, store::Batch& batch) {
    utxoCache[partition].forEachUnwritten([&batch](const UtxoCachePart::Change& change) {
      changeUtxoTable(batch, change.key, change.output, change.added);
    });
    utxoCache[partition].markWritten(cachedBytes / store::kPartitions);
    for (auto& [key, value] : records) {
      if (store::partitionOf(key) != partition) continue;
      value ? batch.replace(kLedger, key, *value) : batch.erase(kLedger, key);
      value.reset();
    }
    for (size_t i = 0; i < kAccountPartitionsPerTask; ++i)
      saveAccounts(partition * kAccountPartitionsPerTask + i, batch);
  });
}

store::Batch WorkingState::saveSmallTables() {
  store::Batch batch;
  batch.replace(kConsensus, kConsensusKey, codec::encode(consensus));
  batch.replace(kTallies, epochKey(ledger.epoch), codec::encode(tally));
  for (const ledger::EpochOpening& opening : std::exchange(ledger.journal.epochs, {})) {
    if (indexing() != Indexing::LedgerOnly) batch.insert(kOpenings, epochKey(opening.epoch), codec::encode(opening));
  }
  for (const auto& [earned, pool, payout] : std::exchange(ledger.journal.payouts, {})) {
    if (indexing() != Indexing::LedgerOnly)
      batch.insert(kPayouts, joinKey(epochKey(earned), pool), codec::encode(payout));
  }
  return batch;
}

/// `partition` is one of the accounts'.
void WorkingState::saveAccounts(size_t partition, store::Batch& batch) {
  Bytes buffer;
  const auto encode = [&buffer](const auto& value) {
    buffer.clear();
    codec::write(buffer, value);
    return ByteView(buffer);
  };
  ledger.accounts.takeChanges(partition, [&](const Credential& credential, const ledger::Account* account) {
    account ? batch.replace(kAccounts, keyOf(credential), encode(*account)) : batch.erase(kAccounts, keyOf(credential));
  });

  const std::vector<ledger::Credit> credits = std::exchange(ledger.journal.credits[partition], {});
  if (indexing() == Indexing::LedgerOnly) return;
  // All of an epoch's credits are paid at its boundary, and so are in one journal: their places in it tell them apart.
  for (size_t i = 0; i < credits.size(); ++i) {
    const auto& [account, kind, epoch, amount] = credits[i];
    batch.insert(kCredits, joinKey(keyOf(account), epochKey(epoch), numberKey<4>(i)),
                 encode(CreditRecord{static_cast<u8>(kind), amount}));
  }
}

void WorkingState::writeQueued(const std::function<void(size_t, store::Batch&)>& more) {
  tables = replica_.database().extend(std::move(tables), std::exchange(queued_, {}), scheduler_, more);
}

}  // namespace perdix::chainstate
