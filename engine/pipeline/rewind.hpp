// Going back along the store's own chain: from a restore point, the stored blocks are applied again.
#pragma once

#include "chainstate/pieces.hpp"
#include "pipeline/pipeline.hpp"

namespace perdix::pipeline {

/// Runs stored blocks through a pipeline, to its finish.
std::optional<chainstate::Stop> replay(Pipeline& pipeline, std::span<const chainstate::StoredPiece> pieces);

/// A restore point of `chain`, or with none its first state, as a state to go on from.
chainstate::StoredChain restore(const Job& job, const chainstate::Summary& chain,
                                const chainstate::RestorePoint* point);

/// `start`, with stored blocks of `chain` applied to it. They were validated when they came, and are not again.
chainstate::StoredChain reapply(const Job& job, const chainstate::Summary& chain, chainstate::StoredChain start,
                                std::span<const chainstate::StoredPiece> pieces);

/// The newest at or before an offset. Null stands for the first state.
const chainstate::RestorePoint* restorePointFor(const chainstate::StoredChain& chain, u64 offset);

/// The committed chain's state at an offset between two blocks, not itself committed. It is an earlier one if the job
/// is interrupted or a block is damaged, and genesis if the blocks needed are no longer kept.
chainstate::StoredChain stateAt(const Job& job, u64 offset);

/// What to commit in order to leave the committed chain at `intersection`, for a state that shares the blocks before
/// that.
chainstate::StoredChain switchTo(chainstate::ChainStore& store, const chainstate::StoredChain& state, u64 intersection);

/// Ends the committed chain at a state from `stateAt`.
void cutBackTo(chainstate::ChainStore& store, const chainstate::StoredChain& state);

/// Replaces the store's checkpoints, and cuts its chain back to before the first that it contradicts. It changes
/// nothing if it is interrupted.
void pinCheckpoints(const Job& job, chainstate::PinnedCheckpoints checkpoints);

}  // namespace perdix::pipeline
