// Compares the chains that sources offer with the store's and with each other, before their bodies are paid for.
// workers/protocol/store-methods.ts says what each verdict asks of the caller.
#pragma once

#include "forks/candidate.hpp"

namespace perdix::forks {

using namespace chain;

struct Comparison {
  enum class Verdict : u8 { Held, Earlier, More, Worse, Damaged, Better, Apart };
  struct Entry {
    Verdict verdict = Verdict::Held;
    std::optional<chainstate::Refusal> refusal;
    /// The last block that it shares with the store, and how many the store has after that.
    std::optional<consensus::Tip> after;
    u64 drops = 0;
  };
  std::vector<Entry> entries;
  std::optional<size_t> best;
  /// How far the best goes before it diverges from a rival.
  std::optional<Slot> toSlot;
};

/// Any thread may call it. It changes nothing.
Comparison compareOffers(std::span<const Offer> offers, chainstate::ChainStore& store, UnixTime now,
                         Scheduler& scheduler);

}  // namespace perdix::forks
