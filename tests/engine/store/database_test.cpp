#include "store/database.hpp"

#include <random>

#include "support/memory_disk.hpp"
#include "support/test.hpp"

namespace perdix::store {
namespace {

constexpr Table kFiltered{0, 4, 64, true};
constexpr Table kPlain{1, 2, 64};
constexpr std::array kTwoTables = {kFiltered, kPlain};

using Model = std::map<Bytes, Bytes>;

Model contentsOf(const Tables& tables, const Table& table) {
  Model contents;
  tables.scanPrefix(table, {}, [&](const Entry& entry) { contents[copyOf(entry.key)] = copyOf(entry.value); });
  return contents;
}

/// Half of all keys share their first two bytes, as a busy address's do.
Bytes randomKey(std::mt19937& random) {
  const auto byte = [&](unsigned range) { return static_cast<u8>(random() % range); };
  return random() % 2 == 0 ? Bytes{7, 7, byte(2), byte(256)} : Bytes{byte(256), 0, 0, byte(2)};
}

Tables withEntry(Database& database, const Tables& base, u8 value, Scheduler& scheduler) {
  Batch batch;
  batch.replace(kPlain, Bytes{1, 2}, Bytes{value});
  return database.extend(base, {&batch, 1}, scheduler);
}

}  // namespace

TEST_CASE("tables agree with a map through inserts, replacements, deletions and merges") {
  test::MemoryDisk disk;
  Scheduler scheduler(3);
  std::mt19937 random(1);
  Model model;
  {
    std::optional<Database> database(std::in_place, disk, kTwoTables);
    CHECK(!database->load());
    Tables tables;
    for (int round = 0; round < 37; ++round) {
      std::vector<Batch> batches(2);
      Model touched;
      for (int i = 0; i < 100; ++i) {
        const Bytes key = randomKey(random);
        const Bytes value(random() % 90, static_cast<u8>(round));
        if (!touched.emplace(key, value).second) continue;
        Batch& batch = batches[i % 2];
        if (model.contains(key) && random() % 3 != 0) {
          batch.erase(kFiltered, key);
          model.erase(key);
          continue;
        }
        model.contains(key) ? batch.replace(kFiltered, key, value) : batch.insert(kFiltered, key, value);
        model[key] = value;
      }
      tables = database->extend(tables, batches, scheduler);
      database->commit({tables, Bytes{static_cast<u8>(round)}});
      database->collectGarbage();
      // Segments just written are read from memory, and those loaded from the disk.
      if (round % 3 == 0) {
        tables = {};
        tables = database.emplace(disk, kTwoTables).load().value().tables;
      }

      std::vector<ByteView> keys;
      for (int i = 0; i < 50; ++i) touched[randomKey(random)];
      for (const auto& [key, value] : touched) keys.emplace_back(key);
      const auto found = tables.findAll(kFiltered, keys);
      for (size_t i = 0; i < keys.size(); ++i) {
        const auto expected = model.find(copyOf(keys[i]));
        REQUIRE(bool(found[i] == (expected == model.end() ? std::nullopt : std::optional(expected->second))));
      }

      Model scanned;
      tables.scanEach(kFiltered, keys, [&](size_t i, const Entry& entry) {
        if (!equal(entry.key, keys[i])) return false;
        return scanned.emplace(copyOf(entry.key), copyOf(entry.value)).second;
      });
      Model wanted = model;
      std::erase_if(wanted, [&](const auto& entry) { return !touched.contains(entry.first); });
      REQUIRE(bool(scanned == wanted));
    }
    CHECK(tables.segments.size() <= 6);
    // Besides the commit record's two, only the files of one merge wait to be used again.
    CHECK(disk.files.size() <= tables.segments.size() + 2 + 4);
  }
  Database database(disk, kTwoTables);
  const std::optional<Commit> commit = database.load();
  REQUIRE(commit);
  CHECK(commit->summary == Bytes{36});
  CHECK(bool(contentsOf(commit->tables, kFiltered) == model));
  CHECK(contentsOf(commit->tables, kPlain).empty());
}

TEST_CASE("a segment too large for one write is read back whole, and by pages that lie far apart") {
  test::MemoryDisk disk;
  Scheduler scheduler(3);
  Database database(disk, kTwoTables);
  Model model;
  Batch batch;
  for (unsigned i = 0; i < 4096; ++i) {
    const Bytes key{static_cast<u8>(i / 16), 0, 0, static_cast<u8>(i % 16)};
    batch.insert(kFiltered, key, model[key] = Bytes(2000 + i % 2000, static_cast<u8>(i)));
  }
  const Tables tables = database.extend({}, {&batch, 1}, scheduler);
  REQUIRE(!tables.segments.front()->contents());
  CHECK(bool(contentsOf(tables, kFiltered) == model));
  for (const size_t step : {2, 7}) {
    std::vector<ByteView> keys;
    std::vector<std::optional<Bytes>> expected;
    size_t number = 0;
    for (const auto& [key, value] : model) {
      if (number++ % step != 0) continue;
      keys.emplace_back(key);
      expected.emplace_back(value);
    }
    CHECK(bool(tables.findAll(kFiltered, keys) == expected));
  }
}

TEST_CASE("a reader keeps its segments while later commits merge them away") {
  test::MemoryDisk disk;
  Scheduler scheduler(1);
  Database database(disk, kTwoTables);
  const Tables first = withEntry(database, {}, 0, scheduler);
  Tables tables = first;
  for (u8 value = 1; value < 4; ++value) tables = withEntry(database, tables, value, scheduler);
  database.commit({tables});
  database.collectGarbage();
  CHECK(first.find(kPlain, Bytes{1, 2}) == Bytes{0});
  CHECK(tables.find(kPlain, Bytes{1, 2}) == Bytes{3});
}

TEST_CASE("small segments are merged among themselves, and leave a large one alone") {
  test::MemoryDisk disk;
  Scheduler scheduler(1);
  Database database(disk, kTwoTables);
  Batch batch;
  batch.insert(kPlain, Bytes{9, 9}, Bytes(1 << 20));
  Tables tables = database.extend({}, {&batch, 1}, scheduler);
  const auto large = tables.segments.front();
  for (u8 value = 0; value < 40; ++value) {
    tables = withEntry(database, tables, value, scheduler);
    REQUIRE(tables.segments.size() <= 4);
  }
  CHECK(bool(tables.segments.front() == large));
}

TEST_CASE("an older state that a commit names outlives merges and reopening") {
  test::MemoryDisk disk;
  Scheduler scheduler(1);
  {
    Database database(disk, kTwoTables);
    Tables tables = withEntry(database, {}, 0, scheduler);
    database.commit({tables});
    const SavedState older{saved(tables), Bytes{7}};
    for (u8 value = 1; value < 9; ++value) tables = withEntry(database, tables, value, scheduler);
    database.commit({tables, {}, {older}});
    database.collectGarbage();
  }
  Database database(disk, kTwoTables);
  const Commit commit = database.load().value();
  CHECK(commit.tables.find(kPlain, Bytes{1, 2}) == Bytes{8});
  CHECK(commit.older.at(0).summary == Bytes{7});
  CHECK(database.open(commit.older.at(0).tables).find(kPlain, Bytes{1, 2}) == Bytes{0});
}

TEST_CASE("a commit cut short at any step leaves the old state or the new") {
  Scheduler scheduler(1);
  for (size_t steps = 0; steps < 12; ++steps) {
    test::MemoryDisk disk;
    bool committed = false;
    {
      Database database(disk, kTwoTables);
      const Tables old = withEntry(database, {}, 1, scheduler);
      database.commit({old, Bytes{1}});
      disk.changesLeft = steps / 2;
      try {
        database.commit({withEntry(database, old, 2, scheduler), Bytes{2}});
        committed = true;
      } catch (const Error&) {
        disk.recover(steps % 2 == 0);
      }
    }
    Database database(disk, kTwoTables);
    const std::optional<Commit> commit = database.load();
    REQUIRE(commit);
    CHECK(commit->tables.find(kPlain, Bytes{1, 2}) == commit->summary);
    CHECK((!committed || commit->summary == Bytes{2}));
  }
}

TEST_CASE("damage is reported, never served, and a newer format asks for a newer app") {
  test::MemoryDisk disk;
  Scheduler scheduler(1);
  {
    Database database(disk, kTwoTables);
    database.commit({withEntry(database, {}, 1, scheduler)});
  }
  const auto read = [&] {
    Database database(disk, kTwoTables);
    return database.load().value().tables.find(kPlain, Bytes{1, 2});
  };
  SUBCASE("a page") {
    disk.files.at("segment-0").current[4] ^= 1;
    CHECK_THROWS_WITH(read(), doctest::Contains("segment-0 fails its checksum"));
  }
  SUBCASE("one copy of the commit, and then both") {
    disk.files.at("commit-a").current.back() ^= 1;
    CHECK(read() == Bytes{1});
    disk.files.at("commit-b").current.back() ^= 1;
    CHECK_THROWS_WITH(read(), doctest::Contains("neither commit-a nor commit-b"));
  }
  SUBCASE("the version") {
    Bytes& record = disk.files.at("commit-a").current;
    record[15] = kFormatVersion + 1;
    CHECK(read() == Bytes{1});
    writeBigEndian(std::span(record).subspan(6, 8), checksum(ByteView(record).subspan(14)));
    CHECK_THROWS_WITH(read(), doctest::Contains("update the app"));
  }
}

}  // namespace perdix::store
