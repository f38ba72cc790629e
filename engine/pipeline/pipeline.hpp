// From frames to validated states. One thread drives it, and all the work is done on the pool:
//
//   queue    parses frames, a few ahead                          (block_queue.hpp, frame.hpp)
//   window   joins inputs, applies blocks, writes segments       (window.hpp)
//   backlog  verifies in the background, and releases states     (backlog.hpp, verify.hpp)
//
// The state runs ahead of verification, so when a block fails, later ones may have been applied already. Nothing is
// undone: the pipeline loads the last state released and runs again over the stored blocks before the one that failed.
// That run can find an earlier failure, which then takes its place, so the block refused is always the first invalid.
#pragma once

#include "chainstate/chain_store.hpp"
#include "pipeline/backlog.hpp"

namespace perdix::pipeline {

/// What any work on a store's chain needs.
struct Job {
  chainstate::ChainStore& store;
  Scheduler& scheduler;
  Progress& progress;
};

class Pipeline {
 public:
  struct Options {
    chainstate::Validation validation = chainstate::Validation::Full;
    std::optional<Slot> toSlot;
    /// A window closes at this many raw bytes, or at the epoch's end.
    size_t windowSize = 8 << 20;
    /// False for blocks that this store has validated before, and to time indexing alone (devtools/bench/indexing.cpp).
    bool verify = true;
  };
  /// Is given each state whose checks have all passed, to commit or not.
  using Release = std::function<void(const chainstate::StoredChain&)>;

  /// `start` is a state in `replica`.
  Pipeline(const Job& job, chainstate::Replica& replica, chainstate::StoredChain start, const Options& options,
           Release release);
  ~Pipeline() { job_.progress.end(); }

  /// Returns when there is room for more, or false if no more is wanted. `now` is the local clock.
  bool add(FrameSource source, UnixTime now);

  /// Returns once every frame that was added has been parsed, or if interrupted.
  void parseAll();
  /// The frames that must be added again without a place in the archive, if one was stored with padding. Ask after
  /// adding new frames that have such a place, and after `parseAll` before `finish`.
  ReturnedFrames takeBack() { return queue_->takeBack(); }

  /// Releases every valid block that was added, or if interrupted, those that are nearly done. Says why it stopped
  /// short. Call it once.
  std::optional<chainstate::Stop> finish();

  /// Whether it stopped at a block that was read whole, and not at bytes that are no block or not its header's.
  bool failedAtBlock() const { return failure_.has_value(); }
  /// Whether it stopped since it has to check blocks that came without witnesses. They must come again with them, and
  /// until then no other reason for the stop counts.
  bool needsWitnesses() const { return backlog_->isStuck(); }
  /// The last state released, or else the start.
  const chainstate::StoredChain& released() const { return released_; }

 private:
  /// Runs `step`, and if a block fails, ends the chain before it.
  void guarded(const std::function<void()>& step);
  void restart();
  void takeFrame();
  void closeWindow(bool exact);
  /// Whether the windows that are applied should be written now, and not with later ones.
  bool isStoreDue() const;
  /// Writes them, if there are any. `more` says whether further windows may follow.
  void storeApplied(bool more);
  void drain(bool interruptible);
  void release(std::optional<chainstate::StoredChain> stored);

  Job job_;
  chainstate::Replica& replica_;
  Options options_;
  Release release_;
  chainstate::StoredChain released_;
  UnixTime now_ = 0;

  std::unique_ptr<chainstate::LoadedChain> loaded_;
  std::optional<Backlog> backlog_;
  std::optional<BlockQueue> queue_;
  std::deque<QueuedBlock> waiting_;
  size_t waitingSize_ = 0;
  /// The window being applied.
  std::unique_ptr<Window> window_;
  /// How much of the chain the loaded state's tables hold, and the time when they were written.
  u64 storedBytes_ = 0;
  std::optional<UnixTime> storedAt_;
  /// Set by a failure, when all that could be released has been.
  std::optional<chainstate::Stop> failure_;
};

}  // namespace perdix::pipeline
