// A validated chain's state on disk: its database, and the last commit, which is all that queries ever see.
#pragma once

#include "index/utxo_changes.hpp"
#include "store/database.hpp"
#include "sync/summary.hpp"

namespace perdix::sync {

struct Snapshot {
  store::Tables tables;
  Summary summary;
};

class Replica {
 public:
  Replica(store::Disk& disk, index::Indexing indexing, std::string filePrefix = "")
      : database_(disk, index::kSchema, std::move(filePrefix)), indexing_(indexing) {
    if (std::optional<store::Commit> commit = database_.load()) {
      committed_ =
          std::make_shared<Snapshot>(Snapshot{std::move(commit->tables), codec::decode<Summary>(commit->summary)});
    }
  }

  store::Database& database() { return database_; }
  index::Indexing indexing() const { return indexing_; }

  /// Null before the first commit. Any thread may ask.
  std::shared_ptr<const Snapshot> committed() const {
    const std::lock_guard lock(mutex_);
    return committed_;
  }

  void commit(Snapshot snapshot) {
    database_.commit({snapshot.tables, codec::encode(snapshot.summary)});
    publish(std::make_shared<Snapshot>(std::move(snapshot)));
    database_.collectGarbage();
  }

  void destroy() {
    publish(nullptr);
    database_.destroy();
  }

 private:
  void publish(std::shared_ptr<const Snapshot> snapshot) {
    const std::lock_guard lock(mutex_);
    committed_.swap(snapshot);
  }

  store::Database database_;
  index::Indexing indexing_;
  mutable std::mutex mutex_;
  std::shared_ptr<const Snapshot> committed_;
};

}  // namespace perdix::sync
