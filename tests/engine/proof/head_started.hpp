// Stores that begin at a snapshot of a forged chain.
#pragma once

#include "proof/proof.hpp"
#include "repair/mend.hpp"
#include "snapshot/ledgers.hpp"

namespace perdix::test {

using chainstate::Keeping;
using chainstate::Validation;
using State = chainstate::Start::State;

/// The snapshot is taken after so many blocks, in the second epoch. The chain then goes on into the third.
constexpr size_t kSnapshotAt = 62;
constexpr size_t kChainLength = 90;

inline const Line& mainLine() {
  static Scheduler scheduler(1);
  static const Line line = Line(kBusyPlan, scheduler).grow(kChainLength);
  return line;
}

inline EditableLedger ledgerAfter(const Line& line) {
  TestStore store(line.network(), 1);
  REQUIRE(!store.sync(line.blocks));
  return EditableLedger(ledgerOf(store));
}

inline const EditableLedger& trueLedger() {
  static const EditableLedger ledger = ledgerAfter(mainLine().first(kSnapshotAt));
  return ledger;
}

/// All that a store knows which synced the line from genesis.
inline Bytes stateFromGenesis(const Line& line, Keeping keeping = Keeping::Archive) {
  TestStore store(line.network(), 1, keeping);
  REQUIRE(!store.sync(line.blocks));
  return wholeStateOf(*store.store);
}

inline std::unique_ptr<proof::ChainStates> startOn(store::Disk& disk, const snapshot::LedgerSource& ledger,
                                                   Keeping keeping, Scheduler& scheduler) {
  proof::NewFront front(disk, mainLine().network(), keeping, scheduler);
  snapshot::StoreBuilder builder(front.replica(), front.genesis(), scheduler);
  ledger.readAll(builder);
  // The builder holds tables of the replica, which from here on belongs to the result.
  return front.commit(builder.chain(), {digestOf(ledger).whole, {chainstate::Voucher::Kind::File, "a file"}});
}

/// A store with both of its states driven by the test's own thread.
struct HeadStarted {
  /// Opens the store that the disk holds.
  explicit HeadStarted(store::Disk& files) : disk(files) { reopen(); }
  HeadStarted(store::Disk& files, const snapshot::LedgerSource& ledger, Keeping keeping = Keeping::Archive)
      : disk(files), states(startOn(disk, ledger, keeping, scheduler)) {}

  void reopen() {
    states.reset();
    states = proof::ChainStates::open(disk, scheduler);
  }
  chainstate::ChainStore& shown() const { return *states->shown().store; }
  chainstate::ChainStore& proof() const { return *states->proof()->store; }
  chainstate::Summary summary() const { return shown().replica().committed()->summary; }
  Hash32 tip() const { return summary().position.tip.value().hash; }
  State state() const { return states->start().value().state; }
  pipeline::Job jobOn(chainstate::ChainStore& store) { return {store, scheduler, progress}; }

  /// Offers a whole line, as a source does. With `shared`, it is a fork that leaves the store's chain there.
  void sync(chainstate::ChainStore& store, const Line& line, std::optional<size_t> shared = std::nullopt,
            Validation validation = Validation::Full) {
    pipeline::Round round(
        store, scheduler, progress,
        {.pipeline = {validation}, .fork = shared ? std::optional(line.forkAfter(*shared)) : std::nullopt});
    round.offerBlocks("a chunk", streamOf(line.wantedBy(round)), kFarFuture);
    REQUIRE(!round.finish());
    REQUIRE(!round.elsewhere());
  }
  /// The front takes one block at a time, as it does at the tip.
  void follow(const Line& line, size_t from = kSnapshotAt) {
    for (size_t count = from + 1; count <= line.size(); ++count) sync(shown(), line.first(count));
  }
  void replay() { sync(proof(), mainLine().first(kSnapshotAt)); }
  State endProof() {
    proof::Proof(scheduler, progress).endHeadStart(*states);
    return state();
  }
  bool hasFrontFiles() const {
    return std::ranges::any_of(disk.list(), [](const std::string& name) { return name.starts_with("front-"); });
  }

  store::Disk& disk;
  Scheduler scheduler{1};
  pipeline::Progress progress;
  std::unique_ptr<proof::ChainStates> states;
};

}  // namespace perdix::test
