// The windows that are applied but not yet committed, oldest first.
//
// A window's headers are verified at once. Its transactions are too at `full`; at `consensus` they wait to see
// whether the core tip passes them. It can be committed when its own checks have passed, and those of the blocks that
// it relies on: the ones that vouch for it, and the k after it, under which a batched signature counts as buried.
#pragma once

#include "sync/progress.hpp"
#include "sync/verify.hpp"

namespace perdix::sync {

class Backlog {
 public:
  /// `state` is that of `committed`.
  Backlog(const Summary& committed, WorkingState& state, Validation validation, bool verify, Progress& progress);

  /// `state` is as the window left it.
  void add(std::unique_ptr<const Window> window, const WorkingState& state);

  /// Waits for as many checks as keeps memory bounded, and returns the newest state that may now be committed, if
  /// there is one. Throws `BlockFailure`.
  std::optional<Snapshot> settle();
  /// Likewise, where the chain ends: waits for everything.
  std::optional<Snapshot> settleAll(const store::Archive& archive);

  /// Every block that `settle` has not returned.
  std::vector<PlacedPiece> pieces() const;

 private:
  struct Entry {
    store::Tables tables;
    Position position;
    std::vector<PlacedPiece> pieces;
    /// Null once it has passed.
    std::unique_ptr<Verification> verification;
    VerifiedCounts verified;
    bool transactionsDecided = false;
    std::optional<Slot> consensusThrough;
    /// How many of the chain's blocks must be verified before this is committed.
    u64 reliesOn = 0;
  };

  void decideTransactions(bool atEnd);
  void awaitChecks(size_t mayRemain);
  std::optional<Snapshot> release(u64 verifiedBlocks);

  const Genesis& genesis_;
  Scheduler& scheduler_;
  Progress& progress_;
  Summary summary_;
  bool verify_;
  /// Only at `consensus`.
  std::optional<consensus::CoreTip> coreTip_;
  std::deque<Entry> entries_;
  u64 verifiedBlocks_ = 0;
};

}  // namespace perdix::sync
