#include "pipeline/backlog.hpp"

#include <limits>

#include "chain/stand_in.hpp"

namespace perdix::pipeline {
namespace {

/// How much of the chain may be held in memory while waiting for the core tip, in full windows.
constexpr u64 kLookAheadWindows = 6;

/// Some seconds of exact verification.
constexpr u64 kSlowToEndBytes = 16 << 20;

}  // namespace

Backlog::Backlog(const chainstate::Summary& start, chainstate::WorkingState& state, const Options& options,
                 Progress& progress)
    : genesis_(state.context().genesis),
      scheduler_(state.context().scheduler),
      progress_(progress),
      summary_(start),
      options_(options) {
  if (options.validation == chainstate::Validation::Consensus)
    coreTip_.emplace(state.position.blocks, consensus::Electorate::of(state.ledger));
}

void Backlog::add(std::shared_ptr<const Window> window, const chainstate::Position& position, bool exact) {
  if (coreTip_) {
    u64 block = position.blocks - window->blocks.size();
    for (const WindowBlock& placed : window->blocks)
      coreTip_->observe(++block, placed.block->header, window->electorate);
  }
  Entry& entry = entries_.emplace_back(Entry{{}, position, window->pieces});
  if (!options_.verify) {
    for (const WindowBlock& placed : window->blocks)
      entry.verified += checksOf(*placed.block, summary_.validationAt(placed.block->header.slot));
    entry.transactionsDecided = true;
    return;
  }
  entry.reliesOn = position.blocks + genesis_.securityParam;
  entry.exact = exact;
  for (u64 number = position.blocks - window->blocks.size(); const WindowBlock& placed : window->blocks) {
    ++number;
    if (lacksWitnesses(*placed.block)) lastLacking_ = entry.awaitsCoreTip = number;
  }
  entry.verification = std::make_unique<Verification>(std::move(window), scheduler_, exact);
  decideTransactions(false);
}

void Backlog::noteStored(const chainstate::WorkingState& state) {
  entries_.back().tables = state.tables;
  entries_.back().position = state.position;
}

std::optional<chainstate::StoredChain> Backlog::settle() {
  // One window's checks are left running, to keep the pool busy while the next is being prepared.
  awaitChecks(1);
  return release(verifiedBlocks_);
}

std::optional<chainstate::StoredChain> Backlog::settleAll(const store::Archive& archive) {
  decideTransactions(true);
  // The signatures of the last k blocks are verified at either level.
  if (lastLacking_ != 0 && !entries_.empty())
    isStuck_ |= entries_.back().position.blocks - lastLacking_ < genesis_.securityParam;
  if (isStuck_) {
    awaitChecks(0);
    return release(verifiedBlocks_);
  }
  std::vector<PlacedPiece> batched = pieces();
  u64 count = options_.verify ? genesis_.securityParam : 0;
  for (auto entry = entries_.rbegin(); entry != entries_.rend() && entry->exact && !entry->consensusThrough; ++entry) {
    for (const PlacedPiece& piece : entry->pieces) count -= std::min<u64>(count, piece.blocks);
    batched.resize(batched.size() - entry->pieces.size());
  }
  verifyExactly(batched, count, archive, genesis_, scheduler_);
  awaitChecks(0);
  return release(std::numeric_limits<u64>::max());
}

bool Backlog::isSlowToEnd() const {
  u64 blocks = 0;
  u64 bytes = 0;
  const std::vector<PlacedPiece> all = pieces();
  for (auto last = all.rbegin(); last != all.rend() && blocks < genesis_.securityParam; ++last) {
    blocks += last->blocks;
    bytes += last->piece.size;
  }
  return bytes > kSlowToEndBytes;
}

std::vector<PlacedPiece> Backlog::pieces() const {
  std::vector<PlacedPiece> all;
  for (const Entry& entry : entries_) all.insert(all.end(), entry.pieces.begin(), entry.pieces.end());
  return all;
}

void Backlog::decideTransactions(bool atEnd) {
  const u64 passed = coreTip_ && options_.mayLackWitnesses ? coreTip_->block() : 0;
  bool followsTrusted = true;
  for (Entry& entry : entries_) {
    if (entry.awaitsCoreTip != 0 && entry.awaitsCoreTip <= passed) {
      entry.awaitsCoreTip = 0;
      entry.reliesOn = std::max(entry.reliesOn, coreTip_->vouchedBy());
    }
    if (entry.awaitsCoreTip != 0) {
      followsTrusted = false;
      isStuck_ |= atEnd || entries_.back().position.blocks - entry.position.blocks >= genesis_.securityParam;
    }
    if (!entry.transactionsDecided && !decide(entry, atEnd, followsTrusted)) return;
  }
}

bool Backlog::decide(Entry& entry, bool atEnd, bool followsTrusted) {
  const Window& window = entry.verification->window();
  const chainstate::Position& end = entry.position;
  const u64 before = end.blocks - window.blocks.size();
  u64 unchecked = std::max(before, entry.awaitsCoreTip);
  if (coreTip_) {
    const chainstate::Position& newest = entries_.back().position;
    const bool mayWait = !atEnd && newest.blocks - end.blocks < genesis_.securityParam &&
                         newest.chainBytes - end.chainBytes < kLookAheadWindows * options_.windowSize;
    unchecked = std::clamp(coreTip_->block(), unchecked, end.blocks);
    if (unchecked < end.blocks && mayWait) return false;
    if (followsTrusted) coreTip_->trust(end.blocks, window.electorate);
    if (unchecked > before) entry.reliesOn = std::max(entry.reliesOn, coreTip_->vouchedBy());
  }
  const auto skipped = static_cast<size_t>(unchecked - before);
  if (skipped > 0) entry.consensusThrough = window.blocks[skipped - 1].block->header.slot;
  entry.verification->checkTransactions(skipped);
  entry.transactionsDecided = true;
  return true;
}

void Backlog::awaitChecks(size_t mayRemain) {
  auto running = static_cast<size_t>(
      std::ranges::count_if(entries_, [](const Entry& e) { return e.verification && e.transactionsDecided; }));
  for (Entry& entry : entries_) {
    if (!entry.verification) continue;
    if (!entry.transactionsDecided || (running <= mayRemain && !entry.verification->finished())) return;
    entry.verified = entry.verification->wait();
    entry.verification.reset();
    --running;
    verifiedBlocks_ = entry.position.blocks;
    progress_.reach(Progress::Verified, entry.position.tip->slot, entry.position.chainBytes);
  }
}

std::optional<chainstate::StoredChain> Backlog::release(u64 verifiedBlocks) {
  size_t due = 0;
  for (size_t i = 0; i < entries_.size() && entries_[i].reliesOn <= verifiedBlocks; ++i) {
    if (entries_[i].awaitsCoreTip != 0) break;
    if (entries_[i].tables) due = i + 1;
  }
  std::optional<chainstate::StoredChain> newest;
  for (; due > 0; --due, entries_.pop_front()) {
    Entry& entry = entries_.front();
    summary_.position = entry.position;
    summary_.verified += entry.verified;
    if (entry.consensusThrough) summary_.consensusThrough = entry.consensusThrough;
    if (due == 1) newest = {std::move(*entry.tables), summary_};
  }
  return newest;
}

}  // namespace perdix::pipeline
