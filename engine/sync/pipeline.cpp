#include "sync/pipeline.hpp"

namespace perdix::sync {

Pipeline::Pipeline(Replica& replica, store::Archive& archive, const Genesis& genesis, Scheduler& scheduler,
                   Progress& progress, Options options)
    : replica_(replica),
      archive_(archive),
      genesis_(genesis),
      scheduler_(scheduler),
      progress_(progress),
      options_(std::move(options)) {
  restart();
  const Position& position = state_->position;
  progress_.begin(position.tip ? position.tip->slot : 0, position.chainBytes);
}

bool Pipeline::add(FrameSource source, UnixTime now) {
  now_ = now;
  guarded([&] {
    feed_->add(std::move(source));
    while (feed_->due() && !progress_.interrupted) takeFrame();
    commit(backlog_->settle());
  });
  return !failure_ && !feed_->ended() && !progress_.interrupted;
}

std::optional<Stop> Pipeline::finish() {
  guarded([&] { drain(true); });
  return failure_ ? failure_ : progress_.interrupted ? std::nullopt : feed_->stop();
}

void Pipeline::takeFrame() {
  for (FedBlock& fed : feed_->take()) {
    const Block& block = *fed.block;
    const Calendar& calendar = state_->ledger.calendar;
    if (!waiting_.empty() &&
        (waitingSize_ >= options_.windowSize ||
         calendar.epochOf(block.header.slot) != calendar.epochOf(waiting_.front().block->header.slot))) {
      closeWindow();
    }
    waitingSize_ += block.raw.size();
    waiting_.push_back(std::move(fed));
  }
  if (waiting_.empty()) return;
  progress_.reach(Progress::Parsed, waiting_.back().block->header.slot, state_->position.chainBytes + waitingSize_);
}

void Pipeline::closeWindow() {
  const u64 start = state_->position.chainBytes;
  window_ = std::make_unique<Window>();
  applyWindow(*window_, waiting_, *state_, now_);
  waitingSize_ -= static_cast<size_t>(state_->position.chainBytes - start);
  progress_.reach(Progress::Applied, state_->position.tip->slot, state_->position.chainBytes);

  backlog_->add(std::move(window_), *state_);
  commit(backlog_->settle());
}

void Pipeline::drain(bool interruptible) {
  const auto goOn = [&] { return !interruptible || !progress_.interrupted; };
  while (!feed_->empty() && goOn()) takeFrame();
  while (!waiting_.empty() && goOn()) closeWindow();
  commit(backlog_->settleAll(archive_));
}

void Pipeline::commit(std::optional<Snapshot> snapshot) {
  if (!snapshot) return;
  if (options_.amend) options_.amend(snapshot->summary);
  const Position position = snapshot->summary.position;
  archive_.flush();
  replica_.commit(std::move(*snapshot));
  progress_.reach(Progress::Committed, position.tip->slot, position.chainBytes);
}

void Pipeline::guarded(const std::function<void()>& step) {
  if (failure_) return;
  std::function<void()> attempt = step;
  while (true) {
    try {
      attempt();
      return;
    } catch (const BlockFailure& failure) {
      failure_ = failure.stop;
      std::vector<PlacedPiece> pieces = backlog_->pieces();
      if (window_) pieces.insert(pieces.end(), window_->pieces.begin(), window_->pieces.end());
      restart();
      for (auto [piece, start, blocks] : pieces) {
        if (start >= failure.block) break;
        piece.size = static_cast<u32>(std::min<u64>(piece.size, failure.block.offset - start.offset));
        feed_->add({"the store", piece});
      }
      attempt = [this] { drain(false); };
    }
  }
}

void Pipeline::restart() {
  feed_.reset();
  backlog_.reset();
  window_.reset();
  waiting_.clear();
  waitingSize_ = 0;

  const std::shared_ptr<const Snapshot> committed = replica_.committed();
  state_.emplace(replica_, genesis_, scheduler_, committed.get());
  backlog_.emplace(committed->summary, *state_, options_.validation, options_.verify, progress_);
  feed_.emplace(archive_, genesis_, scheduler_, state_->position.tip, options_.toSlot);
}

}  // namespace perdix::sync
