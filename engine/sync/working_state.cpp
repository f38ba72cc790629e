#include "sync/working_state.hpp"

#include "ledger/persistence.hpp"

namespace perdix::sync {
namespace {

using namespace index;

constexpr size_t kCreditsPerTask = 1 << 16;
// So that tasks which keep to one of the store's partitions never share one of the accounts'.
constexpr size_t kAccountPartitionsPerTask = ledger::Accounts::kPartitions / store::kPartitions;
static_assert(ledger::Accounts::kPartitions % store::kPartitions == 0);

}  // namespace

WorkingState::WorkingState(Replica& replica, const Genesis& genesis, Scheduler& scheduler, const Snapshot* snapshot)
    : replica_(replica), genesis_(genesis), scheduler_(scheduler) {
  if (snapshot) {
    tables = snapshot->tables;
    position = snapshot->summary.position;
    load();
  } else {
    consensus.nonces = consensus::Nonces::initial(genesis);
    ledger = ledger::initialState(context());
  }
}

void WorkingState::load() {
  consensus = codec::decode<consensus::State>(tables.require(kConsensus, kConsensusKey));
  ledger = ledger::restoreState([this](u64 key) { return tables.require(kLedger, numberKey<8>(key)); });
  if (const auto stored = tables.find(kTallies, numberKey<4>(ledger.epoch))) tally = codec::decode<EpochTally>(*stored);
  scheduler_.forEach(Work::Accounts, store::kPartitions, [this](size_t partition) {
    tables.scanPartition(kAccounts, partition, [this](const store::Entry& entry) {
      ledger.accounts.restore(credentialOf(entry.key), codec::decode<ledger::Account>(entry.value));
    });
  });
}

void WorkingState::applyUtxoChanges(ledger::State& state, std::vector<UtxoChanges> changes) {
  scheduler_.forEach(Work::Accounts, store::kPartitions, [&](size_t partition) {
    for (const UtxoChanges& part : changes) {
      for (const auto& [credential, delta] : part.stake[partition]) state.accounts.edit(credential).utxoStake += delta;
    }
  });
  for (UtxoChanges& part : changes) {
    for (const auto& [pointer, delta] : part.pointerStake) {
      const Lovelace stake = state.pointerStake[pointer] += delta;
      if (stake == 0) state.pointerStake.erase(pointer);
    }
    position.utxos += part.count;
    position.utxoLovelace += part.lovelace;
    queued_.push_back(std::move(part.batch));
  }
}

void WorkingState::add(ledger::State& state, const std::vector<GenesisOutput>& outputs) {
  if (outputs.empty()) return;
  std::vector<UtxoChanges> changes(1, UtxoChanges(indexing()));
  for (const auto& [ref, output] : outputs) {
    changes[0].add(ref, decodeStoredOutput(output));
    changes[0].batch.insert(kGenesis, keyOf(ref), output);
  }
  applyUtxoChanges(state, std::move(changes));
  writeQueued();
}

Lovelace WorkingState::removeIf(ledger::State& state, const std::function<bool(const Output&)>& doomed) {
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

void WorkingState::writeSegment(std::vector<store::Batch> batches) {
  position.tip = consensus.tip;
  position.era = ledger.era;
  position.epoch = ledger.epoch;
  position.calendar = ledger.calendar;
  if (ledger.era != Era::Byron) tally.nonce = consensus.nonces.active;

  // One batch for each partition of accounts, and one for the rest.
  const size_t first = batches.size();
  batches.resize(first + 1 + store::kPartitions);
  store::Batch& rest = batches.back();
  scheduler_.run(Work::Sequential, [&] {
    for (const auto& [key, value] : ledger::takeChanges(ledger)) {
      value ? rest.replace(kLedger, numberKey<8>(key), *value) : rest.erase(kLedger, numberKey<8>(key));
    }
    rest.replace(kConsensus, kConsensusKey, codec::encode(consensus));
    rest.replace(kTallies, numberKey<4>(ledger.epoch), codec::encode(tally));
  });
  scheduler_.forEach(Work::Accounts, store::kPartitions, [&](size_t partition) {
    store::Batch& batch = batches[first + partition];
    for (size_t i = 0; i < kAccountPartitionsPerTask; ++i) {
      ledger.accounts.takeChanges(partition * kAccountPartitionsPerTask + i,
                                  [&](const Credential& credential, const ledger::Account* account) {
                                    account ? batch.replace(kAccounts, keyOf(credential), codec::encode(*account))
                                            : batch.erase(kAccounts, keyOf(credential));
                                  });
    }
  });
  saveJournal(batches);

  std::ranges::move(batches, std::back_inserter(queued_));
  writeQueued();
}

void WorkingState::saveJournal(std::vector<store::Batch>& batches) {
  const ledger::Journal journal = std::exchange(ledger.journal, {});
  if (indexing() == Indexing::LedgerOnly) return;
  for (const ledger::EpochOpening& opening : journal.epochs) {
    batches.back().insert(kOpenings, numberKey<4>(opening.epoch), codec::encode(opening));
  }
  // All of an epoch's credits are paid at its boundary, and so are in one journal: their places in it tell them apart.
  const size_t first = batches.size();
  batches.resize(first + (journal.credits.size() + kCreditsPerTask - 1) / kCreditsPerTask);
  scheduler_.forEach(Work::Index, batches.size() - first, [&](size_t task) {
    for (size_t i = task * kCreditsPerTask; i < std::min((task + 1) * kCreditsPerTask, journal.credits.size()); ++i) {
      const ledger::Credit& credit = journal.credits[i];
      batches[first + task].insert(kCredits,
                                   joinKey(keyOf(credit.account), numberKey<4>(credit.epoch), numberKey<4>(i)),
                                   codec::encode(CreditRecord{static_cast<u8>(credit.kind), credit.amount}));
    }
  });
}

void WorkingState::writeQueued() {
  tables = replica_.database().extend(std::move(tables), std::exchange(queued_, {}), scheduler_);
}

}  // namespace perdix::sync
