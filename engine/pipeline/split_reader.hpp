// Rebuilds the blocks of a split chunk (split_format.hpp), in frames. Its bytes are hostile: all sizes are checked
// before any block is rebuilt, and every failure is a `FormatError`.
#pragma once

#include "base/scheduler.hpp"
#include "pipeline/split_format.hpp"

namespace perdix::pipeline::split {

class Reader {
 public:
  /// Unpacks the streams, in parallel. It keeps no view of `files`.
  Reader(const Files& files, Scheduler& scheduler);

  size_t rawSize() const { return rawSize_; }
  size_t frames() const { return frames_.size(); }

  // Any number of threads may call these at once.

  /// Without the witnesses, its blocks have stand-ins for them (chain/stand_in.hpp).
  void appendFrame(Bytes& out, size_t frame) const;
  /// By the block's number in the frame.
  std::vector<Bytes> hintsOf(size_t frame) const;
  /// Compares the frame's witnesses, which it must have, with the hashes that would stand in for them.
  void checkWitnessHashes(size_t frame) const;

 private:
  /// What is left of each stream.
  using Rest = ByStream<ByteView>;
  struct Frame {
    Rest start;
    size_t entries = 0;
    size_t rawSize = 0;
  };
  /// One entry's bytes.
  struct Parts {
    Entry sizes;
    ByteView opening, headerItem, bodies, witnesses, witnessesHash, auxiliary, closing, hint;
  };

  void findFrames();
  Parts next(Rest& rest) const;
  void forEachEntry(size_t frame, const std::function<void(const Parts&)>& visit) const;

  ByStream<Bytes> streams_;
  bool hasWitnesses_;
  std::vector<Frame> frames_;
  size_t rawSize_ = 0;
};

}  // namespace perdix::pipeline::split
