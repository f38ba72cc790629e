#include "store/database.hpp"

#include <charconv>

namespace perdix::store {
namespace {

constexpr size_t kSegmentsPerMerge = 4;
constexpr std::array<const char*, 2> kCommitFiles = {"commit-a", "commit-b"};
constexpr std::string_view kMagic = "perdix";

/// On disk: the magic, the format version (2 bytes), this record's size (4 bytes) and checksum (8 bytes), the record.
struct CommitRecord {
  static constexpr size_t kHeaderSize = 20;
  u64 sequence = 0;
  std::vector<SegmentInfo> segments;
  Bytes summary;

  static auto fields(auto& record) { return std::tie(record.sequence, record.segments, record.summary); }
};

Bytes seal(const CommitRecord& record) {
  const Bytes body = codec::encode(record);
  Bytes bytes = copyOf(asBytes(kMagic));
  bytes.resize(CommitRecord::kHeaderSize);
  writeBigEndian(std::span(bytes).subspan(6, 2), kFormatVersion);
  writeBigEndian(std::span(bytes).subspan(8, 4), body.size());
  writeBigEndian(std::span(bytes).subspan(12, 8), checksum(body));
  append(bytes, body);
  return bytes;
}

/// Empty if the file is torn or damaged.
std::optional<CommitRecord> unseal(File& file) {
  Bytes bytes(static_cast<size_t>(std::min<u64>(file.size(), 16 << 20)));
  if (bytes.size() < CommitRecord::kHeaderSize) return std::nullopt;
  file.read(0, bytes);
  ByteView rest = bytes;
  if (asText(codec::take(rest, 6)) != kMagic) return std::nullopt;
  const u64 version = readBigEndian(codec::take(rest, 2));
  const u64 size = readBigEndian(codec::take(rest, 4));
  const u64 sum = readBigEndian(codec::take(rest, 8));
  if (size > rest.size()) return std::nullopt;
  const ByteView body = codec::take(rest, size);
  if (checksum(body) != sum) return std::nullopt;
  if (version != kFormatVersion) {
    throw Error(Fault::Unsupported, format("This store has format {}, and this app reads format {}: update the app.",
                                           version, kFormatVersion));
  }
  return codec::decode<CommitRecord>(body);
}

std::optional<u64> segmentId(std::string_view name, const std::string& prefix) {
  SegmentInfo info;
  std::from_chars(name.data() + (name.rfind('-') + 1), name.data() + name.size(), info.id);
  return name == prefix + info.fileName() ? std::optional(info.id) : std::nullopt;
}

/// `bottom`: no segment lies beneath these.
void mergePartition(std::span<const std::shared_ptr<const Segment>> segments, bool bottom, const Table& table,
                    size_t partition, SegmentWriter& merged) {
  PartitionWriter writer(merged, table, partition);
  for (Cursor cursor(segments, table, startOfPartition(partition), partition); cursor.next();) {
    Entry entry = cursor.entry();
    const bool hidesNothing = bottom || cursor.startsHere();
    if (entry.kind != Entry::Kind::Delete) {
      entry.kind = hidesNothing ? Entry::Kind::Insert : Entry::Kind::Replace;
    } else if (hidesNothing) {
      continue;
    }
    writer.add(entry);
  }
  writer.finish();
}

}  // namespace

Database::Database(Disk& disk, Schema schema, std::string prefix)
    : disk_(disk), schema_(schema), prefix_(std::move(prefix)) {}

std::optional<Commit> Database::load() {
  const std::vector<std::string> names = disk_.list();
  const auto exists = [&names](const std::string& name) { return std::ranges::find(names, name) != names.end(); };
  for (const std::string& name : names) {
    if (const auto id = segmentId(name, prefix_)) {
      closedIds_.push_back(*id);
      nextId_ = std::max(nextId_, *id + 1);
    }
  }

  std::optional<CommitRecord> newest;
  for (size_t copy = 0; copy < kCommitFiles.size(); ++copy) {
    if (!exists(prefix_ + kCommitFiles[copy])) continue;
    commitFiles_[copy] = disk_.open(prefix_ + kCommitFiles[copy]);
    std::optional<CommitRecord> record = unseal(*commitFiles_[copy]);
    if (!record || (newest && record->sequence <= newest->sequence)) continue;
    newest = std::move(record);
    olderCopy_ = 1 - copy;
  }
  // The second copy is first written when the first is whole, so without it nothing was ever committed.
  if (!newest && !commitFiles_[1]) return std::nullopt;
  if (!newest) throw damaged("neither copy of its commit record can be read");

  sequence_ = newest->sequence;
  Commit commit{{}, std::move(newest->summary)};
  for (const SegmentInfo& info : newest->segments) {
    if (!exists(prefix_ + info.fileName())) throw damaged(format("{} is missing", info.fileName()));
    std::erase(closedIds_, info.id);
    durableIds_.push_back(info.id);
    commit.tables.segments.push_back(adopt(std::make_unique<Segment>(info, disk_.open(prefix_ + info.fileName()))));
  }
  return commit;
}

Tables Database::extend(Tables base, std::span<const Batch> batches, Scheduler& scheduler) {
  auto& segments = base.segments;
  segments.push_back(write(0, scheduler, [&](size_t partition, SegmentWriter& writer) {
    Batch::writePartition(batches, partition, schema_, writer);
  }));

  while (segments.size() >= kSegmentsPerMerge) {
    const auto newest = std::span(segments).last(kSegmentsPerMerge);
    const u32 tier = newest.back()->info().tier;
    if (newest.front()->info().tier != tier) break;
    auto merged = write(tier + 1, scheduler, [&](size_t partition, SegmentWriter& writer) {
      for (const Table& table : schema_)
        mergePartition(newest, newest.size() == segments.size(), table, partition, writer);
    });
    segments.resize(segments.size() - kSegmentsPerMerge);
    segments.push_back(std::move(merged));
  }
  return base;
}

void Database::commit(const Commit& commit) {
  CommitRecord record{++sequence_, {}, commit.summary};
  std::vector<u64> ids;
  for (const auto& segment : commit.tables.segments) {
    record.segments.push_back(segment->info());
    ids.push_back(segment->info().id);
    if (std::ranges::find(durableIds_, ids.back()) != durableIds_.end()) continue;
    segment->file().flush();
    // Should this commit fail half way, either it or the last one may be found.
    durableIds_.push_back(ids.back());
  }
  const Bytes sealed = seal(record);
  for (const size_t copy : {olderCopy_, 1 - olderCopy_}) {
    if (!commitFiles_[copy]) commitFiles_[copy] = disk_.open(prefix_ + kCommitFiles[copy]);
    commitFiles_[copy]->write(0, sealed);
    commitFiles_[copy]->flush();
  }
  durableIds_ = std::move(ids);
}

void Database::collectGarbage() {
  std::vector<u64> garbage;
  {
    const std::lock_guard lock(garbageMutex_);
    std::erase_if(closedIds_, [&](u64 id) {
      const bool unnamed = std::ranges::find(durableIds_, id) == durableIds_.end();
      if (unnamed) garbage.push_back(id);
      return unnamed;
    });
  }
  for (const u64 id : garbage) disk_.remove(prefix_ + SegmentInfo{id}.fileName());
}

void Database::destroy() {
  for (size_t copy = kCommitFiles.size(); copy-- > 0;) {
    if (!commitFiles_[copy]) continue;
    commitFiles_[copy].reset();
    disk_.remove(prefix_ + kCommitFiles[copy]);
  }
  durableIds_.clear();
  collectGarbage();
}

std::shared_ptr<const Segment> Database::write(u32 tier, Scheduler& scheduler,
                                               const std::function<void(size_t, SegmentWriter&)>& fill) {
  const SegmentInfo info{nextId_++, tier};
  std::unique_ptr<File> file = disk_.open(prefix_ + info.fileName());
  try {
    SegmentWriter writer(schema_, info, std::move(file));
    scheduler.forEach(Work::Store, kPartitions, [&](size_t partition) { fill(partition, writer); });
    return adopt(writer.finish());
  } catch (...) {
    const std::lock_guard lock(garbageMutex_);
    closedIds_.push_back(info.id);
    throw;
  }
}

std::shared_ptr<const Segment> Database::adopt(std::unique_ptr<Segment> segment) {
  return {segment.release(), [this](const Segment* released) {
            const u64 id = released->info().id;
            delete released;
            const std::lock_guard lock(garbageMutex_);
            closedIds_.push_back(id);
          }};
}

}  // namespace perdix::store
