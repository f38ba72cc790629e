// Sorted tables on disk, changed by adding segments and made durable by one small commit record.
//
// Segments of like size are merged, four at a time, so adding costs what is added (times a logarithm) and a look-up
// meets a few dozen segments at most. A segment that no commit names is garbage, which is all that a crash can leave.
// Segments never change, so an older state is kept by naming its segments too.
//
// One thread at a time may open, extend and commit. Any thread may read.
#pragma once

#include <map>
#include <set>

#include "base/scheduler.hpp"
#include "store/batch.hpp"
#include "store/tables.hpp"
#include "store/twin_file.hpp"

namespace perdix::store {

/// Tables by name, which take no memory. They last only while they are open or a commit names them.
using SavedTables = std::vector<SegmentInfo>;
SavedTables saved(const Tables& tables);

struct SavedState {
  SavedTables tables;
  /// Whatever the owner wants kept with them.
  Bytes summary;

  static auto fields(auto& state) { return std::tie(state.tables, state.summary); }
};

struct Commit {
  Tables tables;
  Bytes summary;
  /// Earlier states, whose files are kept.
  std::vector<SavedState> older;
};

class Database {
 public:
  /// Every file's name starts with `prefix`. Every `Tables` made by this database must go before it does.
  Database(Disk& disk, Schema schema, const std::string& prefix = "");

  // Call one of these two once, first. They change nothing on disk. If they report damage, the database can still be
  // committed to or destroyed.

  /// The last commit, if there has been one.
  std::optional<Commit> load();
  /// Its older states and then its own, none of them opened.
  std::vector<SavedState> loadSaved();

  Tables open(const SavedTables& tables);

  /// Makes a partition's entries when that partition is written, so that they never all exist at once.
  using MoreEntries = std::function<void(size_t partition, Batch&)>;
  /// `base` with the batches' entries on top, merged as due. Nothing is durable until it is committed.
  Tables extend(Tables base, std::span<const Batch> batches, Scheduler& scheduler, const MoreEntries& more = {});

  /// For a caller whose entries are sorted already, and which stacks the segment itself. Until `endSegment`, its file
  /// counts as garbage.
  std::unique_ptr<SegmentWriter> beginSegment();
  std::shared_ptr<const Segment> endSegment(SegmentWriter& writer) { return adopt(writer.finish()); }

  /// Does ahead of time the part of `commit` that waits for the segments to reach the disk.
  void flush(const Tables& tables);
  /// Makes this the state that `load` finds.
  void commit(const Commit& commit);
  /// Reads both copies of the commit record again, and says whether they are sound and alike.
  bool recordIsWhole();

  /// Deletes the segments that nothing refers to any more, but for a few small files that will be written again.
  void collectGarbage();

  /// Deletes all of the database's files. No `Tables` of it may be left.
  void destroy();

 private:
  std::shared_ptr<const Segment> write(Scheduler& scheduler,
                                       const std::function<void(size_t partition, SegmentWriter&)>& fill);
  /// Null if it is not open.
  std::shared_ptr<const Segment> opened(u64 id);
  /// Null unless it is in `idle_`.
  std::unique_ptr<File> takeIdle(u64 id);
  std::shared_ptr<const Segment> adopt(std::unique_ptr<Segment> segment);

  Disk& disk_;
  Schema schema_;
  std::string prefix_;
  TwinFile record_;
  u64 nextId_ = 0;
  /// The segments that have a file, and those that a commit on disk may name.
  std::set<u64> files_;
  std::set<u64> durable_;
  /// Those that have been flushed since the last commit.
  std::set<u64> flushed_;

  /// The last reader of a segment closes it, on any thread.
  std::mutex openMutex_;
  std::condition_variable closed_;
  std::map<u64, std::weak_ptr<const Segment>> open_;
  /// The files of small segments that nobody reads, still open. A browser takes milliseconds to make a file and as
  /// many to delete one, which is much of a commit at the tip, so those that are garbage are used again.
  std::map<u64, std::unique_ptr<File>> idle_;
};

}  // namespace perdix::store
