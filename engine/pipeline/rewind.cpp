#include "pipeline/rewind.hpp"

#include <limits>

namespace perdix::pipeline {
namespace {

// A query reads all that is abandoned, and each commit lists it.
constexpr u64 kMostAbandonedBytes = 16 << 20;
constexpr size_t kMostAbandonedPieces = 512;
/// About a day on mainnet.
constexpr u64 kAbandonedForBlocks = 5000;

/// The level of a block is that which the whole chain now has for it.
chainstate::StoredChain withLevelsOf(const chainstate::Summary& chain, chainstate::StoredChain state) {
  const std::optional<consensus::Tip>& tip = state.summary.position.tip;
  state.summary.consensusThrough =
      chain.consensusThrough && tip ? std::optional(std::min(*chain.consensusThrough, tip->slot)) : std::nullopt;
  return state;
}

void abandon(chainstate::Summary& next, const chainstate::StoredChain& left, u64 from) {
  const u64 keptUntil = next.position.blocks + kAbandonedForBlocks;
  for (const chainstate::StoredPiece& stored :
       chainstate::piecesOf(left.tables, std::max(from, left.summary.prunedBefore), left.summary.position.chainBytes)) {
    next.abandoned.push_back({stored.piece, keptUntil});
  }
  size_t kept = 0;
  u64 bytes = 0;
  for (auto piece = next.abandoned.rbegin(); piece != next.abandoned.rend() && kept < kMostAbandonedPieces; ++piece) {
    bytes += piece->size;
    if (bytes > kMostAbandonedBytes) break;
    ++kept;
  }
  next.abandoned.erase(next.abandoned.begin(), next.abandoned.end() - static_cast<ptrdiff_t>(kept));
}

}  // namespace

std::optional<chainstate::Stop> replay(Pipeline& pipeline, std::span<const chainstate::StoredPiece> pieces) {
  for (const chainstate::StoredPiece& stored : pieces) {
    // These blocks were not from the future when they came, whatever the clock says now.
    if (!pipeline.add({"the store", stored.piece}, std::numeric_limits<UnixTime>::max())) break;
  }
  std::optional<chainstate::Stop> stop = pipeline.finish();
  if (stop && stop->error) std::rethrow_exception(stop->error);
  return stop;
}

chainstate::StoredChain restore(const Job& job, const chainstate::Summary& chain,
                                const chainstate::RestorePoint* point) {
  if (!point) return job.store.firstState(job.scheduler);
  chainstate::StoredChain state{job.store.replica().database().open(point->tables), {point->state}};
  state.summary.prunedBefore = chain.prunedBefore;
  return withLevelsOf(chain, std::move(state));
}

chainstate::StoredChain reapply(const Job& job, const chainstate::Summary& chain, chainstate::StoredChain start,
                                std::span<const chainstate::StoredPiece> pieces) {
  if (pieces.empty()) return start;
  start.summary.consensusThrough = chain.consensusThrough;
  Pipeline pipeline(job, job.store.replica(), std::move(start), {.verify = false},
                    [&job](const chainstate::StoredChain&) { job.store.replica().database().collectGarbage(); });
  replay(pipeline, pieces);
  return withLevelsOf(chain, pipeline.released());
}

const chainstate::RestorePoint* restorePointFor(const chainstate::StoredChain& chain, u64 offset) {
  const chainstate::RestorePoint* newest = nullptr;
  for (const chainstate::RestorePoint& point : chain.restorePoints) {
    if (point.state.position.chainBytes <= offset) newest = &point;
  }
  return newest;
}

chainstate::StoredChain stateAt(const Job& job, u64 offset) {
  const std::shared_ptr<const chainstate::StoredChain> chain = job.store.replica().committed();
  if (offset == chain->summary.position.chainBytes) return *chain;
  chainstate::StoredChain start = restore(job, chain->summary, restorePointFor(*chain, offset));
  const u64 from = start.summary.position.chainBytes;
  if (from < chain->summary.prunedBefore) return start;
  // Damaged blocks may share a frame with those of a fork that no source has any more, and so be past mending.
  const auto damage = store::damageIn(
      [&] { start = reapply(job, chain->summary, start, chainstate::piecesOf(chain->tables, from, offset)); });
  if (damage) job.store.noteDamage(*damage);
  return start;
}

chainstate::StoredChain switchTo(chainstate::ChainStore& store, const chainstate::StoredChain& state,
                                 u64 intersection) {
  const std::shared_ptr<const chainstate::StoredChain> left = store.replica().committed();
  chainstate::StoredChain next = store.successor(state);
  std::erase_if(next.restorePoints, [&](const chainstate::RestorePoint& point) {
    return point.state.position.chainBytes > intersection ||
           point.state.position.chainBytes < state.summary.prunedBefore;
  });
  next.summary.prunedBefore = state.summary.prunedBefore;
  if (intersection == left->summary.position.chainBytes) return next;

  const auto last = index::recordBefore(left->tables, intersection);
  const chainstate::Position& tip = left->summary.position;
  next.summary.rollback =
      last ? chainstate::Rollback{tip.tip->height - last->height, last->slot} : chainstate::Rollback{tip.blocks};
  abandon(next.summary, *left, intersection);
  return next;
}

void cutBackTo(chainstate::ChainStore& store, const chainstate::StoredChain& state) {
  store.commit(switchTo(store, state, state.summary.position.chainBytes));
}

void pinCheckpoints(const Job& job, chainstate::PinnedCheckpoints checkpoints) {
  if (checkpoints == *job.store.checkpoints()) return;
  job.store.tidy();
  for (const auto& [height, hash] : checkpoints.blocks) {
    const auto block = index::recordAtHeight(job.store.replica().committed()->tables, height);
    if (!block || block->hash == hash) continue;
    const chainstate::StoredChain state = stateAt(job, block->ref.offset);
    // The next sync finds that the checkpoints are not pinned, and begins again.
    if (job.progress.interrupted) return;
    cutBackTo(job.store, state);
    break;
  }
  job.store.setCheckpoints(std::move(checkpoints));
}

}  // namespace perdix::pipeline
