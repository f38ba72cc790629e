// Most of the state is in a few records, each written again only when its bytes differ. Snapshots and pending rewards
// are large and never change, so their rows are cut into pieces that are written once, and deleted when the state
// lets go of them. The record `kTables` says how many pieces each has.
#include "ledger/persistence.hpp"

#include "base/codec.hpp"
#include "crypto/hash.hpp"

namespace perdix::ledger {
namespace {

constexpr size_t kPieceBytes = 1 << 20;

enum RecordKey : u8 { kCore, kTables, kLeaders, kPools, kInstantRewards, kPointerStake, kByron, kGovernance };

/// Calls `visit(key, fields...)` for each record that holds plain fields of the state.
void forEachRecord(State& s, const auto& visit) {
  visit(kCore, s.era, s.epoch, s.calendar, s.params, s.previousParams, s.pots, s.snapshots.fees, s.blocksMade,
        s.previousBlocksMade, s.delegates, s.futureDelegates, s.updates);
  visit(kPools, s.pools, s.vrfKeyCounts);
  visit(kInstantRewards, s.instantRewards);
  visit(kPointerStake, s.pointerStake);
  visit(kByron, s.byron);
  visit(kGovernance, s.governance);
}

enum class TableKind : u8 { Pools = 1, Delegators, Rewards };

/// Rows saved in pieces, under consecutive keys.
struct Table {
  u64 firstKey = 0;
  u64 pieces = 0;
  static auto fields(auto& self) { return std::tie(self.firstKey, self.pieces); }
};

struct SavedSnapshot {
  Epoch epoch = 0;
  Table pools;
  Table delegators;
  static auto fields(auto& self) { return std::tie(self.epoch, self.pools, self.delegators); }
};

struct SavedRewards {
  Epoch epoch = 0;
  Lovelace fromReserves = 0;
  Lovelace fromFees = 0;
  Lovelace toTreasury = 0;
  Table rewards;
  static auto fields(auto& r) { return std::tie(r.epoch, r.fromReserves, r.fromFees, r.toTreasury, r.rewards); }
};

struct Tables {
  SavedSnapshot mark;
  SavedSnapshot set;
  SavedSnapshot go;
  std::optional<SavedRewards> rewards;
  static auto fields(auto& self) { return std::tie(self.mark, self.set, self.go, self.rewards); }
};

class Saver {
 public:
  explicit Saver(SavedRecords& saved) : saved_(saved), unused_(std::exchange(saved.pieceCounts, {})) {}

  void saveRecord(u64 key, const auto&... fields) {
    Bytes bytes;
    (codec::write(bytes, fields), ...);
    const Hash32 digest = crypto::blake2b256(bytes);
    if (std::exchange(saved_.digests[key], digest) != digest) changes_.push_back({key, std::move(bytes)});
  }

  SavedSnapshot save(const Snapshot& snapshot) {
    return {snapshot.epoch, saveTable(snapshot.epoch, TableKind::Pools, std::span(&snapshot.pools, 1)),
            saveTable(snapshot.epoch, TableKind::Delegators, snapshot.delegators)};
  }

  SavedRewards save(const RewardUpdate& update) {
    return {update.epoch, update.fromReserves, update.fromFees, update.toTreasury,
            saveTable(update.epoch, TableKind::Rewards, update.rewards)};
  }

  std::vector<RecordChange> finish() {
    for (const auto& [firstKey, pieces] : unused_) {
      for (u64 piece = 0; piece < pieces; ++piece) changes_.push_back({firstKey + piece, std::nullopt});
    }
    return std::move(changes_);
  }

 private:
  /// An epoch has at most one table of each kind that has rows, so the two name it.
  Table saveTable(Epoch epoch, TableKind kind, const auto& partitions) {
    if (std::ranges::all_of(partitions, [](const auto& rows) { return rows.empty(); })) return {};
    const u64 firstKey = epoch << 24 | u64{static_cast<u8>(kind)} << 20;
    const auto known = unused_.extract(firstKey);
    const u64 pieces = known ? known.mapped() : writePieces(firstKey, partitions);
    saved_.pieceCounts[firstKey] = pieces;
    return {firstKey, pieces};
  }

  u64 writePieces(u64 firstKey, const auto& partitions) {
    u64 pieces = 0;
    for (const auto& rows : partitions) {
      for (const auto& row : rows) {
        if (pieces == 0 || changes_.back().value->size() >= kPieceBytes)
          changes_.push_back({firstKey + pieces++, Bytes()});
        codec::write(*changes_.back().value, row);
      }
    }
    return pieces;
  }

  SavedRecords& saved_;
  /// The tables saved before that the state has not been seen to hold still.
  std::map<u64, u64> unused_;
  std::vector<RecordChange> changes_;
};

class Restorer {
 public:
  Restorer(SavedRecords& saved, const std::function<Bytes(u64 key)>& record) : saved_(saved), record_(record) {}

  void restoreRecord(u64 key, auto&... fields) {
    const Bytes bytes = record_(key);
    ByteView rest = bytes;
    (codec::read(rest, fields), ...);
    if (!rest.empty()) throw Error(Fault::Storage, "a stored ledger record is longer than its fields");
    saved_.digests[key] = crypto::blake2b256(bytes);
  }

  std::shared_ptr<const Snapshot> restore(const SavedSnapshot& saved) {
    auto snapshot = std::make_shared<Snapshot>();
    snapshot->epoch = saved.epoch;
    readTable(saved.pools, [&](ByteView& rest) { snapshot->pools.push_back(codec::read<Snapshot::Pool>(rest)); });
    readByAccount(saved.delegators, snapshot->delegators);
    return snapshot;
  }

  std::shared_ptr<const RewardUpdate> restore(const SavedRewards& saved) {
    auto update =
        std::make_shared<RewardUpdate>(RewardUpdate{saved.epoch, saved.fromReserves, saved.fromFees, saved.toTreasury});
    readByAccount(saved.rewards, update->rewards);
    return update;
  }

 private:
  void readTable(const Table& table, const auto& readRow) {
    for (u64 piece = 0; piece < table.pieces; ++piece) {
      const Bytes bytes = record_(table.firstKey + piece);
      for (ByteView rest = bytes; !rest.empty();) readRow(rest);
    }
    if (table.pieces != 0) saved_.pieceCounts[table.firstKey] = table.pieces;
  }

  template <class Row>
  void readByAccount(const Table& table, ByAccount<Row>& partitions) {
    readTable(table, [&](ByteView& rest) {
      const Row row = codec::read<Row>(rest);
      partitions[Accounts::partitionOf(row.account)].push_back(row);
    });
    for (std::vector<Row>& rows : partitions) rows.shrink_to_fit();
  }

  SavedRecords& saved_;
  const std::function<Bytes(u64 key)>& record_;
};

}  // namespace

std::vector<RecordChange> takeChanges(State& state) {
  Saver saver(state.saved);
  forEachRecord(state, [&](u64 key, const auto&... fields) { saver.saveRecord(key, fields...); });
  saver.saveRecord(kLeaders, *state.leaders);
  const Snapshots& snapshots = state.snapshots;
  Tables tables{saver.save(*snapshots.mark), saver.save(*snapshots.set), saver.save(*snapshots.go)};
  if (state.pendingRewards) tables.rewards = saver.save(*state.pendingRewards);
  saver.saveRecord(kTables, tables);
  return saver.finish();
}

State restoreState(const std::function<Bytes(u64 key)>& record) {
  State state;
  Restorer restorer(state.saved, record);
  forEachRecord(state, [&](u64 key, auto&... fields) { restorer.restoreRecord(key, fields...); });
  const auto leaders = std::make_shared<PoolDistribution>();
  restorer.restoreRecord(kLeaders, *leaders);
  state.leaders = leaders;
  Tables tables;
  restorer.restoreRecord(kTables, tables);
  state.snapshots.mark = restorer.restore(tables.mark);
  state.snapshots.set = restorer.restore(tables.set);
  state.snapshots.go = restorer.restore(tables.go);
  if (tables.rewards) state.pendingRewards = restorer.restore(*tables.rewards);
  return state;
}

}  // namespace perdix::ledger
