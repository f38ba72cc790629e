// A segment: one file, written once, with a run for every table. Its pages come first, then the runs' directories.
#pragma once

#include <mutex>

#include "store/buffer.hpp"
#include "store/run.hpp"

namespace perdix::store {

/// How a commit names a segment.
struct SegmentInfo {
  static constexpr const char* kFilePrefix = "segment-";
  u64 id = 0;
  Extent directory;

  u64 size() const { return directory.end(); }
  std::string fileName() const { return format("{}{}", kFilePrefix, id); }
  static auto fields(auto& info) { return std::tie(info.id, info.directory); }
  bool operator==(const SegmentInfo&) const = default;
};

class Segment {
 public:
  /// `contents` are the whole file, or empty.
  Segment(const SegmentInfo& info, std::unique_ptr<File> file, std::vector<Run> runs, Bytes contents);
  /// Reads the directory.
  Segment(const SegmentInfo& info, std::unique_ptr<File> file);

  const SegmentInfo& info() const { return info_; }
  /// Empty for a table that was added to the schema after the segment was written.
  const Run& run(const Table& table) const;
  File& file() const { return *file_; }
  /// For one that is about to be destroyed.
  std::unique_ptr<File> takeFile() { return std::move(file_); }
  /// A small segment stays in memory once written, since the next joins and a merge are about to read it. Null for
  /// any other, and once it has been merged.
  std::shared_ptr<const Bytes> contents() const;
  void forgetContents() const;
  /// The size of a table's pages.
  u64 sizeOf(const Table& table) const { return table.id < sizes_.size() ? sizes_[table.id] : 0; }

  /// Reads the whole file from the disk, and throws if any of it is damaged.
  void check() const;

 private:
  SegmentInfo info_;
  std::unique_ptr<File> file_;
  std::vector<Run> runs_;
  std::vector<u64> sizes_;
  mutable std::mutex mutex_;
  mutable std::shared_ptr<const Bytes> contents_;
};

/// Reads a run's pages. Each operation on the disk crosses threads, so one brings many pages.
class PageLoader {
 public:
  PageLoader(const Segment& segment, const Table& table)
      : segment_(&segment), contents_(segment.contents()), table_(table) {}

  /// Opens `pages.front()`. The others, in rising order, are those likely to be wanted next. The reader is good
  /// until the next call.
  PageReader open(std::span<const size_t> pages);

 private:
  void load(std::span<const size_t> pages);

  const Segment* segment_;
  std::shared_ptr<const Bytes> contents_;
  Table table_;
  Buffer buffer_;
  /// What the buffer holds.
  std::vector<Read> reads_;
  /// The one that had the last page.
  size_t current_ = 0;
};

/// Writes a segment from many threads: one `PartitionWriter` for each partition, in any order.
class SegmentWriter {
 public:
  SegmentWriter(Schema schema, const SegmentInfo& info, std::unique_ptr<File> file);
  std::unique_ptr<Segment> finish();

 private:
  friend class PartitionWriter;
  /// Returns where the bytes will be.
  u64 appendBytes(ByteView bytes);

  Schema schema_;
  SegmentInfo info_;
  std::unique_ptr<File> file_;
  std::array<std::vector<Run>, kPartitions> runs_;
  std::mutex mutex_;
  u64 written_ = 0;
  Bytes unwritten_;
};

/// Takes the entries of one table in one partition, in rising order of key.
class PartitionWriter {
 public:
  PartitionWriter(SegmentWriter& segment, const Table& table, size_t partition)
      : segment_(segment), table_(table), run_(segment.runs_[partition][table.id]), placed_(run_.pages.size()) {}

  void add(const Entry& entry);
  void finish();

 private:
  void endPage();
  void placePages();

  SegmentWriter& segment_;
  Table table_;
  Run& run_;
  /// The pages from `placed_` on are still in `buffer_`, and their offsets count from its start.
  size_t placed_;
  Buffer buffer_;
  size_t pageStart_ = 0;
  /// The last key and the one before it, in turns.
  std::array<PaddedKey, 2> keys_{};
  size_t lastKey_ = 0;
  std::vector<u64> keyHashes_;
};

}  // namespace perdix::store
