// A store on a disk in memory, and syncs into it.
#pragma once

#include "support/memory_disk.hpp"
#include "support/test.hpp"
#include "sync/session.hpp"

namespace perdix::test {

/// The year 2100, when no test chain's block is from the future.
constexpr chain::UnixTime kFarFuture = 4'102'444'800'000;

struct TestStore {
  explicit TestStore(const chain::NetworkFiles& network, unsigned threads = 2,
                     sync::Keeping keeping = sync::Keeping::Archive)
      : scheduler(threads), store(sync::ChainStore::create(disk, network, scheduler, keeping)) {}

  /// Offers block streams, and returns the refusal if there is one.
  std::optional<sync::Refusal> sync(std::span<const Bytes> chunks, const sync::Pipeline::Options& options = {},
                                    chain::UnixTime now = kFarFuture) {
    sync::Session session(*store, scheduler, progress, {"test", false, options});
    for (const Bytes& chunk : chunks) {
      if (!session.offerBlocks("a chunk", chunk, now)) break;
    }
    return session.finish();
  }

  void reopen() {
    store.reset();
    store = sync::ChainStore::open(disk, scheduler);
  }

  sync::Summary summary() const { return store->replica().committed()->summary; }

  /// Every live entry of a table.
  std::vector<std::pair<Bytes, Bytes>> entries(const store::Table& table) const {
    std::vector<std::pair<Bytes, Bytes>> all;
    store->replica().committed()->tables.scanPrefix(
        table, {}, [&](const store::Entry& entry) { all.emplace_back(copyOf(entry.key), copyOf(entry.value)); });
    return all;
  }

  MemoryDisk disk;
  Scheduler scheduler;
  sync::Progress progress;
  std::unique_ptr<sync::ChainStore> store;
};

}  // namespace perdix::test
