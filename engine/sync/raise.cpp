#include "sync/raise.hpp"

#include <limits>

#include "sync/pipeline.hpp"

namespace perdix::sync {
namespace {

/// Brings `replica` forward to the offset `end` of the chain that `chain` describes.
std::optional<Stop> replay(Replica& replica, const Snapshot& chain, u64 end, ChainStore& store, Scheduler& scheduler,
                           Progress& progress) {
  const u64 start = replica.committed()->summary.position.chainBytes;
  const std::optional<consensus::Tip> tip = replica.committed()->summary.position.tip;
  Pipeline pipeline(replica, store.archive(), store.genesis(), scheduler, progress, {});
  // Progress counts from genesis, however often the replay was resumed.
  progress.begin(0, 0);
  for (const auto stage : {Progress::Parsed, Progress::Applied, Progress::Verified, Progress::Committed}) {
    progress.reach(stage, tip ? tip->slot : 0, start);
  }
  chain.tables.scan(index::kFrames, keyOf(index::Ref{start + 1}), [&](const store::Entry& entry) {
    auto piece = codec::decode<index::FramePiece>(entry.value);
    const u64 pieceEnd = readBigEndian(entry.key);
    const u64 pieceStart = pieceEnd - piece.size;
    const u64 from = std::max(start, pieceStart);
    if (from >= end) return false;
    piece.start += static_cast<u32>(from - pieceStart);
    piece.size = static_cast<u32>(std::min(end, pieceEnd) - from);
    // These blocks were not from the future when they came, whatever the clock says now.
    return pipeline.add({"the store", piece}, std::numeric_limits<UnixTime>::max());
  });
  return pipeline.finish();
}

}  // namespace

std::optional<Refusal> raiseToFull(ChainStore& store, Scheduler& scheduler, Progress& progress) {
  const std::shared_ptr<const Snapshot> chain = store.replica().committed();
  if (!chain->summary.consensusThrough) return std::nullopt;

  Replica shadow(store.disk(), index::Indexing::LedgerOnly, "raise-");
  if (!shadow.committed()) commitGenesis(shadow, store.genesis(), chain->summary.network, scheduler);
  std::optional<Stop> stop = replay(shadow, *chain, chain->summary.position.chainBytes, store, scheduler, progress);
  if (stop && stop->error) std::rethrow_exception(stop->error);

  const Summary checked = shadow.committed()->summary;
  if (!stop && checked.position.chainBytes < chain->summary.position.chainBytes) return std::nullopt;
  shadow.destroy();

  if (stop) {
    commitGenesis(store.replica(), store.genesis(), chain->summary.network, scheduler);
    const auto again = replay(store.replica(), *chain, checked.position.chainBytes, store, scheduler, progress);
    if (again && again->error) std::rethrow_exception(again->error);
  }
  Snapshot raised = *store.replica().committed();
  if (stop) {
    stop->refusal->source = "the store";
    raised.summary.refused = {*stop->refusal};
  } else {
    raised.summary.consensusThrough.reset();
    raised.summary.verified = checked.verified;
  }
  store.replica().commit(std::move(raised));
  return stop ? stop->refusal : std::nullopt;
}

}  // namespace perdix::sync
