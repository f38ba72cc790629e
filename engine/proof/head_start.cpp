// The verdict on a snapshot, and the takeover that follows it.
#include "pipeline/rewind.hpp"
#include "proof/front_blocks.hpp"
#include "proof/proof.hpp"
#include "proof/reports.hpp"

namespace perdix::proof {
namespace {

/// For a proof whose chain lacks the snapshot's block: whether it has left that block behind. A source that is stale,
/// or that offers a worse chain than the front has, shows nothing. But a front can claim any height, so its chain does
/// not count against one that has buried the slot under k blocks.
bool hasPassedBy(const chainstate::Position& proof, const consensus::Tip& block, chainstate::ChainStore& front) {
  if (!proof.tip || proof.tip->slot < block.slot) return false;
  if (proof.finality.immutableTip && proof.finality.immutableTip->slot >= block.slot) return true;
  // Damage may have cost the front the blocks that would speak for it.
  return !front.damage() &&
         consensus::praosPrefers(proof.tipView, front.replica().committed()->summary.position.tipView);
}

/// Why the proof has refused this block, if it would refuse every copy of it.
std::optional<chainstate::Refusal> lastingRefusal(chainstate::ChainStore& proof, const Hash32& block) {
  std::optional<chainstate::Refusal> refusal = proof.invalidBlocks().find(block);
  const Calendar calendar = proof.replica().committed()->summary.position.calendar;
  // A Byron block may have been refused for a body that was not its own.
  const bool isPastByron =
      refusal && calendar.shelleyStart && refusal->slot >= calendar.firstSlot(*calendar.shelleyStart);
  return isPastByron ? refusal : std::nullopt;
}

}  // namespace

void Proof::endHeadStart(ChainStates& states, const std::optional<Hash32>& ancestor) {
  if (!states.proof()) return;
  chainstate::ChainStore& proof = *states.proof()->store;
  proof.expectNotSetBack();
  alignWithFront(states, scheduler_, progress_);
  if (progress_.interrupted) return;

  chainstate::Start start = states.start().value();
  const auto block = index::recordOf(proof.replica().committed()->tables, start.block.hash);
  if (const auto invalid = ancestor && !block ? lastingRefusal(proof, *ancestor) : std::nullopt) {
    start.report = invalidAncestorReport(start.block, *invalid);
  } else if (!block) {
    if (!hasPassedBy(proof.replica().committed()->summary.position, start.block, *states.shown().store)) return;
    start.report = missingBlockReport(start.block);
  } else if (block->slot < start.block.slot) {
    // Its state there was not kept within reach.
    start.report = misplacedBlockReport(start.block, block->slot);
  } else if (!start.matched && !judgeLedger(states, block->end().offset, start)) {
    return;
  }
  takeOver(states, std::move(start));
}

bool Proof::judgeLedger(ChainStates& states, u64 offset, chainstate::Start& start) {
  chainstate::ChainStore& proof = *states.proof()->store;
  const chainstate::StoredChain actual = pipeline::stateAt(jobOn(proof), offset);
  if (progress_.interrupted) return false;
  if (actual.summary.position.chainBytes != offset) {
    // Damage has cost it a block or the restore point on the way there, so a sync must bring it to the snapshot again.
    pipeline::cutBackTo(proof, actual);
    return false;
  }

  // The digest was taken as the snapshot came in. So a true one is proven whatever has happened to the front since.
  const std::optional<Hash32> digest = digestOf(actual.tables, proof.genesis());
  if (!digest) return false;
  if (digest == start.digest) {
    // To hash a large ledger takes long, so it is not done again after a kill.
    start.matched = true;
    proof.setStart(start);
    return true;
  }

  std::optional<Differences> differences;
  try {
    store::Tables claimed;
    if (alone_([&] { claimed = states.shown().store->firstState(scheduler_).tables; }))
      differences = compare(claimed, actual.tables, proof.genesis());
  } catch (const std::runtime_error&) {
    // The proof's tables have just been read whole, so it is the front's that are damaged, or too wrong to be read.
    start.report = ledgerReport(start.block, {});
    return true;
  }
  // The digests decide, even if no difference shows. A store reads back its ledger in canonical form, which hides such
  // lies as nonces of another epoch, and the front has checked its blocks against those.
  if (differences) start.report = ledgerReport(start.block, *differences);
  return differences.has_value();
}

void Proof::takeOver(ChainStates& states, chainstate::Start start) {
  chainstate::ChainStore& proof = *states.proof()->store;
  chainstate::ChainStore& front = *states.shown().store;
  const bool isProven = !start.report;
  start.state = isProven ? chainstate::Start::State::Proven : chainstate::Start::State::Disproven;
  // Most blocks are taken while the front goes on, so that it is held up only for the last few.
  if (isProven) takeFrontBlocks(jobOn(proof), front);
  alone_([&] {
    alignWithFront(states, scheduler_, progress_);
    if (isProven) takeFrontBlocks(jobOn(proof), front);
    if (progress_.interrupted) return;
    if (isProven) takeFrontNotes(proof, front);
    states.dropFront(std::move(start));
  });
}

void alignWithFront(ChainStates& states, Scheduler& scheduler, pipeline::Progress& progress) {
  alignWatches(states);
  const auto checkpoints = states.shown().store->checkpoints();
  if (*checkpoints != chainstate::PinnedCheckpoints())
    pipeline::pinCheckpoints({*states.proof()->store, scheduler, progress}, *checkpoints);
}

void alignWatches(ChainStates& states) {
  if (!states.proof()->keeper) return;
  watch::Keeper& keeper = *states.proof()->keeper;
  const auto wanted = states.shown().keeper->view().second->watches;
  const auto watched = keeper.view().second->watches;
  for (const watch::Watch& watch : *watched) {
    if (std::ranges::count(*wanted, watch.id(), &watch::Watch::id) == 0) keeper.unwatch(watch.id());
  }
  for (const watch::Watch& watch : *wanted) {
    const auto same = std::ranges::find(*watched, watch.id(), &watch::Watch::id);
    if (same != watched->end() && same->owner().gap >= watch.owner().gap) continue;
    // Only an account has a gap.
    const u64 gap = watch.owner().kind == query::Owner::Kind::Account ? watch.owner().gap : query::kDefaultGap;
    query::FrameCache frames;
    query::Owner owner = query::identify(watch.id(), keeper.reader(frames), gap);
    // The front may have found money beyond the gap, whose history is wanted too.
    std::ranges::transform(owner.reached, watch.keys(), owner.reached.begin(), std::ranges::max);
    keeper.watch(owner);
  }
}

std::optional<chainstate::Start> disproofBy(const consensus::Checkpoints& checkpoints, ChainStates& states) {
  if (!states.proof()) return std::nullopt;
  chainstate::Start start = states.start().value();
  const auto checkpoint = checkpoints.find(start.block.height);
  if (start.block.boundary || checkpoint == checkpoints.end() || checkpoint->second == start.block.hash)
    return std::nullopt;
  start.state = chainstate::Start::State::Disproven;
  start.report = checkpointReport(start.block, checkpoint->second);
  return start;
}

}  // namespace perdix::proof
