// The windows that are applied but not yet committed, oldest first.
//
// A window's headers are verified at once. Its transactions are too at `full`; at `consensus` they wait to see
// whether the core tip passes them. It can be committed when its own checks have passed, and those of the blocks that
// it relies on: the ones that vouch for it, and the k after it, under which a batched signature counts as buried.
// Several windows share one segment, and only the last of them has a state that can be committed.
//
// Transactions without witnesses (chain/stand_in.hpp) cannot be checked. So their blocks are committed only once the
// core tip has passed them and k blocks follow. If that does not happen, the backlog gets stuck, and commits no more.
#pragma once

#include "pipeline/progress.hpp"
#include "pipeline/verify.hpp"

namespace perdix::pipeline {

class Backlog {
 public:
  struct Options {
    chainstate::Validation validation = chainstate::Validation::Full;
    bool verify = true;
    size_t windowSize = 0;
    bool mayLackWitnesses = false;
  };
  /// `state` is that of `start`.
  Backlog(const chainstate::Summary& start, chainstate::WorkingState& state, const Options& options,
          Progress& progress);

  /// `position` is as the window left it. A window that is known to lie within the chain's last k blocks is `exact`:
  /// its signatures are verified at once as libsodium does, and not in batches first.
  void add(std::shared_ptr<const Window> window, const chainstate::Position& position, bool exact);
  /// Notes that the state is written as the newest window left it.
  void noteStored(const chainstate::WorkingState& state);

  /// Waits for as many checks as keeps memory bounded, and returns the newest state that may now be committed, if
  /// there is one. Throws `BlockFailure`.
  std::optional<chainstate::StoredChain> settle();
  /// Likewise, where the chain ends: waits for everything.
  std::optional<chainstate::StoredChain> settleAll(const store::Archive& archive);

  /// Whether `settleAll` would verify so many signatures again that a user who has asked for a stop would wait long.
  bool isSlowToEnd() const;

  /// Whether it holds blocks that it can commit only if they come again with their witnesses.
  bool isStuck() const { return isStuck_; }

  /// Every block that `settle` has not returned.
  std::vector<PlacedPiece> pieces() const;

 private:
  struct Entry {
    /// Unless its changes were left for a later window to write.
    std::optional<store::Tables> tables;
    chainstate::Position position;
    std::vector<PlacedPiece> pieces;
    /// Null once it has passed.
    std::unique_ptr<Verification> verification;
    chainstate::VerifiedCounts verified;
    bool exact = false;
    bool transactionsDecided = false;
    std::optional<Slot> consensusThrough;
    /// How many of the chain's blocks must be verified before this is committed.
    u64 reliesOn = 0;
    /// The number of its last block without witnesses, until the core tip has passed that. Otherwise zero.
    u64 awaitsCoreTip = 0;
  };

  void decideTransactions(bool atEnd);
  /// False if it waits for more blocks. Unless `followsTrusted`, an earlier window still awaits the core tip.
  bool decide(Entry& entry, bool atEnd, bool followsTrusted);
  void awaitChecks(size_t mayRemain);
  std::optional<chainstate::StoredChain> release(u64 verifiedBlocks);

  const Genesis& genesis_;
  Scheduler& scheduler_;
  Progress& progress_;
  chainstate::Summary summary_;
  Options options_;
  /// Only at `consensus`.
  std::optional<consensus::CoreTip> coreTip_;
  std::deque<Entry> entries_;
  u64 verifiedBlocks_ = 0;
  /// The number of the last block without witnesses, or zero.
  u64 lastLacking_ = 0;
  bool isStuck_ = false;
};

}  // namespace perdix::pipeline
