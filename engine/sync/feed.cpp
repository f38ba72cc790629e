#include "sync/feed.hpp"

namespace perdix::sync {

Feed::Feed(store::Archive& archive, const Genesis& genesis, Scheduler& scheduler,
           const std::optional<consensus::Tip>& tip, std::optional<Slot> toSlot)
    : archive_(archive),
      genesis_(genesis),
      scheduler_(scheduler),
      parseAhead_(2 * scheduler.threads() + 2),
      storedTip_(tip),
      toSlot_(toSlot) {}

void Feed::add(FrameSource source) {
  if (ended_) return;
  frames_.push_back({std::move(source)});
  parseAhead();
}

bool Feed::due() const { return frames_.size() > parseAhead_ || (!empty() && frames_.front().parsing->finished()); }

void Feed::parseAhead() {
  for (size_t i = 0; i < std::min(parseAhead_, frames_.size()); ++i) {
    Pending& pending = frames_[i];
    if (pending.parsing) continue;
    pending.parsing = std::make_unique<TaskGroup>(scheduler_, Work::Parse);
    pending.parsing->run([this, &pending] { pending.frame = parseFrame(pending.source, archive_, genesis_); });
  }
}

std::vector<FedBlock> Feed::take() {
  frames_.front().parsing->wait();
  const std::shared_ptr<Frame> frame = std::move(frames_.front().frame);
  frames_.pop_front();
  parseAhead();

  std::vector<FedBlock> blocks;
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
  return blocks;
}

bool Feed::alreadyStored(const Header& header) {
  if (!storedTip_) return false;
  const consensus::Tip tip = *storedTip_;
  const bool follows = header.previous == tip.hash;
  if (!follows && header.slot <= tip.slot) {
    passedOver_ = true;
    if (header.hash == tip.hash) storedTip_.reset();
    return true;
  }
  if (!follows && passedOver_) {
    const Error fork(
        Fault::Source,
        format("The source is on another chain: it lacks this store's tip, block {} at slot {}.", tip.hash, tip.slot));
    end(Stop{std::nullopt, std::make_exception_ptr(fork)});
  }
  storedTip_.reset();
  return false;
}

void Feed::end(std::optional<Stop> stop) {
  ended_ = true;
  stop_ = std::move(stop);
  frames_.clear();
}

}  // namespace perdix::sync
