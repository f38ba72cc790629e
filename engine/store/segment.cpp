#include "store/segment.hpp"

namespace perdix::store {
namespace {

constexpr size_t kLargestRead = 256 << 10;
/// Reading this many unwanted bytes costs less than a second read.
constexpr size_t kLargestGap = 32 << 10;
/// A segment that fits in one write is also kept in memory. There are at most three of each tier.
constexpr size_t kWriteSize = 8 << 20;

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
  const std::vector<Extent>& extents = segment_->run(table_).pages;
  const Extent& wanted = extents[pages.front()];
  if (contents_) return {ByteView(*contents_).subspan(static_cast<size_t>(wanted.offset), wanted.size), table_.keySize};
  if (wanted.offset < offset_ || wanted.end() > offset_ + buffer_.size()) {
    u64 end = wanted.end();
    for (const size_t page : pages.subspan(1)) {
      const Extent& next = extents[page];
      if (next.offset < wanted.offset || next.offset > end + kLargestGap || next.end() > wanted.offset + kLargestRead) {
        break;
      }
      end = std::max(end, next.end());
    }
    offset_ = wanted.offset;
    buffer_.resize(static_cast<size_t>(end - offset_));
    segment_->file().read(offset_, buffer_);
  }
  const ByteView page = ByteView(buffer_).subspan(static_cast<size_t>(wanted.offset - offset_), wanted.size);
  expectIntact(page, wanted, segment_->info().fileName());
  return {page, table_.keySize};
}

SegmentWriter::SegmentWriter(Schema schema, const SegmentInfo& info, std::unique_ptr<File> file)
    : schema_(schema), info_(info), file_(std::move(file)) {
  runs_.fill(std::vector<Run>(schema.size()));
}

u64 SegmentWriter::appendBytes(ByteView bytes) {
  const std::lock_guard lock(mutex_);
  const u64 offset = written_ + unwritten_.size();
  append(unwritten_, bytes);
  if (unwritten_.size() >= kWriteSize) writeOut();
  return offset;
}

void SegmentWriter::writeOut() {
  file_->write(written_, unwritten_);
  written_ += unwritten_.size();
  unwritten_.clear();
}

std::unique_ptr<Segment> SegmentWriter::finish() {
  std::vector<Run> runs(schema_.size());
  for (std::vector<Run>& partition : runs_) {
    for (const Table& table : schema_) runs[table.id].extend(partition[table.id]);
    partition.clear();
  }
  const Bytes directory = codec::encode(runs);
  info_.directory = Extent::of(appendBytes(directory), directory);
  Bytes contents = written_ == 0 ? unwritten_ : Bytes();
  writeOut();
  return std::make_unique<Segment>(info_, std::move(file_), std::move(runs), std::move(contents));
}

void PartitionWriter::add(const Entry& entry) {
  size_t shared = 0;
  if (buffer_.size() == pageStart_) {
    append(run_.firstKeys, entry.key);
  } else {
    while (shared < table_.keySize && entry.key[shared] == lastKey_[shared]) ++shared;
  }
  std::ranges::copy(entry.key, lastKey_.begin());
  writeEntry(buffer_, entry, shared);
  if (table_.filtered) keyHashes_.push_back(checksum(entry.key));

  if (buffer_.size() - pageStart_ >= table_.pageSize) endPage();
  if (pageStart_ >= kLargestRead) placePages();
}

void PartitionWriter::finish() {
  if (buffer_.size() > pageStart_) endPage();
  if (!buffer_.empty()) placePages();
}

void PartitionWriter::endPage() {
  run_.pages.push_back(Extent::of(pageStart_, ByteView(buffer_).subspan(pageStart_)));
  pageStart_ = buffer_.size();
  if (table_.filtered) run_.addFilter(keyHashes_);
  keyHashes_.clear();
}

void PartitionWriter::placePages() {
  const u64 offset = segment_.appendBytes(buffer_);
  for (; placed_ < run_.pages.size(); ++placed_) run_.pages[placed_].offset += offset;
  buffer_.clear();
  pageStart_ = 0;
}

}  // namespace perdix::store
