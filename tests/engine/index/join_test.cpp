#include "index/join.hpp"

#include <deque>

#include "index/utxo_changes.hpp"
#include "store/database.hpp"
#include "support/memory_disk.hpp"
#include "support/test.hpp"

namespace perdix::index {
namespace {

using Why = Join::BadInput::Why;

OutRef outputOf(u8 tx, u16 index = 0) { return {TxId{{tx}}, index}; }

/// A UTxO set that holds output 0 of transaction 1, worth 10.
struct Fixture {
  test::MemoryDisk disk;
  Scheduler scheduler{2};
  store::Database database{disk, kSchema};
  store::Tables tables;
  UtxoCache cache;
  std::deque<Bytes> encodings;
  std::deque<Tx> txs;

  Fixture() {
    UtxoChanges changes(Indexing::LedgerOnly);
    changes.add(outputOf(1), output(Lovelace{10}));
    tables = database.extend({}, {&changes.batch, 1}, scheduler);
  }
  Output output(Lovelace lovelace) {
    return decodeStoredOutput(encodings.emplace_back(encodeOutput(Bytes(29, 0x60), lovelace)));
  }
  /// It makes one output, worth ten times its number.
  Tx& add(u8 number, std::vector<OutRef> inputs) {
    return txs.emplace_back(
        Tx{.id = outputOf(number).tx, .inputs = std::move(inputs), .outputs = {output(Lovelace{10 * number})}});
  }
  Join join() {
    std::vector<const Tx*> pointers;
    pointers.reserve(txs.size());
    for (const Tx& tx : txs) pointers.push_back(&tx);
    return {pointers, cache, tables, scheduler};
  }
  /// Joins them as if none had been joined before.
  std::optional<Join::BadInput> badInput() {
    cache = {};
    return join().badInput();
  }
  void checkBad(size_t tx, Why why) {
    const auto bad = badInput();
    REQUIRE(bad);
    CHECK(bad->tx == tx);
    CHECK(bad->why == why);
  }
};

}  // namespace

TEST_CASE_FIXTURE(Fixture, "inputs meet stored outputs and those of the same window, and only the net change is kept") {
  add(200, {outputOf(1)}).referenceInputs = {outputOf(1)};
  add(3, {outputOf(200)});
  Join joined = join();
  CHECK(!joined.badInput());
  CHECK(joined.resolved(0).inputs[0].lovelace == 10);
  CHECK(joined.resolved(0).references[0].lovelace == 10);
  CHECK(joined.resolved(1).inputs[0].lovelace == 2000);

  UtxoChanges changes(Indexing::LedgerOnly);
  for (const UtxoCachePart& part : cache) {
    part.forEachUnwritten([&changes](const UtxoCachePart::Change& change) {
      const Output made = decodeStoredOutput(change.output);
      change.added ? changes.add(outRefOf(change.key), made) : changes.remove(outRefOf(change.key), made);
    });
  }
  CHECK(changes.lovelace == 30 - 10);
  std::vector<OutRef> live;
  database.extend(tables, {&changes.batch, 1}, scheduler).scanPrefix(kUtxo, {}, [&](const store::Entry& e) {
    live.push_back(outRefOf(e.key));
  });
  CHECK(bool(live == std::vector{outputOf(3)}));
}

TEST_CASE_FIXTURE(Fixture, "the first bad input is named, with the reason") {
  SUBCASE("never made") {
    add(2, {outputOf(1)});
    add(3, {outputOf(250)});
    add(4, {outputOf(1, 1)});
    checkBad(1, Why::Absent);
  }
  SUBCASE("made later") {
    add(2, {outputOf(3)});
    add(3, {outputOf(1)});
    checkBad(0, Why::NotYetMade);
  }
  SUBCASE("referred to after it was spent") {
    add(2, {outputOf(1)});
    add(3, {outputOf(2)}).referenceInputs = {outputOf(1)};
    checkBad(1, Why::Spent);
  }
  SUBCASE("collateral must exist even if it is not taken") {
    add(2, {outputOf(1)}).collateral = {outputOf(9)};
    checkBad(0, Why::Absent);
  }
}

TEST_CASE_FIXTURE(Fixture,
                  "a failed script spends only its collateral, and makes only the return, numbered after the outputs") {
  add(2, {outputOf(1)}).outputs.push_back(output(Lovelace{5}));
  Tx& failed = add(3, {outputOf(2, 0)});
  failed.valid = false;
  failed.collateral = {outputOf(2, 1)};
  failed.collateralReturn = output(Lovelace{4});
  add(4, {outputOf(2, 0), outputOf(3, 1)});
  CHECK(!join().badInput());
  SUBCASE("its collateral is gone") {
    add(5, {outputOf(2, 1)});
    checkBad(3, Why::Spent);
  }
  SUBCASE("its outputs never were") {
    add(5, {outputOf(3, 0)});
    checkBad(3, Why::Absent);
  }
}

}  // namespace perdix::index
