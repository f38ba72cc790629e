#include "pipeline/pipeline.hpp"

namespace perdix::pipeline {
namespace {

// Several windows share a segment, which saves merging, commits, and all work on the outputs that die meanwhile. These
// limits are in full windows, and so follow the memory budget.
constexpr size_t kMostWindowsPerSegment = 16;
constexpr size_t kMostUnwrittenWindows = 5;
constexpr size_t kCachedWindows = 8;

/// Whatever is not written is lost to a kill, and on a slow line a segment would take minutes to fill.
constexpr UnixTime kLongestUnwritten = 5'000;
/// A rollback starts from a commit, so blocks that are young enough for one get a commit for each window.
constexpr UnixTime kRollbackAge = 24 * 3'600'000;

}  // namespace

Pipeline::Pipeline(const Job& job, chainstate::Replica& replica, chainstate::StoredChain start, const Options& options,
                   Release release)
    : job_(job), replica_(replica), options_(options), release_(std::move(release)), released_(std::move(start)) {
  options_.windowSize = std::min(options_.windowSize, job.store.windowLimit);
  restart();
  const chainstate::Position& position = released_.summary.position;
  job_.progress.begin(slotOrZero(position.tip), position.chainBytes);
}

bool Pipeline::add(FrameSource source, UnixTime now) {
  now_ = now;
  if (!storedAt_) storedAt_ = now;
  guarded([&] {
    queue_->add(std::move(source));
    while (queue_->due() && !job_.progress.interrupted) takeFrame();
    release(backlog_->settle());
  });
  return !failure_ && !needsWitnesses() && !queue_->ended() && !job_.progress.interrupted;
}

void Pipeline::parseAll() {
  guarded([&] {
    while (!queue_->empty() && !job_.progress.interrupted) takeFrame();
  });
}

std::optional<chainstate::Stop> Pipeline::finish() {
  guarded([&] { drain(true); });
  if (loaded_->state.position.chainBytes == storedBytes_) {
    loaded_->state.utxoCache = {};
    replica_.keepLoaded(std::move(loaded_));
  }
  if (needsWitnesses()) return std::nullopt;
  if (failure_ && (failure_->refusal || failure_->error)) return failure_;
  if (job_.progress.interrupted) return std::nullopt;
  return queue_->stop(released_);
}

void Pipeline::takeFrame() {
  const chainstate::WorkingState& state = loaded_->state;
  for (QueuedBlock& queued : queue_->take()) {
    const Block& block = *queued.block;
    const Calendar& calendar = state.ledger.calendar;
    if (!waiting_.empty() &&
        (waitingSize_ >= options_.windowSize ||
         calendar.epochOf(block.header.slot) != calendar.epochOf(waiting_.front().block->header.slot))) {
      closeWindow(false);
    }
    waitingSize_ += block.raw.size();
    waiting_.push_back(std::move(queued));
  }
  if (waiting_.empty()) return;
  job_.progress.reach(Progress::Parsed, waiting_.back().block->header.slot, state.position.chainBytes + waitingSize_);
}

void Pipeline::closeWindow(bool exact) {
  const chainstate::Position& position = loaded_->state.position;
  const u64 start = position.chainBytes;
  const ledger::State& ledger = loaded_->state.ledger;
  if (waiting_.front().block->header.slot >= ledger.calendar.firstSlot(ledger.epoch + 1)) storeApplied(true);
  window_ = std::make_unique<Window>();
  applyWindow(*window_, waiting_, loaded_->state, {now_, job_.store.checkpoints()->blocks, job_.progress.interrupted});
  waitingSize_ -= static_cast<size_t>(position.chainBytes - start);
  job_.progress.reach(Progress::Applied, position.tipView.slot, position.chainBytes);

  // Its checks run while the disk is waited for.
  const std::shared_ptr<const Window> window = std::move(window_);
  backlog_->add(window, position, exact);
  if (&replica_ == &job_.store.replica() && job_.store.afterApply) {
    const std::vector<chainstate::PlacedBlock> blocks(window->blocks.begin(), window->blocks.end());
    job_.store.afterApply(blocks, *window->join);
  }
  indexWindow(*window, *loaded_, job_.store.keeping());
  if (exact || isStoreDue()) storeApplied(!exact || !waiting_.empty());
  if (exact) {
    // A raise only reads the archive, which another thread may be writing.
    if (&replica_ == &job_.store.replica()) job_.store.archive().flush();
    replica_.database().flush(loaded_->state.tables);
  }
  release(backlog_->settle());
}

bool Pipeline::isStoreDue() const {
  const chainstate::Position& position = loaded_->state.position;
  return position.chainBytes - storedBytes_ >= u64{kMostWindowsPerSegment} * options_.windowSize ||
         loaded_->state.unwrittenBytes() >= kMostUnwrittenWindows * options_.windowSize ||
         now_ - storedAt_.value_or(now_) >= kLongestUnwritten ||
         position.calendar.timeOf(position.tip->slot) + kRollbackAge >= now_;
}

void Pipeline::storeApplied(bool more) {
  chainstate::WorkingState& state = loaded_->state;
  if (state.position.chainBytes == storedBytes_) return;
  storeWindows(state, {storedBytes_}, job_.store.keeping(), more ? kCachedWindows * options_.windowSize : 0);
  backlog_->noteStored(state);
  storedBytes_ = state.position.chainBytes;
  storedAt_ = now_;
}

void Pipeline::drain(bool interruptible) {
  const auto goOn = [&] { return !needsWitnesses() && (!interruptible || !job_.progress.interrupted); };
  while (!queue_->empty() && goOn()) takeFrame();
  while (!waiting_.empty() && goOn()) closeWindow(waiting_.size() <= job_.store.genesis().securityParam);
  if (!goOn() && backlog_->isSlowToEnd()) return release(backlog_->settle());
  storeApplied(false);
  release(backlog_->settleAll(job_.store.archive()));
}

void Pipeline::release(std::optional<chainstate::StoredChain> stored) {
  if (!stored) return;
  released_ = std::move(*stored);
  release_(released_);
  const chainstate::Position& position = released_.summary.position;
  job_.progress.reach(Progress::Committed, position.tip->slot, position.chainBytes);
}

void Pipeline::guarded(const std::function<void()>& step) {
  if (failure_) return;
  std::function<void()> attempt = step;
  while (true) {
    try {
      attempt();
      return;
    } catch (const chainstate::BlockFailure& failure) {
      failure_ = failure.stop;
      std::vector<PlacedPiece> pieces = backlog_->pieces();
      if (window_) pieces.insert(pieces.end(), window_->pieces.begin(), window_->pieces.end());
      restart();
      for (auto [piece, start, blocks] : pieces) {
        if (start >= failure.block) break;
        piece.size = static_cast<u32>(std::min<u64>(piece.size, failure.block.offset - start.offset));
        queue_->add({"the store", piece});
      }
      attempt = [this] { drain(false); };
    }
  }
}

void Pipeline::restart() {
  queue_.reset();
  backlog_.reset();
  window_.reset();
  waiting_.clear();
  waitingSize_ = 0;

  const Genesis& genesis = job_.store.genesis();
  // The old one goes before another is loaded, since two may not fit.
  loaded_ = replica_.takeLoaded(released_.tables);
  if (!loaded_) loaded_ = std::make_unique<chainstate::LoadedChain>(replica_, genesis, job_.scheduler, released_);
  storedBytes_ = released_.summary.position.chainBytes;
  backlog_.emplace(released_.summary, loaded_->state,
                   Backlog::Options{options_.validation, options_.verify, options_.windowSize,
                                    job_.store.keeping() == chainstate::Keeping::Wallet},
                   job_.progress);
  queue_.emplace(job_.store.archive(), genesis, job_.scheduler, released_.summary.position.tip, options_.toSlot);
}

}  // namespace perdix::pipeline
