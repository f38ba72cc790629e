// Turns frames into the new blocks of the chain, in order, with the pool parsing a few frames ahead.
#pragma once

#include <deque>

#include "base/scheduler.hpp"
#include "chainstate/replica.hpp"
#include "pipeline/frame.hpp"

namespace perdix::pipeline {

struct QueuedBlock {
  std::shared_ptr<const Frame> frame;
  const Block* block = nullptr;
};

/// The frames that were not taken, since the first of them was stored with padding.
struct ReturnedFrames {
  std::vector<FrameSource> sources;
  /// The end, in the archive, of the frames that were taken.
  u64 archiveNeeded = 0;
};

class BlockQueue {
 public:
  /// Blocks up to `tip` are passed over, and the queue ends after `toSlot`.
  BlockQueue(store::Archive& archive, const Genesis& genesis, Scheduler& scheduler,
             const std::optional<consensus::Tip>& tip, std::optional<Slot> toSlot);

  void add(FrameSource source);

  /// Whether `take` should be called now, rather than more frames added.
  bool due() const;
  bool empty() const { return frames_.empty(); }
  /// The new blocks of the next frame. Waits for it to be parsed.
  std::vector<QueuedBlock> take();

  /// From a frame that was stored with padding on, it sets all frames aside until this is called.
  ReturnedFrames takeBack() { return {std::exchange(returned_, {}), archiveNeeded_}; }

  /// Whether it takes no more.
  bool ended() const { return ended_; }
  /// What is wrong, if anything, once all is taken. `chain` is the one that took the blocks.
  std::optional<chainstate::Stop> stop(const chainstate::StoredChain& chain) const;

 private:
  struct Pending {
    FrameSource source;
    std::shared_ptr<Frame> frame;
    std::unique_ptr<TaskGroup> parsing;
  };
  void parseAhead();
  bool alreadyStored(const Header& header);
  void end(std::optional<chainstate::Stop> stop);

  store::Archive& archive_;
  const Genesis& genesis_;
  Scheduler& scheduler_;
  size_t parseAhead_;
  /// Until the source has caught up with it.
  std::optional<consensus::Tip> storedTip_;
  std::optional<consensus::Tip> lastPassedOver_;
  std::optional<Slot> toSlot_;
  std::deque<Pending> frames_;
  std::vector<FrameSource> returned_;
  u64 archiveNeeded_ = 0;
  bool ended_ = false;
  std::optional<chainstate::Stop> stop_;
};

}  // namespace perdix::pipeline
