#include "index/utxo_cache.hpp"

#include <random>

#include "index/utxo_changes.hpp"
#include "store/database.hpp"
#include "support/memory_disk.hpp"
#include "support/test.hpp"

namespace perdix::index {
namespace {

struct CacheFixture {
  using Outputs = std::map<Bytes, Bytes>;
  test::MemoryDisk disk;
  Scheduler scheduler{1};
  store::Database database{disk, kSchema};
  store::Tables tables;
  UtxoCachePart cache;

  /// Four outputs share each transaction, and sixteen share their first four bytes.
  static Bytes keyFor(unsigned number) {
    const TxId id{{0, 0, 0, static_cast<u8>(number / 16), static_cast<u8>(number / 4 % 4)}};
    return copyOf(keyOf(OutRef{id, static_cast<u16>(number % 4)}));
  }
  /// Returns how many entries it wrote.
  size_t write(size_t keptBytes) {
    store::Batch batch;
    size_t entries = 0;
    cache.forEachUnwritten([&](const UtxoCachePart::Change& change) {
      changeUtxoTable(batch, change.key, change.output, change.added);
      ++entries;
    });
    cache.markWritten(keptBytes);
    tables = database.extend(tables, {&batch, 1}, scheduler);
    return entries;
  }
  Outputs foundIn(const store::Tables& beneath, unsigned count) const {
    std::vector<Bytes> keys(count);
    for (unsigned i = 0; i < count; ++i) keys[i] = keyFor(i);
    Outputs found;
    cache.findEach(std::vector<ByteView>(keys.begin(), keys.end()), beneath,
                   [&](size_t i, ByteView output) { found[keys[i]] = copyOf(output); });
    return found;
  }
};

}  // namespace

TEST_CASE_FIXTURE(CacheFixture, "the cache and the tables together agree with a map, whatever the cache forgets") {
  constexpr unsigned kKeys = 600;
  std::mt19937 random(1);
  Outputs model;
  for (int window = 0; window < 60; ++window) {
    std::map<Bytes, std::pair<Bytes, bool>> touched;
    for (int i = 0; i < 80; ++i) {
      const unsigned number = random() % kKeys;
      touched[keyFor(number)] = {Bytes(1 + number % 90, static_cast<u8>(number)), !model.contains(keyFor(number))};
    }
    std::vector<UtxoCachePart::Change> changes;
    for (const auto& [key, change] : touched) {
      changes.push_back({key, change.first, change.second});
      if (model.erase(key) == 0) model[key] = change.first;
    }
    cache.apply(changes);
    REQUIRE(bool(foundIn(tables, kKeys) == model));
    if (window % 4 != 3) continue;

    write(random() % 4 * 15'000);
    CHECK(cache.unwrittenBytes() == 0);
    Outputs stored;
    tables.scanPrefix(kUtxo, {}, [&](const store::Entry& entry) { stored[copyOf(entry.key)] = copyOf(entry.value); });
    REQUIRE(bool(stored == model));
  }
}

TEST_CASE_FIXTURE(CacheFixture, "an output that dies young is never written, and the oldest are forgotten first") {
  const Bytes output(1000, 1);
  const auto change = [&](unsigned number, bool added) {
    const Bytes key = keyFor(number);
    cache.apply(std::array{UtxoCachePart::Change{key, output, added}});
  };
  change(0, true);
  change(1, true);
  change(1, false);
  CHECK(write(2500) == 1);
  for (const unsigned number : {3, 2}) {
    change(number, true);
    CHECK(write(2500) == 1);
  }
  CHECK(bool(foundIn({}, 4) == Outputs{{keyFor(2), output}, {keyFor(3), output}}));
  CHECK(foundIn(tables, 4).size() == 3);
}

}  // namespace perdix::index
