#include "sync/raise.hpp"

#include "sync/rewind.hpp"

namespace perdix::sync {
namespace {

constexpr const char* kShadowPrefix = "raise-";

/// Whether an earlier run left a state that is still on the chain.
bool canResume(const Replica& shadow, const Snapshot& chain) {
  if (shadow.damage() || !shadow.committed()) return false;
  const Position& position = shadow.committed()->summary.position;
  const auto block = position.tip ? index::recordOf(chain.tables, position.tip->hash) : std::nullopt;
  return block && block->end().offset == position.chainBytes;
}

std::optional<Stop> checkInFull(const Job& job, Replica& shadow, const Snapshot& chain) {
  if (!canResume(shadow, chain)) shadow.commit(genesisSnapshot(shadow, job.store.genesis(), job.scheduler));
  const Position start = shadow.committed()->summary.position;
  Pipeline pipeline(job, shadow, *shadow.committed(), {}, [&shadow](const Snapshot& state) { shadow.commit(state); });
  // Progress counts from genesis, however often the replay was resumed.
  job.progress.begin(0, 0);
  for (const auto stage : {Progress::Parsed, Progress::Applied, Progress::Verified, Progress::Committed}) {
    job.progress.reach(stage, start.tip ? start.tip->slot : 0, start.chainBytes);
  }
  return replay(pipeline, piecesOf(chain.tables, start.chainBytes, chain.summary.position.chainBytes));
}

}  // namespace

std::optional<Refusal> raiseToFull(ChainStore& store, Scheduler& scheduler, Progress& progress) {
  const Job job{store, scheduler, progress};
  const std::shared_ptr<const Snapshot> chain = store.replica().committed();
  if (!chain->summary.consensusThrough) return std::nullopt;
  if (chain->summary.prunedBefore != 0) {
    throw Error(Fault::Input,
                "This store keeps only the newest blocks, so it cannot check the older ones again. To have all of "
                "them checked in full, sync a new store at that level.");
  }

  store.replica().dropFront();
  Replica shadow(store.disk(), index::Indexing::LedgerOnly, kShadowPrefix);
  std::optional<Stop> stop = checkInFull(job, shadow, *chain);
  const Summary checked = shadow.committed()->summary;
  if (!stop && checked.position.chainBytes < chain->summary.position.chainBytes) return std::nullopt;
  shadow.destroy();

  if (stop) cutBack(job, checked.position.chainBytes);
  Snapshot raised = *store.replica().committed();
  raised.summary.consensusThrough.reset();
  if (raised.summary.position.blocks == checked.position.blocks) raised.summary.verified = checked.verified;
  if (stop) {
    stop->refusal->source = "the store";
    raised.summary.refused = {*stop->refusal};
  }
  store.commit(std::move(raised));
  return stop ? stop->refusal : std::nullopt;
}

void dropRaise(ChainStore& store) { Replica(store.disk(), index::Indexing::LedgerOnly, kShadowPrefix).destroy(); }

}  // namespace perdix::sync
