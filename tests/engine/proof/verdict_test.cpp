// How the proof of a snapshot ends.
#include "proof/head_started.hpp"
#include "support/simulated_disk.hpp"

namespace perdix::test {
namespace {

using Reason = chainstate::Disproof::Reason;

/// It moves one lovelace between two pots, which no block of the chain notices.
EditableLedger falseLedger() {
  return EditableLedger(trueLedger()).edit<Part::Pots>([](auto& pots) {
    pots.treasury += chain::Lovelace{1};
    pots.reserves -= chain::Lovelace{1};
  });
}

void spoilFiles(MemoryDisk& disk, std::string_view prefix) {
  for (auto& [name, contents] : disk.files) {
    if (!name.starts_with(prefix)) continue;
    for (size_t at = 0; at < contents.current.size(); at += 16) contents.current[at] ^= 1;
  }
}

}  // namespace

TEST_CASE("a true snapshot is proven, and the store is then the one that a sync from genesis makes") {
  for (const Keeping keeping : {Keeping::Archive, Keeping::Wallet}) {
    MemoryDisk disk;
    HeadStarted store(disk, trueLedger(), keeping);
    store.follow(mainLine());
    store.sync(store.proof(), mainLine().first(30));
    CHECK(store.endProof() == State::Provisional);
    store.reopen();
    CHECK(store.states->start()->provenToSlot == mainLine().tipAfter(30).slot);

    store.replay();
    CHECK(store.endProof() == State::Proven);
    CHECK(!store.hasFrontFiles());
    store.reopen();
    CHECK(store.states->start()->provenToSlot == mainLine().tipAfter(kSnapshotAt).slot);
    CHECK(bool(wholeStateOf(store.shown()) == stateFromGenesis(mainLine(), keeping)));
    CHECK(keepsEndOf(store.shown(), mainLine().blocks));

    const Line fork = mainLine().forkedAfter(kChainLength - 2).grow(2);
    store.sync(store.shown(), fork, kChainLength - 2);
    CHECK(bool(wholeStateOf(store.shown()) == stateFromGenesis(fork, keeping)));
  }
}

TEST_CASE("after a proof at consensus, the front's blocks still count as checked in full") {
  MemoryDisk disk;
  HeadStarted store(disk, trueLedger());
  store.sync(store.shown(), mainLine(), std::nullopt, Validation::Consensus);
  store.sync(store.proof(), mainLine().first(kSnapshotAt), std::nullopt, Validation::Consensus);
  REQUIRE(store.endProof() == State::Proven);

  TestStore ordinary(mainLine().network());
  REQUIRE(!ordinary.sync(mainLine().first(kSnapshotAt).blocks, {Validation::Consensus}));
  REQUIRE(ordinary.summary().consensusThrough);
  REQUIRE(!ordinary.sync(mainLine().from(kSnapshotAt)));
  CHECK(bool(wholeStateOf(store.shown()) == wholeStateOf(*ordinary.store)));
}

TEST_CASE("a proof that has run past the snapshot goes back to compare, and ends on the better chain") {
  const Line worse = mainLine().forkedAfter(kChainLength - 3);
  for (const Keeping keeping : {Keeping::Archive, Keeping::Wallet}) {
    for (const bool frontIsBetter : {true, false}) {
      MemoryDisk disk;
      HeadStarted store(disk, trueLedger(), keeping);
      store.sync(store.shown(), frontIsBetter ? mainLine() : worse);
      const Line& ofProof = frontIsBetter ? worse : mainLine();
      for (size_t count = 5; count < ofProof.size(); count += 5) store.sync(store.proof(), ofProof.first(count));
      store.sync(store.proof(), ofProof);
      CHECK(store.endProof() == State::Proven);
      CHECK(bool(wholeStateOf(store.shown()) == stateFromGenesis(mainLine(), keeping)));
    }
  }
}

TEST_CASE("the takeover follows a fork that the front takes while its blocks are copied") {
  MemoryDisk disk;
  HeadStarted store(disk, trueLedger());
  store.follow(mainLine());
  store.replay();
  const Line fork = mainLine().forkedAfter(kChainLength - 2).grow(2);
  proof::Proof(store.scheduler, store.progress, [&](const std::function<void()>& step) {
    store.sync(store.shown(), fork, kChainLength - 2);
    return proof::Proof::atOnce(step);
  }).endHeadStart(*store.states);
  CHECK(store.state() == State::Proven);
  CHECK(bool(wholeStateOf(store.shown()) == stateFromGenesis(fork)));
  CHECK(store.summary().rollback.value().blocks == 2);
  CHECK(store.summary().abandoned.size() == 2);
}

TEST_CASE("a false ledger is disproven with its differences, and the store goes on from the true one") {
  MemoryDisk disk;
  HeadStarted store(disk, falseLedger());
  store.follow(mainLine().first(kSnapshotAt + 3));
  store.replay();
  CHECK(store.endProof() == State::Disproven);
  CHECK(!store.hasFrontFiles());

  store.reopen();
  const chainstate::Disproof report = store.states->start()->report.value();
  CHECK(report.reason == Reason::Ledger);
  REQUIRE(report.parts.size() == 1);
  CHECK(report.parts[0].name == toText(Part::Pots));
  CHECK(report.parts[0].count == 1);
  CHECK_SAYS(report.parts[0].first.at(0).claimed.value(), "treasury");
  store.sync(store.shown(), mainLine());
  CHECK(bool(wholeStateOf(store.shown()) == stateFromGenesis(mainLine())));
}

TEST_CASE("a block that the chain lacks is disproven only by a better chain, or by k blocks") {
  const Line rival = mainLine().forkedAfter(kSnapshotAt - 1).grow(8);
  MemoryDisk disk;
  HeadStarted store(disk, trueLedger());

  SUBCASE("a short fork shows nothing, and the proof may leave it") {
    store.follow(mainLine().first(kSnapshotAt + 3));
    store.sync(store.proof(), rival.first(kSnapshotAt + 2));
    CHECK(store.endProof() == State::Provisional);
    store.sync(store.proof(), mainLine(), kSnapshotAt - 1);
    CHECK(store.endProof() == State::Proven);
  }
  SUBCASE("a better chain than the front's") {
    store.sync(store.proof(), rival.first(kSnapshotAt + 1));
    CHECK(store.endProof() == State::Disproven);
    CHECK(store.states->start()->report->reason == Reason::Block);
    CHECK_SAYS(store.states->start()->report->summary, "innocent");
    CHECK(store.tip() == rival.tipAfter(kSnapshotAt + 1).hash);
  }
  SUBCASE("but not if the front is damaged") {
    store.shown().noteDamage(store::damaged("it is a test"));
    store.sync(store.proof(), rival.first(kSnapshotAt + 1));
    CHECK(store.endProof() == State::Provisional);
  }
  SUBCASE("k blocks, however high the front is") {
    store.follow(mainLine());
    store.sync(store.proof(), rival.first(kSnapshotAt + kBusyPlan.securityParam - 1));
    CHECK(store.endProof() == State::Provisional);
    store.sync(store.proof(), rival.first(kSnapshotAt + kBusyPlan.securityParam));
    CHECK(store.endProof() == State::Disproven);
  }
}

TEST_CASE("a snapshot that gives its block a later slot is disproven, also once that block is pruned") {
  const auto later = [](snapshot::TipRow& tip) { tip.block.slot = mainLine().tip().slot; };
  MemoryDisk disk;
  HeadStarted store(disk, EditableLedger(trueLedger()).edit<Part::Tip>(later), Keeping::Wallet);
  for (size_t count = 2; count <= kChainLength; count += 2) store.sync(store.proof(), mainLine().first(count));
  CHECK(store.endProof() == State::Disproven);
  CHECK(store.tip() == mainLine().tip().hash);
}

TEST_CASE("damage to the front changes no verdict") {
  for (const std::string_view files : {"front-segment-", "front-chain-"}) {
    for (const bool isTrue : {true, false}) {
      MemoryDisk disk;
      HeadStarted store(disk, isTrue ? trueLedger() : falseLedger());
      store.follow(mainLine().first(kSnapshotAt + 3));
      store.replay();
      store.reopen();
      spoilFiles(disk, files);
      CHECK(store.endProof() == (isTrue ? State::Proven : State::Disproven));
      store.sync(store.shown(), mainLine());
      CHECK(bool(wholeStateOf(store.shown()) == stateFromGenesis(mainLine())));
    }
  }
}

TEST_CASE("a takeover loses nothing, at whichever write the power fails") {
  const Line line = mainLine().first(kSnapshotAt + 4);
  for (const bool isTrue : {true, false}) {
    const Keeping keeping = isTrue ? Keeping::Wallet : Keeping::Archive;
    const Bytes expected = stateFromGenesis(isTrue ? line : line.first(kSnapshotAt), keeping);
    MemoryDisk image;
    {
      HeadStarted store(image, isTrue ? trueLedger() : falseLedger(), keeping);
      store.follow(line);
      store.replay();
    }
    for (auto& [name, contents] : image.files) contents.flushed = contents.current;

    std::set<State> found;
    for (u32 cut = 0;; ++cut) {
      CAPTURE(cut);
      SimulatedDisk disk(image, cut * SimulatedDisk::kFaults);
      HeadStarted store(disk);
      disk.cutPowerAt(cut);
      bool wasCut = false;
      try {
        store.endProof();
      } catch (const store::StorageError&) {
        wasCut = true;
      }
      if (!wasCut) break;
      store.states.reset();
      disk.restart();
      store.reopen();

      found.insert(store.state());
      CHECK(!store.shown().damage());
      if (isTrue || store.state() == State::Provisional) CHECK(store.tip() == line.tip().hash);
      CHECK(store.endProof() == (isTrue ? State::Proven : State::Disproven));
      store.states->tidy();
      CHECK(!store.hasFrontFiles());
      CHECK(bool(wholeStateOf(store.shown()) == expected));
    }
    CHECK(found.size() == 2);
  }
}

}  // namespace perdix::test
