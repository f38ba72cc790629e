// The chain state that begins at a snapshot, before any verdict.
#include "forks/compare.hpp"
#include "proof/head_started.hpp"

namespace perdix::test {
namespace {

using Verdict = forks::Comparison::Verdict;

forks::Comparison::Entry offerHeaders(HeadStarted& store, std::span<const Bytes> blocks, bool complete = true) {
  const Bytes headers = chainstate::packChunk(streamOf(blocks), {}, store.scheduler).headers;
  const forks::Offer offer{headers, complete};
  return forks::compareOffers({&offer, 1}, store.shown(), kFarFuture, store.scheduler).entries.at(0);
}

bool hasLedgerOf(HeadStarted& store, const Line& line) {
  const snapshot::StoredLedger ledger(store.shown().replica().committed()->tables, store.shown().genesis(),
                                      store.scheduler);
  return digestOf(ledger) == digestOf(ledgerAfter(line));
}

}  // namespace

TEST_CASE("a front follows the chain in full, keeps every block, and can go back to its snapshot") {
  for (const Keeping keeping : {Keeping::Archive, Keeping::Wallet}) {
    MemoryDisk disk;
    HeadStarted store(disk, trueLedger(), keeping);
    CHECK(store.summary().startsAfter.value().hash == mainLine().tipAfter(kSnapshotAt).hash);
    const Line sparse = mainLine().first(kSnapshotAt).grow(8, 3);
    store.follow(sparse);

    store.reopen();
    store.sync(store.shown(), mainLine(), kSnapshotAt, Validation::Consensus);
    CHECK(store.summary().rollback.value().blocks == 8);
    CHECK(store.summary().position.blocks == kChainLength - kSnapshotAt);
    CHECK(!store.summary().consensusThrough);
    CHECK(store.summary().prunedBefore == chainstate::kSnapshotBlockSize);
    CHECK(hasLedgerOf(store, mainLine()));
    CHECK(store.state() == State::Provisional);
  }
}

TEST_CASE("a front judges the chains that lead through its snapshot, and blames no other") {
  MemoryDisk disk;
  HeadStarted store(disk, trueLedger());
  store.follow(mainLine().first(kSnapshotAt + 2));

  const auto fromGenesis = offerHeaders(store, mainLine().blocks);
  CHECK(fromGenesis.verdict == Verdict::Better);
  CHECK(fromGenesis.drops == 0);
  const auto fork = offerHeaders(store, mainLine().forkedAfter(kSnapshotAt).grow(2).from(10));
  CHECK(fork.verdict == Verdict::Better);
  CHECK(fork.drops == 2);
  CHECK(offerHeaders(store, mainLine().first(kSnapshotAt).from(10)).verdict == Verdict::Held);
  CHECK(offerHeaders(store, mainLine().first(20).blocks, false).verdict == Verdict::More);

  const Line before = mainLine().forkedAfter(kSnapshotAt - 2).grow(9);
  for (const size_t first : {size_t{0}, kSnapshotAt - 2, kSnapshotAt + 3}) {
    const auto entry = offerHeaders(store, before.from(first), false);
    CHECK(entry.verdict == Verdict::Apart);
    CHECK(!entry.refusal);
  }

  // The blocks of a source that has not reached the snapshot are no fork.
  pipeline::Round round(store.shown(), store.scheduler, store.progress, {});
  round.offerBlocks("a chunk", streamOf(mainLine().first(20).blocks), kFarFuture);
  CHECK(!round.finish());
  CHECK(!round.elsewhere());
}

TEST_CASE("a front that is not committed leaves no store, whenever the power fails") {
  Scheduler scheduler(1);
  size_t cuts = 0;
  for (;; ++cuts) {
    MemoryDisk disk;
    disk.changesLeft = cuts;
    try {
      startOn(disk, trueLedger(), Keeping::Archive, scheduler);
      break;
    } catch (const store::StorageError&) {
      disk.recover(true);
    }
    CHECK(!proof::ChainStates::open(disk, scheduler));
    CHECK(HeadStarted(disk, trueLedger()).state() == State::Provisional);
  }
  CHECK(cuts > 10);

  MemoryDisk disk;
  {
    proof::NewFront front(disk, mainLine().network(), Keeping::Archive, scheduler);
    snapshot::StoreBuilder builder(front.replica(), front.genesis(), scheduler);
    trueLedger().readAll(builder);
  }
  CHECK(disk.files.empty());
}

TEST_CASE("a front is mended from its own blocks when its commits are lost") {
  MemoryDisk disk;
  HeadStarted store(disk, trueLedger());
  store.follow(mainLine());
  store.states.reset();
  disk.files.erase("front-commit-a");
  disk.files.erase("front-commit-b");
  store.reopen();
  REQUIRE(store.shown().isSetBack());

  CHECK(!repair::Mender(store.jobOn(store.shown()), kFarFuture).hasLostSnapshot());
  CHECK(!store.shown().damage());
  CHECK(store.tip() == mainLine().tip().hash);
  CHECK(hasLedgerOf(store, mainLine()));
}

}  // namespace perdix::test
