// Our own snapshot file, which is written and read as a stream. docs/internals/snapshots.md has its layout.
#pragma once

#include <utility>

#include "snapshot/digest.hpp"

namespace perdix::snapshot {

constexpr u32 kFileVersion = 1;
/// The bytes that end every file, and that hold its digest.
constexpr size_t kEndingSize = 44;

/// What every file starts with.
Bytes fileHeader();
/// One block of a file. `content` is the number of a part, and then rows of that part.
Bytes packBlock(ByteView content);

class FileWriter final : public LedgerSink {
 public:
  /// How many bytes of the file are ready.
  size_t ready() const { return ready_.size(); }
  /// Hands those over. After `finish`, they are the last.
  Bytes takeReady() { return std::exchange(ready_, {}); }
  /// After `finish`.
  const Digest& digest() const { return digester_.digest(); }

 private:
  void take(Part part, ByteView key, ByteView value) override;
  void end() override;
  void closeBlock();

  Digester digester_;
  Bytes block_;
  Bytes ready_ = fileHeader();
};

/// Its methods throw a `FormatError` that names the cause, or for a later version an `Error` of `Fault::Unsupported`.
class FileReader {
 public:
  explicit FileReader(LedgerSink& sink) : sink_(sink) {}

  /// The digest that a file states, from its first bytes and its last `kEndingSize`. A caller that can reach both ends
  /// asks this first, to learn at once of a file that is cut short or is not the one expected.
  static Hash32 statedDigest(ByteView start, ByteView end);

  /// The file's next bytes, cut anywhere. It keeps no more of them than one block.
  void feed(ByteView bytes);
  /// Checks that the file is complete and has the digest that it states. Only then does it finish the sink.
  const Digest& finish();

 private:
  enum class Expecting : u8 { Header, BlockSize, Block, Ending, Nothing };

  /// `bytes` are the `wanted_` that were expected.
  void advance(ByteView bytes);
  void expect(Expecting next, size_t size);
  void readBlock(ByteView block);
  [[noreturn]] void throwDamaged(std::string_view why) const;

  LedgerSink& sink_;
  Digester digester_;
  Expecting expecting_ = Expecting::Header;
  size_t wanted_ = fileHeader().size();
  /// Those of the wanted bytes that have come, and their place in the file.
  Bytes gathered_;
  u64 offset_ = 0;
  u64 unpackedBytes_ = 0;
  Hash32 stated_{};
};

}  // namespace perdix::snapshot
