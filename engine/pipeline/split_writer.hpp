// Makes split chunks (split_format.hpp). It judges nothing: any bytes can be split, and come back as they were.
#pragma once

#include "chainstate/chunk.hpp"
#include "consensus/hint_maker.hpp"

namespace perdix::pipeline::split {

struct PlannedChunk {
  /// Over `kMaxRawSize` only if it is a single item, or the bytes after the last item.
  size_t rawSize = 0;
  /// A CBOR byte string for each of its blocks.
  Bytes hints;
};

/// Cuts a block stream into as few chunks as will do, and makes the hints of their blocks.
std::vector<PlannedChunk> plan(ByteView stream, u64 byronEpochSlots, consensus::HintMaker& maker, Scheduler& scheduler);

struct SplitChunk : chainstate::PackedChunk {
  Bytes witnesses;
};

/// `hints` are as `plan` gives them, or empty. The stream has at most `kMaxRawSize` bytes.
SplitChunk splitChunk(ByteView stream, ByteView hints, u64 byronEpochSlots, int level, Scheduler& scheduler);

}  // namespace perdix::pipeline::split
