#include "store/segment.hpp"

namespace perdix::store {
namespace {

constexpr size_t kLargestRead = 256 << 10;
/// Reading this many unwanted bytes costs less than a second read.
constexpr size_t kLargestGap = 4 << 10;
/// A segment that fits in one write is also kept in memory. There are at most three of each tier.
constexpr size_t kWriteSize = 8 << 20;
/// Several threads may each be waiting with one of the later writes, so those are smaller.
constexpr size_t kLaterWriteSize = 1 << 20;

/// How many of their first `size` bytes two keys share.
size_t sharedBytes(const PaddedKey& a, const PaddedKey& b, size_t size) {
  for (size_t at = 0; at < size; at += 8) {
    const u64 differing = wordAt(&a[at]) ^ wordAt(&b[at]);
    if (differing != 0) return std::min(size, at + static_cast<size_t>(std::countr_zero(differing)) / 8);
  }
  return size;
}

std::vector<u64> sizesOf(std::span<const Run> runs) {
  std::vector<u64> sizes(runs.size());
  for (size_t table = 0; table < runs.size(); ++table) {
    for (const Extent& page : runs[table].pages) sizes[table] += page.size;
  }
  return sizes;
}

}  // namespace

Segment::Segment(const SegmentInfo& info, std::unique_ptr<File> file, std::vector<Run> runs, Bytes contents)
    : info_(info),
      file_(std::move(file)),
      runs_(std::move(runs)),
      sizes_(sizesOf(runs_)),
      contents_(contents.empty() ? nullptr : std::make_shared<const Bytes>(std::move(contents))) {}

Segment::Segment(const SegmentInfo& info, std::unique_ptr<File> file)
    : info_(info),
      file_(std::move(file)),
      runs_(codec::decode<std::vector<Run>>(readChecked(*file_, info.directory, info.fileName()))),
      sizes_(sizesOf(runs_)) {}

const Run& Segment::run(const Table& table) const {
  static const Run kEmpty;
  return table.id < runs_.size() ? runs_[table.id] : kEmpty;
}

std::shared_ptr<const Bytes> Segment::contents() const {
  const std::lock_guard lock(mutex_);
  return contents_;
}

void Segment::forgetContents() const {
  const std::lock_guard lock(mutex_);
  contents_.reset();
}

void Segment::check() const {
  std::vector<Extent> extents{info_.directory};
  for (const Run& run : runs_) extents.insert(extents.end(), run.pages.begin(), run.pages.end());
  std::ranges::sort(extents, {}, &Extent::offset);
  Bytes buffer;
  u64 start = 0;
  for (const Extent& extent : extents) {
    if (extent.end() > start + buffer.size()) {
      start = extent.offset;
      buffer.resize(static_cast<size_t>(std::clamp<u64>(kWriteSize, extent.size, info_.size() - start)));
      file_->read(start, buffer);
    }
    expectIntact(ByteView(buffer).subspan(static_cast<size_t>(extent.offset - start), extent.size), extent,
                 info_.fileName());
  }
}

PageReader PageLoader::open(std::span<const size_t> pages) {
  const Extent& wanted = segment_->run(table_).pages[pages.front()];
  if (contents_) return {ByteView(*contents_).subspan(static_cast<size_t>(wanted.offset), wanted.size), table_.keySize};
  const auto hasIt = [&wanted](const Read& read) {
    return read.offset <= wanted.offset && wanted.end() <= read.offset + read.into.size();
  };
  while (current_ < reads_.size() && !hasIt(reads_[current_])) ++current_;
  if (current_ == reads_.size()) load(pages);
  const Read& read = reads_[current_];
  const ByteView page = read.into.subspan(static_cast<size_t>(wanted.offset - read.offset), wanted.size);
  if (!wanted.matches(page)) throwDamaged(wanted, segment_->info().fileName());
  return {page, table_.keySize};
}

void PageLoader::load(std::span<const size_t> pages) {
  const std::vector<Extent>& extents = segment_->run(table_).pages;
  std::vector<Extent> ranges;
  size_t total = 0;
  for (const size_t page : pages) {
    const Extent& next = extents[page];
    if (total != 0 && total + next.size > kLargestRead) break;
    if (ranges.empty() || next.offset < ranges.back().offset || next.offset > ranges.back().end() + kLargestGap)
      ranges.push_back({next.offset});
    const auto more = static_cast<u32>(next.end() - std::min(next.end(), ranges.back().end()));
    ranges.back().size += more;
    total += more;
  }

  current_ = 0;
  std::vector<Read> reads = std::exchange(reads_, {});
  reads.clear();
  u8* at = buffer_.room(total);
  for (const Extent& range : ranges) reads.push_back({range.offset, {std::exchange(at, at + range.size), range.size}});
  segment_->file().readEach(reads);
  reads_ = std::move(reads);
}

SegmentWriter::SegmentWriter(Schema schema, const SegmentInfo& info, std::unique_ptr<File> file)
    : schema_(schema), info_(info), file_(std::move(file)) {
  runs_.fill(std::vector<Run>(schema.size()));
}

u64 SegmentWriter::appendBytes(ByteView bytes) {
  std::unique_lock lock(mutex_);
  const u64 start = written_;
  const u64 offset = start + unwritten_.size();
  if (start != 0) unwritten_.reserve(kLaterWriteSize + 2 * kLargestRead);
  append(unwritten_, bytes);
  if (unwritten_.size() < (start == 0 ? kWriteSize : kLaterWriteSize)) return offset;

  // Other threads go on while this one waits for the disk.
  const Bytes full = std::exchange(unwritten_, {});
  written_ += full.size();
  lock.unlock();
  file_->write(start, full);
  return offset;
}

std::unique_ptr<Segment> SegmentWriter::finish() {
  std::vector<Run> runs(schema_.size());
  for (std::vector<Run>& partition : runs_) {
    for (const Table& table : schema_) runs[table.id].extend(partition[table.id]);
    partition.clear();
  }
  const Bytes directory = codec::encode(runs);
  info_.directory = Extent::of(appendBytes(directory), directory);
  file_->write(written_, unwritten_);
  // A copy has no room to spare.
  Bytes contents = written_ == 0 ? unwritten_ : Bytes();
  return std::make_unique<Segment>(info_, std::move(file_), std::move(runs), std::move(contents));
}

void PartitionWriter::add(const Entry& entry) {
  const PaddedKey& before = keys_[lastKey_];
  PaddedKey& key = keys_[lastKey_ ^= 1];
  copyTo(key.data(), entry.key);
  const bool startsPage = buffer_.size() == pageStart_;
  if (startsPage) append(run_.firstKeys, entry.key);
  const size_t shared = startsPage ? 0 : sharedBytes(key, before, table_.keySize);
  buffer_.endAt(writeEntry(buffer_.room(kEntryRoom + entry.value.size()), entry, key, shared));
  if (table_.filtered) keyHashes_.push_back(checksum(entry.key));

  if (buffer_.size() - pageStart_ >= table_.pageSize) endPage();
  if (pageStart_ >= kLargestRead) placePages();
}

void PartitionWriter::finish() {
  if (buffer_.size() > pageStart_) endPage();
  if (buffer_.size() != 0) placePages();
}

void PartitionWriter::endPage() {
  run_.pages.push_back(Extent::of(pageStart_, buffer_.view().subspan(pageStart_)));
  pageStart_ = buffer_.size();
  if (table_.filtered) run_.addFilter(keyHashes_);
  keyHashes_.clear();
}

void PartitionWriter::placePages() {
  const u64 offset = segment_.appendBytes(buffer_.view());
  for (; placed_ < run_.pages.size(); ++placed_) run_.pages[placed_].offset += offset;
  buffer_.clear();
  pageStart_ = 0;
}

}  // namespace perdix::store
