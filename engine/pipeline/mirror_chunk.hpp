// Checks and opens a mirror's chunk of either form: plain (chainstate/chunk.hpp) or split (split_format.hpp). `name` is
// for messages, and damage is thrown as `damagedChunk`.
#pragma once

#include "base/scheduler.hpp"
#include "pipeline/frame.hpp"

namespace perdix::pipeline {

/// Checks the chunk against its hash, and the other files of a split chunk against the hashes that it has for them.
void checkHashes(ByteView files, std::string_view name, const Hash32& hash, Scheduler& scheduler);

/// A chunk's blocks, or nothing if the bytes are a plain block stream. A split chunk must have its witnesses.
std::optional<Bytes> unpackChunk(ByteView files, std::string_view name, size_t limit, Scheduler& scheduler);

/// A split chunk as the archive takes it, since a look-up must not have to unpack more than a frame.
struct Repacked {
  struct Frame {
    /// Null if it would have taken too much memory to keep it unpacked too.
    std::shared_ptr<const Bytes> raw;
    std::vector<Bytes> hints;
  };
  /// A plain chunk.
  Bytes chunk;
  std::vector<Frame> frames;
};

struct RepackOptions {
  int level = 1;
  /// The frames of a larger chunk are not kept unpacked.
  size_t mostRawSize = 0;
  bool mayLackWitnesses = false;
  bool checksWitnessHashes = false;
};

/// Frees `files` as soon as it can.
Repacked repack(Bytes files, std::string_view name, const RepackOptions& options, Scheduler& scheduler);

}  // namespace perdix::pipeline
