// Stores that release 0.1.0 wrote (tests/released/0.1.0-eras.tar.zst), opened and synced on by this version.
#include "cbor/reader.hpp"
#include "chainstate/working_state.hpp"
#include "ledger/persistence.hpp"
#include "pipeline/forged.hpp"
#include "proof/proof.hpp"
#include "support/archive.hpp"
#include "support/node_folder.hpp"
#include "support/simulated_disk.hpp"

namespace perdix::test {
namespace {

/// A chain from Byron to Conway. The wallet store stands in Alonzo with a parameter update pending, and the archive
/// store in Conway with a proposal open.
struct ReleasedStores {
  ReleasedStores() {
    readArchive("tests/released/0.1.0-eras.tar.zst",
                [this](const std::string& name, ByteView content) { files[name] = copyOf(content); });
    network = readNetwork([this](const std::string& name) { return files.at("node/" + name); });
    for (const auto& [name, content] : files) {
      if (name.ends_with(".chunk")) append(stream, content);
    }
  }

  void copyTo(MemoryDisk& disk, const std::string& folder) const {
    for (const auto& [name, content] : files) {
      if (name.starts_with(folder + "/")) disk.files[name.substr(folder.size() + 1)] = {content, content};
    }
  }

  /// Adds the next `most` blocks of the chain, or all that are left.
  void syncOn(chainstate::ChainStore& store, size_t most = SIZE_MAX) {
    const ByteView rest = ByteView(stream).subspan(static_cast<size_t>(positionOf(store).chainBytes));
    size_t size = 0;
    for (cbor::Reader in(rest); !in.atEnd() && most-- > 0;) size += in.skip().size();
    pipeline::Round round(store, scheduler, progress, {});
    round.offerBlocks("the source", copyOf(rest.first(size)), kFarFuture);
    REQUIRE(!round.finish());
  }

  static chainstate::Position positionOf(chainstate::ChainStore& store) {
    return store.replica().committed()->summary.position;
  }

  ledger::State ledgerOf(chainstate::ChainStore& store) {
    return ledger::restoreState(chainstate::StoredRecords(store.replica().committed()->tables, scheduler), scheduler);
  }

  /// What the store knows, in today's encoding whichever its records have.
  Bytes meaningOf(chainstate::ChainStore& store) {
    const store::Tables tables = store.replica().committed()->tables;
    const ledger::State state = ledgerOf(store);
    Bytes all;
    const auto add = [&all](const auto&... values) { (codec::write(all, values), ...); };
    add(positionOf(store).tip, state.params, state.previousParams, state.pots, state.updates, state.governance);
    add(chainstate::loadConsensus(tables, scheduler));
    for (const auto& [id, action] : state.governance.proposals) add(id, action);
    for (const auto& [credential, drep] : state.governance.dreps) add(credential, drep);
    const auto addTable = [&](const store::Table& table, const auto& decoded) {
      tables.scanPrefix(table, {}, [&](const store::Entry& entry) { add(entry.key, decoded(entry.value)); });
    };
    addTable(index::kOpenings, codec::decode<ledger::EpochOpening>);
    addTable(index::kTallies, codec::decode<index::EpochTally>);
    addTable(index::kUtxo, std::identity());
    addTable(index::kAccounts, std::identity());
    return all;
  }

  /// Of a store that this version has synced from genesis.
  Bytes meaningAfter(size_t blocks) {
    TestStore fresh(network, 1);
    syncOn(*fresh.store, blocks);
    return meaningOf(*fresh.store);
  }

  std::map<std::string, Bytes> files;
  chain::NetworkFiles network;
  Bytes stream;
  Scheduler scheduler{1};
  pipeline::Progress progress;
};

u64 formatOf(const MemoryDisk& disk, const std::string& file) {
  return readBigEndian(ByteView(disk.files.at(file).current).subspan(14, 2));
}

TEST_CASE("a store of format 1 is read without a write, and syncs on to the state of a new store") {
  ReleasedStores released;
  for (const std::string folder : {"wallet", "archive"}) {
    CAPTURE(folder);
    MemoryDisk disk;
    released.copyTo(disk, folder);
    disk.changesLeft = 0;
    auto store = chainstate::ChainStore::open(disk, released.scheduler);
    REQUIRE(!store->damage());
    CHECK(store->files().genesis == released.network.genesis);
    const ledger::State state = released.ledgerOf(*store);
    CHECK((folder == "wallet" ? state.updates.current.size() : state.governance.proposals.size()) > 0);
    const auto blocks = static_cast<size_t>(released.positionOf(*store).blocks);
    CHECK(bool(released.meaningOf(*store) == released.meaningAfter(blocks)));

    // The migration itself touches only the network's record.
    disk.recover(false);
    store->tidy();
    for (const auto& [name, contents] : disk.files) {
      const bool isNetwork = name.starts_with("network-");
      CHECK_MESSAGE((contents.current != released.files.at(format("{}/{}", folder, name))) == isNetwork, name);
    }
    released.syncOn(*store);
    store.reset();
    for (const char* file : {"network-a", "network-b", "commit-a", "commit-b"}) CHECK(formatOf(disk, file) == 2);
    store = chainstate::ChainStore::open(disk, released.scheduler);
    CHECK(bool(released.meaningOf(*store) == released.meaningAfter(SIZE_MAX)));
  }
}

TEST_CASE("a store of format 1 gains a protocol parameter and a fifth genesis file where it stands") {
  ReleasedStores released;
  MemoryDisk disk;
  released.copyTo(disk, "archive");
  auto store = chainstate::ChainStore::open(disk, released.scheduler);
  const Hash32 identity = store->genesis().identity;
  const u64 blocks = released.positionOf(*store).blocks;
  {
    // Release 0.1.0 did not have this parameter. It starts as Conway's constant, and is set as a hard fork would.
    chainstate::StoredChain next = *store->replica().committed();
    chainstate::WorkingState state(store->replica(), store->genesis(), released.scheduler, &next);
    CHECK(state.ledger.params.maxRefScriptSizePerTx == 204'800);
    state.ledger.params.maxRefScriptSizePerTx = 300'000;
    state.writeSegment();
    next.tables = state.tables;
    store->commit(std::move(next));
  }
  chain::NetworkFiles five = released.network;
  five.genesis["dijkstra"] = R"({"maxRefScriptSizePerTx": 300000})";
  store->reconfigure(five, released.scheduler);
  // A configuration without the file does not take it away.
  store->reconfigure(released.network, released.scheduler);

  store.reset();
  store = chainstate::ChainStore::open(disk, released.scheduler);
  CHECK(released.positionOf(*store).blocks == blocks);
  CHECK(store->genesis().identity == identity);
  CHECK(store->files().genesis == five.genesis);
  released.syncOn(*store);
  CHECK(released.positionOf(*store).chainBytes == released.stream.size());
  CHECK(released.ledgerOf(*store).params.maxRefScriptSizePerTx == 300'000);
}

TEST_CASE("a migration loses nothing, whichever write it is killed at") {
  ReleasedStores released;
  for (const std::string folder : {"wallet", "archive"}) {
    MemoryDisk image;
    released.copyTo(image, folder);
    const u64 blocks = released.positionOf(*chainstate::ChainStore::open(image, released.scheduler)).blocks;
    const Bytes before = released.meaningAfter(static_cast<size_t>(blocks));
    const Bytes after = released.meaningAfter(static_cast<size_t>(blocks + 1));

    // Each seed loses other sectors of what was not flushed.
    constexpr u32 kOutcomes = 4;
    size_t change = 0;
    for (bool wasKilled = true; wasKilled; ++change) {
      for (u32 outcome = 0; outcome < kOutcomes; ++outcome) {
        CAPTURE(folder);
        CAPTURE(change);
        SimulatedDisk disk(image, (static_cast<u32>(change) * kOutcomes + outcome) * SimulatedDisk::kFaults);
        disk.cutPowerAt(change);
        try {
          released.syncOn(*chainstate::ChainStore::open(disk, released.scheduler), 1);
        } catch (const store::StorageError& error) {
          CHECK(error.trouble() == store::Trouble::Full);
        }
        disk.restart();
        wasKilled = disk.hasStruck();
        if (!wasKilled) break;

        const auto store = chainstate::ChainStore::open(disk, released.scheduler);
        REQUIRE(store);
        CHECK(!store->damage());
        CHECK(store->files().genesis == released.network.genesis);
        if (released.positionOf(*store).blocks == blocks) {
          CHECK(bool(released.meaningOf(*store) == before));
          released.syncOn(*store, 1);
        }
        CHECK(bool(released.meaningOf(*store) == after));
      }
    }
    // The two records take four changes each.
    CHECK(change > 8);
  }
}

TEST_CASE("a raise that 0.1.0 left unfinished goes on, and finds the ledger that 0.1.0 stored to be right") {
  ReleasedStores released;
  MemoryDisk disk;
  released.copyTo(disk, "archive");
  // The wallet store has the same chain up to an earlier block, in files of the form that a raise had.
  MemoryDisk earlier;
  released.copyTo(earlier, "wallet");
  for (const auto& [name, contents] : earlier.files) {
    if (name.starts_with("commit-") || name.starts_with("segment-")) disk.files[proof::kRaisePrefix + name] = contents;
  }
  const auto store = chainstate::ChainStore::open(disk, released.scheduler);
  chainstate::StoredChain unraised = *store->replica().committed();
  unraised.summary.consensusThrough = unraised.summary.position.tip->slot;
  store->commit(unraised);

  std::optional<Slot> resumedAt;
  released.progress.onChange = [&](const auto& stages) {
    if (stages && !resumedAt) resumedAt = (*stages)[pipeline::Progress::Applied].slot;
  };
  CHECK(!proof::Proof(released.scheduler, released.progress).raise(*store));
  CHECK(resumedAt.value() == 349);
  CHECK(!store->replica().committed()->summary.consensusThrough);
  CHECK(bool(store->replica().committed()->tables.segments == unraised.tables.segments));
  CHECK(!disk.files.contains("raise-commit-a"));
}

TEST_CASE("a store of a later format is refused, and left as it is") {
  ReleasedStores released;
  for (const char* file : {"network-a", "network-b", "commit-a", "commit-b"}) {
    MemoryDisk disk;
    released.copyTo(disk, "archive");
    const std::span<u8> record = disk.files.at(file).current;
    const auto size = static_cast<size_t>(14 + readBigEndian(record.subspan(16, 4)));
    record[15] = store::kFormatVersion + 1;
    writeBigEndian(record.subspan(6, 8), checksum(record.subspan(14, size)));
    disk.changesLeft = 0;
    CHECK_THROWS_WITH(chainstate::ChainStore::open(disk, released.scheduler), doctest::Contains("update the app"));
  }
}

}  // namespace
}  // namespace perdix::test
