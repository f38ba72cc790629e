#include "store/archive.hpp"

#include "base/zstd.hpp"

namespace perdix::store {
namespace {

constexpr std::string_view kPartPrefix = "chain-";

std::string partName(u64 start) { return format("{}{}", kPartPrefix, start); }

/// Empty unless the bytes start with a whole frame.
ByteView frameAtStart(ByteView bytes, size_t frameLimit) {
  try {
    return zstd::firstFrame(bytes, frameLimit).compressed;
  } catch (const FormatError&) {
    return {};
  }
}

}  // namespace

Archive::Archive(Disk& disk, u64 length, u64 fileSize) : disk_(disk), length_(length), fileSize_(fileSize) {
  for (const std::string& name : disk.list()) {
    if (const auto start = numberInName(name, kPartPrefix)) parts_[*start];
  }
}

Bytes Archive::read(const Extent& extent) const {
  const std::shared_lock lock(partsMutex_);
  auto part = parts_.upper_bound(extent.offset);
  if (part == parts_.begin()) throw damaged(format("no file holds byte {} of the archive", extent.offset));
  --part;
  return readChecked(fileOf(*part), {extent.offset - part->first, extent.size, extent.checksum}, partName(part->first));
}

u64 Archive::start() const {
  const std::shared_lock lock(partsMutex_);
  return parts_.empty() ? 0 : parts_.begin()->first;
}

bool Archive::goesBeyond(u64 length) const {
  return !parts_.empty() && parts_.rbegin()->first + fileOf(*parts_.rbegin()).size() > length;
}

void Archive::scan(u64 from, size_t frameLimit, const std::function<bool(const Extent&, ByteView)>& visit) const {
  Bytes buffer;
  for (const Parts::value_type& part : parts_) {
    const u64 end = part.first + fileOf(part).size();
    for (u64 offset = std::max(from, part.first); offset < end;) {
      // Packing adds little to a frame at worst, so the buffer holds at least one.
      buffer.resize(static_cast<size_t>(std::min<u64>(2 * frameLimit, end - offset)));
      fileOf(part).read(offset - part.first, buffer);
      ByteView rest = buffer;
      for (ByteView frame; !(frame = frameAtStart(rest, frameLimit)).empty(); rest = rest.subspan(frame.size())) {
        if (!visit(Extent::of(offset, frame), frame)) return;
        offset += frame.size();
      }
      if (rest.size() == buffer.size()) break;
    }
  }
}

Extent Archive::append(ByteView bytes) {
  if (parts_.empty() || length_ - parts_.rbegin()->first >= fileSize_) {
    const std::lock_guard lock(partsMutex_);
    parts_[length_];
  }
  Parts::value_type& last = *parts_.rbegin();
  const Extent extent = Extent::of(length_, bytes);
  last.second.unflushed = true;
  fileOf(last).write(length_ - last.first, bytes);
  length_ = extent.end();
  return extent;
}

void Archive::flush() {
  for (Parts::value_type& part : parts_) {
    if (part.second.unflushed) fileOf(part).flush();
    part.second.unflushed = false;
  }
}

void Archive::truncate(u64 length) {
  length_ = length;
  while (!parts_.empty() && parts_.rbegin()->first >= length) remove(std::prev(parts_.end()));
  if (parts_.empty()) return;
  const Parts::value_type& last = *parts_.rbegin();
  if (fileOf(last).size() > length - last.first) fileOf(last).truncate(length - last.first);
}

void Archive::prune(u64 offset) {
  while (parts_.size() > 1 && std::next(parts_.begin())->first <= offset) remove(parts_.begin());
}

File& Archive::fileOf(const Parts::value_type& part) const {
  const std::lock_guard lock(openingMutex_);
  if (!part.second.file) part.second.file = disk_.open(partName(part.first));
  return *part.second.file;
}

void Archive::remove(Parts::iterator part) {
  fileOf(*part);  // One whose first opening failed has no file yet.
  const std::lock_guard lock(partsMutex_);
  part->second.file.reset();
  disk_.remove(partName(part->first));
  parts_.erase(part);
}

}  // namespace perdix::store
