// Where an answer about a history left off. Its reader holds it, and it names blocks by their hashes. So it stays good
// after a fork, after the store is opened again, and in any store that keeps the same of the same chain.
#pragma once

#include "query/chain_point.hpp"
#include "query/owner.hpp"

namespace perdix::query {

struct HistoryCursor {
  /// The end of a block that has some of the owner's transactions, and how many the history has up to there.
  struct Mark {
    ChainPoint point;
    u64 transactions = 0;

    static auto fields(auto& mark) { return std::tie(mark.point, mark.transactions); }
  };

  /// Stands for all that must stay the same for one answer to follow on from another, other than the chain.
  Hash32 scope{};
  /// The chain has been searched up to here.
  ChainPoint searched;
  KeyCounts reached{};
  /// One for each of the latest answers that had transactions, oldest first. A fork takes a history back to one of
  /// them.
  std::vector<Mark> marks;

  u64 transactions() const { return marks.empty() ? 0 : marks.back().transactions; }
  static auto fields(auto& c) { return std::tie(c.scope, c.searched, c.reached, c.marks); }
};

/// How far an owner's unspent outputs have been listed, and what would otherwise take a look at all of them.
struct OutputsCursor {
  bool complete = false;
  /// Until then, the reader has those whose key in `index::kHoldings` is below this.
  Bytes next;

  Lovelace genesis;
  Lovelace reclaimed;
  /// Fingerprints of the entries of `index::kHoldings` under the stake key's label: the account's, and the rest.
  u64 staked = 0;
  u64 others = 0;
  u64 unknownAddresses = 0;

  static auto fields(auto& c) {
    return std::tie(c.complete, c.next, c.genesis, c.reclaimed, c.staked, c.others, c.unknownAddresses);
  }
};

struct ChangesCursor {
  HistoryCursor history;
  OutputsCursor outputs;

  /// Any text that `text` did not make gives a cursor from which no answer follows on.
  static ChangesCursor read(std::string_view text);
  std::string text() const;

  static auto fields(auto& c) { return std::tie(c.history, c.outputs); }
};

/// For `HistoryCursor::scope`. `doubt` is empty unless the store may lack transactions that it does not report as
/// missing.
Hash32 scopeOf(const Owner& owner, const ChainReader& reader, const Hash32& snapshot, std::string_view doubt);

}  // namespace perdix::query
