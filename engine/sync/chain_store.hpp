// Everything that is kept of one network: its genesis, the compressed chain, and the state and indices.
#pragma once

#include "store/archive.hpp"
#include "sync/replica.hpp"

namespace perdix::sync {

class ChainStore {
 public:
  /// Null if the disk holds no store.
  static std::unique_ptr<ChainStore> open(store::Disk& disk);
  /// Makes a store at genesis, on a disk that holds none.
  static std::unique_ptr<ChainStore> create(store::Disk& disk, const NetworkFiles& files, Scheduler& scheduler);

  store::Disk& disk() { return disk_; }
  const Genesis& genesis() const { return genesis_; }
  store::Archive& archive() { return *archive_; }
  Replica& replica() { return replica_; }

 private:
  explicit ChainStore(store::Disk& disk) : disk_(disk), replica_(disk, index::Indexing::Everything) {}

  store::Disk& disk_;
  Replica replica_;
  std::optional<store::Archive> archive_;
  Genesis genesis_;
};

}  // namespace perdix::sync
