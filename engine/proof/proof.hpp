// A proof replays the chain from genesis into a second state, while the store goes on following the tip. It ends by
// comparing the two ledgers whole. There are two things that it can prove:
//
//   a snapshot   The second state is synced from sources like any other, and then takes over.          (head_start.cpp)
//   a raise      It is filled from the store's own archive at `full`, has no indices, and is deleted.  (raise.cpp)
//
// Either commits as it goes, so it resumes after an interruption or a kill. docs/internals/head-start.md says more.
#pragma once

#include "pipeline/pipeline.hpp"
#include "proof/chain_states.hpp"
#include "snapshot/comparison.hpp"
#include "snapshot/digest.hpp"

namespace perdix::proof {

/// It is for the proof's thread, while another may be changing the state that answers queries.
class Proof {
 public:
  /// Runs a step at a moment when that other thread leaves the store alone. False if it was interrupted first.
  using Alone = std::function<bool(const std::function<void()>& step)>;
  /// For a caller that has no other thread.
  static bool atOnce(const std::function<void()>& step) {
    step();
    return true;
  }

  Proof(Scheduler& scheduler, pipeline::Progress& progress, Alone alone = atOnce)
      : scheduler_(scheduler), progress_(progress), alone_(std::move(alone)) {}

  /// Judges the snapshot by the chain that the proof has. If there is a verdict, the proof becomes the store.
  /// `ancestor` is a block from which the caller has followed the hashes up to the snapshot's block.
  void endHeadStart(ChainStates& states, const std::optional<Hash32>& ancestor = std::nullopt);
  /// Checks in full what the store holds at `consensus`. If a block is refused, the store is cut back to its parent.
  std::optional<chainstate::Refusal> raise(chainstate::ChainStore& store);

 private:
  class Raise;
  using Differences = std::vector<snapshot::PartDifferences>;

  pipeline::Job jobOn(chainstate::ChainStore& store) const { return {store, scheduler_, progress_}; }
  // These read the ledgers a slice at a time, and give nothing if they are interrupted.
  std::optional<Hash32> digestOf(const store::Tables& ledger, const Genesis& genesis) const;
  std::optional<Differences> compare(const store::Tables& claimed, const store::Tables& actual,
                                     const Genesis& genesis) const;
  bool read(const store::Tables& ledger, const Genesis& genesis, snapshot::LedgerSink& sink) const;

  /// Compares the snapshot with the proof's state at this offset. False if there is no verdict yet. If the snapshot is
  /// false, it sets the report.
  bool judgeLedger(ChainStates& states, u64 offset, chainstate::Start& start);
  void takeOver(ChainStates& states, chainstate::Start start);

  Scheduler& scheduler_;
  pipeline::Progress& progress_;
  Alone alone_;
};

/// The files of an unfinished raise start with this.
constexpr const char* kRaisePrefix = "raise-";

/// Gives the proof the front's checkpoints and watch list. No round of the proof may be open.
void alignWithFront(ChainStates& states, Scheduler& scheduler, pipeline::Progress& progress);
/// Only the watch list, which may change during a round.
void alignWatches(ChainStates& states);

/// The verdict on a front's snapshot, if these checkpoints rule out its block.
std::optional<chainstate::Start> disproofBy(const consensus::Checkpoints& checkpoints, ChainStates& states);

}  // namespace perdix::proof
