#include "store/database.hpp"

#include <bit>

#include "store/checked_read.hpp"

namespace perdix::store {
namespace {

constexpr size_t kSegmentsPerMerge = 4;
constexpr size_t kMostIdleFiles = 24;
constexpr u64 kLargestIdleFile = 1 << 20;

/// Each tier's segments are four times the size of the one below. All under 64 KiB are of the first.
unsigned tierOf(const Segment& segment) {
  return (static_cast<unsigned>(std::bit_width(segment.info().size() >> 16)) + 1) / 2;
}

/// The newest segments, as far back as none is of a higher tier than the last. Tiers go by size, not by how often a
/// segment was merged, so that the small commits at the tip do not stir the large segments of the first sync.
std::span<const std::shared_ptr<const Segment>> newestTier(const Tables& tables) {
  const unsigned tier = tierOf(*tables.segments.back());
  size_t first = tables.segments.size();
  while (first > 0 && tierOf(*tables.segments[first - 1]) <= tier) --first;
  return std::span(tables.segments).subspan(first);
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

SavedTables saved(const Tables& tables) {
  SavedTables infos;
  for (const auto& segment : tables.segments) infos.push_back(segment->info());
  return infos;
}

Database::Database(Disk& disk, Schema schema, const std::string& prefix)
    : disk_(disk), schema_(schema), prefix_(prefix), record_(disk, prefix + "commit") {}

std::optional<Commit> Database::load() {
  std::vector<SavedState> states = loadSaved();
  if (states.empty()) return std::nullopt;
  SavedState last = std::move(states.back());
  states.pop_back();
  return Commit{open(last.tables), std::move(last.summary), std::move(states)};
}

std::vector<SavedState> Database::loadSaved() {
  for (const std::string& name : disk_.list()) {
    if (const auto id = numberInName(name, prefix_ + SegmentInfo::kFilePrefix)) files_.insert(*id);
  }
  if (!files_.empty()) nextId_ = *files_.rbegin() + 1;

  const std::optional<Bytes> record = record_.read();
  if (!record) return {};
  auto states = codec::decode<std::vector<SavedState>>(*record);
  for (const SavedState& state : states) {
    for (const SegmentInfo& info : state.tables) {
      durable_.insert(info.id);
      nextId_ = std::max(nextId_, info.id + 1);
    }
  }
  return states;
}

Tables Database::open(const SavedTables& tables) {
  Tables result;
  for (const SegmentInfo& info : tables) {
    std::shared_ptr<const Segment> segment = opened(info.id);
    if (!segment) {
      if (!files_.contains(info.id)) throw damaged(format("{} is missing", info.fileName()));
      std::unique_ptr<File> file = takeIdle(info.id);
      segment = adopt(std::make_unique<Segment>(info, file ? std::move(file) : disk_.open(prefix_ + info.fileName())));
    }
    result.segments.push_back(std::move(segment));
  }
  return result;
}

Tables Database::extend(Tables base, std::span<const Batch> batches, Scheduler& scheduler, const MoreEntries& more) {
  auto& segments = base.segments;
  segments.push_back(write(scheduler, [&](size_t partition, SegmentWriter& writer) {
    Batch own;
    if (more) more(partition, own);
    Batch::writePartition(batches, own, partition, schema_, writer);
  }));
  for (auto newest = newestTier(base); newest.size() >= kSegmentsPerMerge; newest = newestTier(base)) {
    auto merged = write(scheduler, [&](size_t partition, SegmentWriter& writer) {
      for (const Table& table : schema_)
        mergePartition(newest, newest.size() == segments.size(), table, partition, writer);
    });
    // States that wait for their checks still hold these, and will hardly read them.
    for (const auto& segment : newest) segment->forgetContents();
    segments.resize(segments.size() - newest.size());
    segments.push_back(std::move(merged));
  }
  return base;
}

void Database::flush(const Tables& tables) {
  for (const auto& segment : tables.segments) {
    const u64 id = segment->info().id;
    if (durable_.contains(id) || flushed_.contains(id)) continue;
    segment->file().flush();
    flushed_.insert(id);
  }
}

bool Database::recordIsWhole() {
  return !damageIn([this] { record_.read(); }) && record_.whole();
}

void Database::commit(const Commit& commit) {
  std::vector<SavedState> states = commit.older;
  states.push_back({saved(commit.tables), commit.summary});
  std::set<u64> ids;
  for (const SavedState& state : states) {
    for (const SegmentInfo& info : state.tables) {
      ids.insert(info.id);
      if (durable_.contains(info.id)) continue;
      flush(open({info}));
      // Should this commit fail half way, either it or the last one may be found.
      durable_.insert(info.id);
    }
  }
  record_.write(codec::encode(states));
  durable_ = std::move(ids);
  flushed_.clear();
}

void Database::collectGarbage() {
  std::vector<u64> garbage;
  {
    const std::lock_guard lock(openMutex_);
    std::ranges::copy_if(files_, std::back_inserter(garbage), [this](u64 id) {
      return !durable_.contains(id) && !open_.contains(id) && !idle_.contains(id);
    });
  }
  for (const u64 id : garbage) {
    disk_.remove(prefix_ + SegmentInfo{id}.fileName());
    files_.erase(id);
  }
}

void Database::destroy() {
  record_.remove();
  durable_.clear();
  idle_.clear();
  collectGarbage();
}

std::unique_ptr<SegmentWriter> Database::beginSegment() {
  SegmentInfo info{nextId_};
  {
    const std::lock_guard lock(openMutex_);
    const auto spare = std::ranges::find_if(idle_, [this](const auto& idle) { return !durable_.contains(idle.first); });
    if (spare != idle_.end()) info.id = spare->first;
  }
  nextId_ = std::max(nextId_, info.id + 1);
  flushed_.erase(info.id);
  std::unique_ptr<File> file = takeIdle(info.id);
  if (!file) file = disk_.open(prefix_ + info.fileName());
  files_.insert(info.id);
  return std::make_unique<SegmentWriter>(schema_, info, std::move(file));
}

std::shared_ptr<const Segment> Database::write(Scheduler& scheduler,
                                               const std::function<void(size_t, SegmentWriter&)>& fill) {
  const std::unique_ptr<SegmentWriter> writer = beginSegment();
  scheduler.forEach(Work::Store, kPartitions, [&](size_t partition) { fill(partition, *writer); });
  return endSegment(*writer);
}

std::shared_ptr<const Segment> Database::opened(u64 id) {
  std::unique_lock lock(openMutex_);
  // A file can be open only once, so one that is being closed has to be waited for.
  for (auto entry = open_.find(id); entry != open_.end(); entry = open_.find(id)) {
    if (std::shared_ptr<const Segment> segment = entry->second.lock()) return segment;
    closed_.wait(lock);
  }
  return nullptr;
}

std::unique_ptr<File> Database::takeIdle(u64 id) {
  const std::lock_guard lock(openMutex_);
  auto idle = idle_.extract(id);
  return idle ? std::move(idle.mapped()) : nullptr;
}

std::shared_ptr<const Segment> Database::adopt(std::unique_ptr<Segment> segment) {
  std::shared_ptr<const Segment> shared(segment.release(), [this](Segment* released) {
    const SegmentInfo info = released->info();
    std::unique_ptr<File> file = released->takeFile();
    delete released;
    std::unique_lock lock(openMutex_);
    if (info.size() <= kLargestIdleFile && idle_.size() < kMostIdleFiles) {
      idle_[info.id] = std::move(file);
    } else {
      lock.unlock();
      file.reset();
      lock.lock();
    }
    open_.erase(info.id);
    closed_.notify_all();
  });
  const std::lock_guard lock(openMutex_);
  open_[shared->info().id] = shared;
  return shared;
}

}  // namespace perdix::store
