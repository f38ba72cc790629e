// From frames to commits. One thread drives it, and all the work is done on the pool:
//
//   feed     parses frames, a few ahead                          (feed.hpp, frame.hpp)
//   window   joins inputs, applies blocks, writes a segment      (window.hpp)
//   backlog  verifies in the background, and releases commits    (backlog.hpp, verify.hpp)
//
// The state runs ahead of verification, so when a block fails, later ones may have been applied already. Nothing is
// undone: the pipeline loads the last commit and runs again over the stored blocks before the one that failed. That
// run can find an earlier failure, which then takes its place, so the block refused is always the first invalid one.
#pragma once

#include "sync/backlog.hpp"

namespace perdix::sync {

class Pipeline {
 public:
  struct Options {
    Validation validation = Validation::Full;
    std::optional<Slot> toSlot;
    /// A window closes at this many raw bytes, or at the epoch's end.
    size_t windowSize = 16 << 20;
    /// False only to time indexing alone, in a store that is then deleted (api/bench/indexing.cpp).
    bool verify = true;
    /// May add to a summary just before it is committed.
    std::function<void(Summary&)> amend;
  };

  Pipeline(Replica& replica, store::Archive& archive, const Genesis& genesis, Scheduler& scheduler, Progress& progress,
           Options options);
  ~Pipeline() { progress_.end(); }

  /// Returns when there is room for more, or false if no more is wanted. `now` is the local clock.
  bool add(FrameSource source, UnixTime now);

  /// Commits every valid block that was added, or if interrupted, those already applied. Says why it stopped short.
  std::optional<Stop> finish();

 private:
  /// Runs `step`, and if a block fails, ends the chain before it.
  void guarded(const std::function<void()>& step);
  void restart();
  void takeFrame();
  void closeWindow();
  void drain(bool interruptible);
  void commit(std::optional<Snapshot> snapshot);

  Replica& replica_;
  store::Archive& archive_;
  const Genesis& genesis_;
  Scheduler& scheduler_;
  Progress& progress_;
  Options options_;
  UnixTime now_ = 0;

  std::optional<WorkingState> state_;
  std::optional<Backlog> backlog_;
  std::optional<Feed> feed_;
  std::deque<FedBlock> waiting_;
  size_t waitingSize_ = 0;
  /// The window being applied.
  std::unique_ptr<Window> window_;
  /// Set by a failure, when all that could be committed has been.
  std::optional<Stop> failure_;
};

}  // namespace perdix::sync
