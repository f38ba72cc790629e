// The compressed chain: one append-only file of zstd frames, as they came from the source.
#pragma once

#include "store/checked_read.hpp"

namespace perdix::store {

class Archive {
 public:
  /// `length` is how much of the file the last commit covers.
  Archive(Disk& disk, u64 length) : file_(disk.open(kName)), length_(length) {}

  Bytes read(const Extent& extent) const { return readChecked(*file_, extent, kName); }

  // The rest are for the one thread that syncs.

  Extent append(ByteView bytes) {
    const Extent extent = Extent::of(length_, bytes);
    file_->write(length_, bytes);
    length_ = extent.end();
    return extent;
  }
  void flush() { file_->flush(); }
  /// Drops what no commit covers.
  void truncate(u64 length) {
    length_ = length;
    if (file_->size() > length) file_->truncate(length);
  }

 private:
  static constexpr const char* kName = "chain";
  std::unique_ptr<File> file_;
  u64 length_;
};

}  // namespace perdix::store
