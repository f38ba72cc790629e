#include "pipeline/block_queue.hpp"

#include "index/blocks.hpp"

namespace perdix::pipeline {

BlockQueue::BlockQueue(store::Archive& archive, const Genesis& genesis, Scheduler& scheduler,
                       const std::optional<consensus::Tip>& tip, std::optional<Slot> toSlot)
    : archive_(archive),
      genesis_(genesis),
      scheduler_(scheduler),
      parseAhead_(2 * scheduler.threads() + 2),
      storedTip_(tip),
      toSlot_(toSlot) {}

void BlockQueue::add(FrameSource source) {
  if (ended_) return;
  if (!returned_.empty()) return returned_.push_back(std::move(source));
  frames_.push_back({std::move(source)});
  parseAhead();
}

bool BlockQueue::due() const {
  return frames_.size() > parseAhead_ || (!empty() && frames_.front().parsing->finished());
}

void BlockQueue::parseAhead() {
  for (size_t i = 0; i < std::min(parseAhead_, frames_.size()); ++i) {
    Pending& pending = frames_[i];
    if (pending.parsing) continue;
    pending.parsing = std::make_unique<TaskGroup>(scheduler_, Work::Parse);
    pending.parsing->run([this, &pending] { pending.frame = parseFrame(pending.source, archive_, genesis_); });
  }
}

std::vector<QueuedBlock> BlockQueue::take() {
  frames_.front().parsing->wait();
  const std::shared_ptr<Frame> frame = std::move(frames_.front().frame);
  if (frame->storedWithPadding) {
    // They are copied, since tasks may still be reading them.
    for (const Pending& pending : frames_) returned_.push_back(pending.source);
    frames_.clear();
    return {};
  }
  frames_.pop_front();
  parseAhead();

  std::vector<QueuedBlock> blocks;
  for (const Block& block : frame->blocks) {
    if (toSlot_ && block.header.slot > *toSlot_) end(std::nullopt);
    if (!ended_ && alreadyStored(block.header)) continue;
    if (ended_) break;
    blocks.push_back({frame, &block});
  }
  if (!ended_ && frame->stop) {
    const bool beyond = toSlot_ && frame->stop->refusal && frame->stop->refusal->slot > *toSlot_;
    end(beyond ? std::nullopt : frame->stop);
  }
  if (!blocks.empty() && !frame->stored) frame->stored = archive_.append(std::exchange(frame->packed, {}));
  if (!blocks.empty()) archiveNeeded_ = std::max(archiveNeeded_, frame->stored->end());
  return blocks;
}

bool BlockQueue::alreadyStored(const Header& header) {
  if (!storedTip_) return false;
  const consensus::Tip tip = *storedTip_;
  const bool follows = header.previous == tip.hash;
  if (!follows && header.slot <= tip.slot) {
    lastPassedOver_ = consensus::Tip::of(header);
    if (header.hash == tip.hash) storedTip_.reset();
    return true;
  }
  if (!follows) end(chainstate::Stop{.elsewhere = true});
  storedTip_.reset();
  return false;
}

std::optional<chainstate::Stop> BlockQueue::stop(const chainstate::StoredChain& chain) const {
  const bool endsElsewhere = !stop_ && storedTip_ && lastPassedOver_ &&
                             !chain.summary.isBeforeSnapshot(lastPassedOver_->slot) &&
                             !index::recordOf(chain.tables, lastPassedOver_->hash);
  return endsElsewhere ? chainstate::Stop{.elsewhere = true} : stop_;
}

void BlockQueue::end(std::optional<chainstate::Stop> stop) {
  ended_ = true;
  stop_ = std::move(stop);
  frames_.clear();
}

}  // namespace perdix::pipeline
