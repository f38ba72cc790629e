#include "sync/chain_store.hpp"

#include "base/zstd.hpp"
#include "sync/chunk.hpp"
#include "sync/working_state.hpp"

namespace perdix::sync {

std::unique_ptr<ChainStore> ChainStore::open(store::Disk& disk) {
  std::unique_ptr<ChainStore> store(new ChainStore(disk));
  const auto snapshot = store->replica_.committed();
  if (!snapshot) return nullptr;
  const Bytes files = store->archive_.emplace(disk, snapshot->summary.archiveLength()).read(snapshot->summary.network);
  store->genesis_ = parseGenesis(codec::decode<NetworkFiles>(zstd::decompress(files, kMaxChunkSize)));
  return store;
}

std::unique_ptr<ChainStore> ChainStore::create(store::Disk& disk, const NetworkFiles& files, Scheduler& scheduler) {
  Genesis genesis = parseGenesis(files);
  std::unique_ptr<ChainStore> store(new ChainStore(disk));
  store->genesis_ = std::move(genesis);
  const store::Extent network =
      store->archive_.emplace(disk, 0).append(zstd::compress(codec::encode(files), kQuickLevel));
  store->archive_->flush();
  commitGenesis(store->replica_, store->genesis_, network, scheduler);
  return store;
}

}  // namespace perdix::sync
