// Reads a tar archive from bytes that arrive in pieces. It understands the GNU, ustar and pax ways to give a path and a
// size. No name or link in an archive ever reaches a file system.
#pragma once

#include <optional>

#include "base/bytes.hpp"

namespace perdix::snapshot::node {

/// Its methods throw a `FormatError` that names the cause.
class TarReader {
 public:
  /// It is told of each plain file. Folders and links are passed over.
  class Listener {
   public:
    virtual ~Listener() = default;
    /// `path` has no leading `./`.
    virtual void beginFile(const std::string& path, u64 size) = 0;
    virtual void fileBytes(ByteView bytes) = 0;
    virtual void endFile() = 0;
  };

  /// Mithril's archives have about ten entries.
  static constexpr size_t kMaxEntries = 1000;

  explicit TarReader(Listener& listener) : listener_(listener) {}

  /// The next bytes, cut anywhere.
  void feed(ByteView bytes);
  /// Throws unless the archive has ended.
  void finish() const;
  [[noreturn]] static void throwCutShort();

 private:
  enum class Reading : u8 { Header, File, LongName, PaxRecords, Skipped, Padding, Nothing };

  void expect(Reading next, u64 size);
  /// Acts on what has just been read in full.
  void advance();
  void readHeader(ByteView header);
  void readPaxRecords(std::string_view records);

  Listener& listener_;
  Reading reading_ = Reading::Header;
  u64 left_ = kBlockSize;
  /// A header, or the contents of an entry that describes the next one.
  Bytes gathered_;
  size_t padding_ = 0;
  size_t entries_ = 0;
  /// What earlier entries have said of the next one.
  std::optional<std::string> nextPath_;
  std::optional<u64> nextSize_;

  static constexpr size_t kBlockSize = 512;
};

}  // namespace perdix::snapshot::node
