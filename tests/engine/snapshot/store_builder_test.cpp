// A store that is made from a snapshot goes on as one that has replayed the chain.
#include "snapshot/comparison.hpp"
#include "snapshot/ledgers.hpp"
#include "snapshot/pipelined_sink.hpp"
#include "support/node_folder.hpp"

namespace perdix::test {
namespace {

void checkSameLedger(TestStore& made, TestStore& replayed) {
  const snapshot::StoredLedger actual = ledgerOf(replayed);
  snapshot::Comparison comparison(actual);
  ledgerOf(made).readAll(comparison);
  for (const auto& [part, count, first] : comparison.differences())
    FAIL(toText(part), " ", first[0].key, ": ", first[0].claimed.value_or("-"), ", ", first[0].actual.value_or("-"));
  CHECK(digestOf(ledgerOf(made)) == digestOf(actual));
  CHECK(made.summary().position.utxos == replayed.summary().position.utxos);
  CHECK(made.summary().position.utxoLovelace == replayed.summary().position.utxoLovelace);
  CHECK(made.entries(index::kHoldings) == replayed.entries(index::kHoldings));
  CHECK(made.entries(index::kTokenHolders) == replayed.entries(index::kTokenHolders));
}

/// Takes a snapshot at each stop, and syncs a store made from it to the next stop. The first goes on to the end.
void checkHeadStarts(const chain::NetworkFiles& network, std::span<const Bytes> chunks,
                     const std::vector<Slot>& stops) {
  TestStore replayed(network);
  std::vector<std::unique_ptr<TestStore>> made;
  for (const Slot stop : stops) {
    CAPTURE(stop);
    REQUIRE(!replayed.sync(chunks, {.toSlot = stop}));
    if (!made.empty()) {
      REQUIRE(!made.back()->sync(chunks, {.toSlot = stop}));
      checkSameLedger(*made.back(), replayed);
    }
    made.resize(std::min<size_t>(made.size(), 1));
    startFromFile(*made.emplace_back(std::make_unique<TestStore>(network)), fileOf(ledgerOf(replayed)));
    checkSameLedger(*made.back(), replayed);
  }
  REQUIRE(!replayed.sync(chunks));
  REQUIRE(replayed.summary().position.tip.value().slot > stops.back());
  for (const auto& store : made) {
    REQUIRE(!store->sync(chunks));
    checkSameLedger(*store, replayed);
  }
}

}  // namespace

TEST_CASE("a store made from a snapshot of any era syncs on to the ledger of a sync from genesis") {
  Scheduler scheduler(2);
  forge::Forger forger({.securityParam = 4, .activeSlotCoefficient = {3, 4}, .txsPerBlock = 1, .fromByron = true},
                       scheduler);
  Bytes stream;
  while (const auto block = forger.next(forger.firstSlot(Epoch{14}))) append(stream, block->item);
  REQUIRE(forger.state().ledger.protocol() == chain::kLatestProtocol);
  // In each epoch, before the rewards are worked out and after.
  std::vector<Slot> stops;
  for (Epoch epoch; epoch < 13; ++epoch) {
    stops.push_back(forger.firstSlot(epoch) + 12);
    stops.push_back(forger.firstSlot(epoch + 1) - 8);
  }
  checkHeadStarts(forger.network().files, {&stream, 1}, stops);
}

TEST_CASE("a store made from a snapshot syncs on through scripts, tokens and unusual encodings") {
  NEEDS_SHARED_DATA();
  const NodeFolder sound = refusalFolder("sound");
  checkHeadStarts(sound.network, sound.chunks, {Slot{250}, Slot{499}, Slot{750}, Slot{1290}});
}

TEST_CASE("a store made from a snapshot of the real preview chain syncs on through the Vasil fork") {
  NEEDS_SHARED_DATA();
  // Its epochs have 20 files each.
  constexpr size_t kFiles = 85;
  std::vector<Bytes> chunks;
  for (const std::string& name : sharedFolder("chains/preview/immutable")) {
    if (name.ends_with(".chunk") && chunks.size() < kFiles)
      chunks.push_back(sharedFile("chains/preview/immutable/" + name));
  }
  checkHeadStarts(sharedNetwork("preview"), chunks, {Slot{220'000}});
}

TEST_CASE("a builder writes each output once, and keeps the index whole however small its shares are") {
  TestStore store(conwayLine().network());
  const u64 outputs = conwayStore().summary().position.utxos;
  REQUIRE(outputs > 20);
  {
    snapshot::StoreBuilder builder(store.store->replica(), store.store->genesis(), store.scheduler, 3);
    snapshot::PipelinedSink pipelined({&builder}, store.scheduler);
    conwayLedger().readAll(pipelined);
    const auto& segments = builder.chain().tables.segments;
    CHECK(segments.size() == (outputs + 2) / 3 + 2);
    CHECK(std::ranges::count_if(segments, [](const auto& segment) { return segment->sizeOf(index::kUtxo) > 0; }) == 1);
    store.store->replica().commit(builder.chain());
  }
  checkSameLedger(store, conwayStore());
}

TEST_CASE("a pipelined sink gives no sink a row that an earlier one has refused") {
  struct Refusing final : snapshot::LedgerSink {
    void take(Part part, ByteView, ByteView) override {
      if (part == Part::Pools) throw FormatError("no pools");
    }
  } refusing;
  snapshot::RowsInMemory rows;
  Scheduler scheduler(1);
  snapshot::PipelinedSink pipelined({&refusing, &rows}, scheduler);
  CHECK(failureOf([&] { conwayLedger().readAll(pipelined); }) == "no pools");
  CHECK(!rows.rowsOf(Part::Nonces).empty());
  CHECK(rows.rowsOf(Part::Pools).empty());
}

TEST_CASE("a store is the same whichever part of the ledger comes first") {
  TestStore store(conwayLine().network());
  startFrom(store, [](snapshot::LedgerSink& sink) {
    for (size_t step = 0; step < snapshot::kParts; ++step) {
      // From the stake on, and then round to the tip and the rest.
      conwayLedger().read(static_cast<Part>((indexOf(Part::Stake) + step) % snapshot::kParts), 0, sink);
    }
    sink.finish();
  });
  checkSameLedger(store, conwayStore());
}

}  // namespace perdix::test
