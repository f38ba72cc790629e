// The compressed chain: zstd frames as they came from the source, appended at offsets that only grow. It lies in a few
// files, each named by the offset at which it starts, so that the oldest can be deleted.
#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <shared_mutex>

#include "store/checked_read.hpp"

namespace perdix::store {

class Archive {
 public:
  /// `length` is how much the last commit covers. A new file is begun once the last has reached `fileSize`.
  Archive(Disk& disk, u64 length, u64 fileSize);

  Bytes read(const Extent& extent) const;
  /// The offset of the first byte that is still kept.
  u64 start() const;

  // The rest are for the one thread that syncs.

  /// Whether the files hold bytes past `length`, whatever the last commit covers.
  bool goesBeyond(u64 length) const;
  /// Visits the frames from `from` on, whatever the last commit covers, until `visit` returns false. No checksum is
  /// known for them. The rest of a file is passed over once a frame is malformed or unpacks to more than `frameLimit`.
  void scan(u64 from, size_t frameLimit, const std::function<bool(const Extent&, ByteView frame)>& visit) const;

  Extent append(ByteView bytes);
  void flush();
  /// Drops what no commit covers.
  void truncate(u64 length);
  /// Deletes the files that lie wholly before `offset`.
  void prune(u64 offset);

 private:
  struct Part {
    /// Opened on first use: a browser takes milliseconds for each.
    mutable std::unique_ptr<File> file;
    bool unflushed = false;
  };
  using Parts = std::map<u64, Part>;

  File& fileOf(const Parts::value_type& part) const;
  void remove(Parts::iterator part);

  Disk& disk_;
  u64 length_;
  u64 fileSize_;
  /// Shared while a file is read, and held alone to change `parts_`.
  mutable std::shared_mutex partsMutex_;
  mutable std::mutex openingMutex_;
  Parts parts_;
};

}  // namespace perdix::store
