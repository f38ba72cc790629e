// The form of a split chunk (docs/reference/mirrors.md), which keeps each kind of a block's parts in a stream of its
// own.
//
// It is three files: the chunk's own, its headers and its witnesses. The first begins with an index that has the hashes
// of the other two, so the chunk's hash fixes all three. The engine is given them end to end, with or without the last.
#pragma once

#include <array>
#include <optional>

#include "cbor/writer.hpp"

namespace perdix::pipeline::split {

/// Of a chunk's blocks. All its streams are in memory at once while it is read.
constexpr size_t kMaxRawSize = 32 << 20;

/// Each is one zstd frame. They are in this order, and all but the last two are in the chunk's own file.
enum Stream : u8 { kLayout, kOther, kBodies, kAuxiliary, kWitnessHashes, kHints, kHeaders, kWitnesses, kStreams };

template <class T>
using ByStream = std::array<T, kStreams>;

/// The headers stream holds `[era, header]` items, so this many bytes come before each header.
constexpr size_t kHeaderPrefixSize = 2;

/// An entry of the layout: how many bytes of each stream make the next block, in the order of these fields. Bytes that
/// are not blocks have only an `opening`.
struct Entry {
  u32 opening = 0;  ///< From `kOther`, like `closing`.
  u32 header = 0;
  u32 bodies = 0;
  u32 witnesses = 0;  ///< Unless it is zero, `kWitnessHashes` has their hash.
  u32 auxiliary = 0;
  u32 closing = 0;
  u32 hint = 0;  ///< Not a part of the block.

  u64 rawSize() const { return u64{opening} + header + bodies + witnesses + auxiliary + closing; }
  void write(cbor::Writer& out) const;
  /// Throws `FormatError`.
  static Entry read(cbor::Reader& in);
};

struct Index {
  ByStream<u32> packedSizes{};
  Hash32 headersHash{};
  Hash32 witnessesHash{};

  /// A frame that zstd skips.
  Bytes encode() const;
};

/// Views of the bytes that the engine was given.
struct Files {
  Index index;
  ByteView chunk;
  ByStream<ByteView> packed;
  bool hasWitnesses = false;
};

/// Whether the bytes begin as a split chunk does.
bool startsWithIndex(ByteView bytes);

/// Throws `FormatError` unless the bytes are as long as the index says, with the witnesses or without.
Files findFiles(ByteView bytes);

}  // namespace perdix::pipeline::split
