// A mirror's plain chunk: zstd frames end to end, each holding whole blocks, and named by the hash of all its bytes.
// A frame is the unit of parallel parsing, and all that a look-up has to unpack.
#pragma once

#include "base/scheduler.hpp"
#include "chain/block.hpp"

namespace perdix::chainstate {

/// Packed or unpacked. Mainnet's largest node chunks are about 95 MiB.
constexpr size_t kMaxChunkSize = 256 << 20;
/// A frame ends with the block that takes it past this size. Larger ones pack better and are slower to look into.
constexpr size_t kFrameSize = 1 << 20;
/// Unpacked. No network has allowed a block over 2 MB.
constexpr size_t kMaxFrameSize = 8 << 20;
/// Every header holds at least two hashes.
constexpr size_t kLeastHeaderSize = 64;
/// For what is compressed as it is stored.
constexpr int kQuickLevel = 1;

/// Whether a frame that has `filled` bytes takes one more item.
constexpr bool hasRoomFor(size_t filled, size_t item) { return filled < kFrameSize && filled + item <= kMaxFrameSize; }

struct CutStream {
  std::vector<ByteView> frames;
  /// What follows the last whole CBOR item.
  ByteView trailing;
};

/// Cuts a block stream between items. Calls `eachItem`, if given, with every one.
CutStream cutIntoFrames(ByteView stream, const std::function<void(ByteView)>& eachItem = nullptr);

struct PackedChunk {
  Bytes chunk;
  /// One zstd frame of `[era, header]` items.
  Bytes headers;
  size_t rawSize = 0;
  size_t trailingBytes = 0;
  size_t blocks = 0;
  /// Of the headers that can be read.
  std::optional<chain::Slot> firstSlot;
  std::optional<chain::Slot> lastSlot;
  std::optional<Hash32> lastHash;

  /// Notes one more item, with its header if that can be read.
  void count(const std::optional<chain::Header>& header);
};

/// What comes before a header in a headers file.
FixedBytes<2> headerPrefixOf(const chain::Header& header);

struct PackOptions {
  u64 byronEpochSlots = 1;
  int level = kQuickLevel;
  bool dropTrailing = false;
};

/// Judges nothing: whatever the stream holds is packed.
PackedChunk packChunk(ByteView stream, const PackOptions& options, Scheduler& scheduler);

/// The header at the start of an item, unless it is malformed or of an unknown era.
std::optional<chain::Header> readableHeader(ByteView item, u64 byronEpochSlots);

}  // namespace perdix::chainstate
