// Earlier states of the chain, from which a rollback starts. The ledger keeps no undo log: the state at any block is
// that of the last restore point before it, with the blocks between applied again. A restore point is an earlier
// commit whose segments are not deleted, so it costs nothing to make, and only disk to keep.
#pragma once

#include "chainstate/summary.hpp"
#include "store/database.hpp"

namespace perdix::chainstate {

struct RestorePoint {
  store::SavedTables tables;
  Validated state;

  static auto fields(auto& point) { return std::tie(point.tables, point.state); }
};

/// Keeps, of `points`, which are oldest first:
/// - one in each fourfold step of depth, so that a rollback applies again only a small multiple of what it drops;
/// - the newest that is k blocks deep;
/// - in an archive, the last of each of the two epochs before the tip's;
/// - the newest at or before the slot `pinned`, once the tip is past that.
void thin(std::vector<RestorePoint>& points, const Position& tip, u64 securityParam, Keeping keeping,
          std::optional<Slot> pinned = std::nullopt);

}  // namespace perdix::chainstate
