#include "chainstate/restore_points.hpp"

#include <bit>

namespace perdix::chainstate {

void thin(std::vector<RestorePoint>& points, const Position& tip, u64 securityParam, Keeping keeping,
          std::optional<Slot> pinned) {
  constexpr u64 kEpochsKept = 2;
  const auto depthOf = [&tip](const Position& position) { return tip.blocks - position.blocks; };
  std::vector<RestorePoint> kept;
  u64 lastStep = 0;
  for (size_t i = 0; i < points.size(); ++i) {
    const Position& position = points[i].state.position;
    const Position& next = i + 1 < points.size() ? points[i + 1].state.position : tip;
    const u64 depth = depthOf(position);
    bool wanted = false;
    if (depth >= securityParam) {
      const bool endsRecentEpoch = position.epoch < next.epoch && position.epoch + kEpochsKept >= tip.epoch;
      wanted = depthOf(next) < securityParam || (keeping == Keeping::Archive && endsRecentEpoch);
    } else if (depth > 0) {
      // The oldest of each step is kept, and so lives to reach the next.
      const u64 step = (static_cast<u64>(std::bit_width(depth)) + 1) / 2;
      wanted = std::exchange(lastStep, step) != step;
    }
    const bool isPinned = pinned && slotOrZero(position.tip) <= *pinned && slotOrZero(next.tip) > *pinned;
    if (wanted || isPinned) kept.push_back(std::move(points[i]));
  }
  points = std::move(kept);
}

}  // namespace perdix::chainstate
