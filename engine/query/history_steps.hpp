// Reads a history of any length from its oldest transaction on, in steps of a bounded size.
//
// Each step follows on from the cursor of the one before, and reads the store as it is by then. So new blocks and forks
// between two steps are treated like those between two visits of a wallet's user.
#pragma once

#include <list>

#include "query/changes_cursor.hpp"
#include "query/orphans.hpp"
#include "query/row_reader.hpp"

namespace perdix::query {

/// What a caller asks of one step.
struct StepRequest {
  /// The cursor of an earlier answer. Any other text starts from the beginning.
  std::string_view since;
  /// About how many transactions the step may have. Without a limit it reaches the tip.
  std::optional<size_t> limit;
  /// Whether the store may lack transactions of the owner's that it does not report as missing.
  bool inDoubt = false;
  /// The engine's, in bytes.
  u64 memoryBudget = u64{4} << 30;
  /// The digest of the ledger that a front began from, and otherwise zero.
  Hash32 snapshot{};
};

/// Where a step begins.
struct StepStart {
  enum class Kind : u8 {
    Continues,  ///< All earlier transactions stay.
    Rewound,    ///< A fork took the newest ones back.
    Anew,       ///< None stays.
  };
  Kind kind = Kind::Anew;
  /// The history that stays. `reached` is still that of the earlier answer.
  HistoryCursor cursor;

  static StepStart anew(const Hash32& scope, const Owner& owner) { return {Kind::Anew, {scope, {}, owner.reached}}; }
};

/// For one open store. Any thread may ask.
class HistorySteps {
 public:
  HistorySteps();

  /// Finds how much of what `earlier` stands for is still true.
  StepStart start(HistoryCursor earlier, const StepRequest& request, const Owner& owner, const ChainReader& reader,
                  Orphans& orphans) const;

  /// Visits the next transactions, up to the end of a block, and returns the cursor after them.
  HistoryCursor step(HistoryCursor cursor, const StepRequest& request, const Owner& owner, const ChainReader& reader,
                     const RowVisitor& visit);

 private:
  /// What an unfinished history's next step would otherwise have to find again. Losing it only costs time.
  struct Walk {
    Hash32 scope{};
    KeyCounts reached{};
    /// `mentions` are all that lie between these two, oldest first, of which `done` have been read.
    ChainPoint from;
    ChainPoint to;
    std::vector<Mention> mentions;
    size_t done = 0;
    RowReader rows;

    size_t bytes() const;
  };

  Walk take(const HistoryCursor& cursor, const StepRequest& request, const Owner& owner, const ChainReader& reader);
  void keep(Walk walk, const StepRequest& request);

  /// Differs for each store, and each time that one is opened.
  u64 opening_;
  std::mutex mutex_;
  /// Newest first.
  std::list<Walk> walks_;
};

/// Whether no step is left after the one that gave this cursor.
inline bool reachesTip(const HistoryCursor& cursor, const ChainReader& reader) {
  return cursor.searched == ChainPoint::tipOf(reader.storedChain());
}

}  // namespace perdix::query
