// A window: a run of blocks within one epoch, capped in size. It is what bounds the pipeline's memory.
#pragma once

#include "chainstate/loaded_chain.hpp"
#include "consensus/core_tip.hpp"
#include "index/join.hpp"
#include "pipeline/block_queue.hpp"
#include "rules/context.hpp"

namespace perdix::pipeline {

/// Some of a window's blocks, and where to find them again.
struct PlacedPiece {
  index::FramePiece piece;
  index::Ref start;
  size_t blocks = 0;
};

struct WindowBlock : chainstate::PlacedBlock {
  size_t firstTx = 0;  ///< Its first transaction's number in the window.
  Slot timeHorizon;
  consensus::Claim claim;
  /// The frame that holds it, if it may have a hint.
  const Frame* frame = nullptr;
};

/// Once applied, it holds all that verifying its blocks needs, and no longer changes.
struct Window {
  std::vector<std::shared_ptr<const Frame>> frames;
  std::vector<PlacedPiece> pieces;
  std::vector<WindowBlock> blocks;
  std::optional<index::Join> join;
  std::vector<ledger::TxEffects> effects;
  std::optional<rules::Environment> environment;
  /// As the window began.
  std::shared_ptr<const consensus::Electorate> electorate;
};

/// What applying blocks depends on, besides the chain.
struct ApplyInputs {
  UnixTime now = 0;
  const consensus::Checkpoints& checkpoints;
  /// Ends a long run of empty epochs, with a `BlockFailure` that names no fault.
  const std::atomic<bool>& interrupted;
};

/// Takes a window from the front of `waiting`, and applies it to the state, verifying nothing that can be verified
/// later. All earlier windows must be stored if it begins an epoch. Throws `BlockFailure`, after which the state is
/// unusable, and `window.pieces` covers the block that failed.
void applyWindow(Window& window, std::deque<QueuedBlock>& waiting, chainstate::WorkingState& state,
                 const ApplyInputs& inputs);

/// Makes the index entries of the window that was last applied. They wait in the state for its next segment.
void indexWindow(const Window& window, chainstate::LoadedChain& loaded, chainstate::Keeping keeping);

/// Writes one segment for all windows since `from`. The UTxO cache then keeps up to `cachedBytes`.
void storeWindows(chainstate::WorkingState& state, index::Ref from, chainstate::Keeping keeping, size_t cachedBytes);

}  // namespace perdix::pipeline
