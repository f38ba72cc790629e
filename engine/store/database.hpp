// Sorted tables on disk, changed by adding segments and made durable by one small commit record.
//
// Segments are merged in tiers, four at a time, so adding costs what is added (times a logarithm) and a look-up meets
// a few dozen segments at most. A segment that no commit names is garbage, which is all that a crash can leave.
// The commit record is written to two files in turn, so that one is always whole.
//
// One thread at a time may extend and commit. Any thread may read.
#pragma once

#include "base/scheduler.hpp"
#include "store/batch.hpp"
#include "store/tables.hpp"

namespace perdix::store {

/// Covers everything in a store: these files, the tables' entries and the ledger's records.
constexpr u32 kFormatVersion = 1;

struct Commit {
  Tables tables;
  /// Whatever the owner wants kept with them.
  Bytes summary;
};

class Database {
 public:
  /// Every file's name starts with `prefix`. Every `Tables` made by this database must go before it does.
  Database(Disk& disk, Schema schema, std::string prefix = "");

  /// The last commit, if there has been one. Changes nothing on disk. Call it once, first.
  std::optional<Commit> load();

  /// `base` with the batches' entries on top, merged as due. Nothing is durable until it is committed.
  Tables extend(Tables base, std::span<const Batch> batches, Scheduler& scheduler);

  /// Makes this the state that `load` finds.
  void commit(const Commit& commit);

  /// Deletes the segments that nothing refers to any more.
  void collectGarbage();

  /// Deletes all of the database's files. No `Tables` of it may be left.
  void destroy();

 private:
  std::shared_ptr<const Segment> write(u32 tier, Scheduler& scheduler,
                                       const std::function<void(size_t partition, SegmentWriter&)>& fill);
  std::shared_ptr<const Segment> adopt(std::unique_ptr<Segment> segment);

  Disk& disk_;
  Schema schema_;
  std::string prefix_;
  std::array<std::unique_ptr<File>, 2> commitFiles_;
  /// Written first, so that the only good copy is never the one at risk.
  size_t olderCopy_ = 0;
  u64 sequence_ = 0;
  u64 nextId_ = 0;
  std::vector<u64> durableIds_;

  std::mutex garbageMutex_;
  /// Files that are closed, and garbage unless they are in `durableIds_`.
  std::vector<u64> closedIds_;
};

}  // namespace perdix::store
