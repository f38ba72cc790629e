#include "forks/intersection.hpp"

namespace perdix::forks {
namespace {

/// The last signed block that both chains have, as each has recorded it.
std::array<std::optional<index::BlockRecord>, 2> lastShared(const chainstate::StoredChain& a,
                                                            const chainstate::StoredChain& b) {
  std::array<std::optional<index::BlockRecord>, 2> shared;
  // A front has no record of the blocks before its snapshot.
  u64 low = a.summary.startsAfter ? a.summary.startsAfter->height + 1 : 0;
  u64 high = std::min(a.summary.position.tipView.height, b.summary.position.tipView.height) + 1;
  if (a.summary.startsAfter) shared = {index::recordAt(a.tables, {0}), index::recordAt(b.tables, {0})};
  while (low < high) {
    const u64 middle = low + (high - low) / 2;
    const auto inA = index::recordAtHeight(a.tables, middle);
    const auto inB = index::recordAtHeight(b.tables, middle);
    if (inA && inB && inA->hash == inB->hash) {
      shared = {inA, inB};
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return shared;
}

}  // namespace

Intersection::Intersection(const std::optional<consensus::Tip>& shared, const Calendar& calendar,
                           const Genesis& genesis)
    : heights_(shared ? shared->height + 1 : 0) {
  const Slot first = slotAfter(shared);
  const bool byron = !calendar.shelleyStart || first < calendar.firstSlot(*calendar.shelleyStart);
  windowEnd_ = first + consensus::densityWindow(byron ? Era::Byron : Era::Shelley, genesis);
}

u64 Intersection::count(const store::Tables& tables, u64 from, u64 to) const {
  u64 blocks = 0;
  index::scanBlocks(tables, {from}, [&](const index::BlockRecord& block) {
    if (block.ref.offset >= to || block.slot >= windowEnd_) return false;
    blocks += block.boundary ? 0 : 1;
    return true;
  });
  return blocks;
}

u64 Intersection::count(std::span<const Header> headers) const {
  return static_cast<u64>(std::ranges::count_if(
      headers, [this](const Header& header) { return !header.boundary && header.slot < windowEnd_; }));
}

consensus::Branch Intersection::branch(const consensus::TipView& tip, u64 blocksInWindow) const {
  return {tip, tip.height + 1 - heights_, blocksInWindow, tip.slot + 1 >= windowEnd_};
}

std::optional<consensus::Tip> tipOf(const std::optional<index::BlockRecord>& block) {
  if (!block) return std::nullopt;
  return consensus::Tip{block->slot, block->height, block->hash, block->boundary};
}

ForkChoice chooseFork(const chainstate::StoredChain& fork, const chainstate::StoredChain& committed,
                      const Genesis& genesis) {
  const auto [inFork, inCommitted] = lastShared(fork, committed);
  const Intersection intersection(tipOf(inCommitted), committed.summary.position.calendar, genesis);
  const auto branchOf = [&intersection](const chainstate::StoredChain& chain,
                                        const std::optional<index::BlockRecord>& shared) {
    const chainstate::Position& position = chain.summary.position;
    return intersection.branch(position.tipView,
                               intersection.count(chain.tables, offsetAfter(shared), position.chainBytes));
  };
  const consensus::Branch theirs = branchOf(fork, inFork);
  const consensus::Branch ours = branchOf(committed, inCommitted);
  using enum ForkChoice::Outcome;
  if (consensus::isBetterChain(theirs, ours, genesis.securityParam)) return {Won, offsetAfter(inCommitted)};
  return {consensus::mayOvertake(theirs, ours, genesis.securityParam) ? Open : Lost, offsetAfter(inCommitted)};
}

}  // namespace perdix::forks
