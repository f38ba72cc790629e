// Picks out of blocks the transactions of the watched IDs, and adds them to the kept tables.
//
// A transaction is theirs if it pays one of them, names its account, or spends one of its outputs. Those outputs are
// all in `kKeptOutputs`, so the filter needs no UTxO set, and works the same at the tip and in a rescan.
#pragma once

#include "store/database.hpp"
#include "watch/schema.hpp"

namespace perdix::watch {

class TxFilter {
 public:
  /// Nothing that it writes is durable until `finish()`'s tables are committed.
  TxFilter(store::Database& database, store::Tables base, std::vector<Watch> watched, Scheduler& scheduler)
      : watches(std::move(watched)), database_(database), scheduler_(scheduler), tables_(std::move(base)) {}

  /// The next blocks of `chain`. As they use an account's keys, it takes on more.
  void scan(std::span<const query::StoredBlock> blocks, const store::Tables& chain);

  /// Forgets the transactions from `from` on that `chain` has in the same block, but at another place. That happens
  /// when blocks are synced again and come out with another size, because the earlier copies had padding.
  void dropMisplaced(index::Ref from, const query::BlockReader& chain);

  // Each keeps the watched IDs' outputs that no scanned block will make, from a chain's tables.
  void takeGenesisFunds(const store::Tables& chain);
  /// This one also makes an account take on every key that the chain has used, so that a rescan needs only one pass.
  void takeHoldings(Watch& watch, const store::Tables& chain);
  /// Takes what the watches still need of other kept tables.
  void salvage(const store::Tables& old);

  /// Kept transactions also name strangers' outputs. No history needs those, so they are kept only if they are at hand.
  bool lacksInputs() const { return !lacking_.empty(); }
  void takeInputs(std::span<const query::StoredBlock> blocks);
  void takeInputs(const store::Tables& chain);
  void takeInputs(const std::map<OutRef, Bytes>& outputs);

  void saveWatches() { put(kKeptWatches, kWatchesKey, codec::encode(watches)); }
  /// With everything so far.
  const store::Tables& finish();

  /// How many keys each watch looks for now.
  std::vector<query::KeyCounts> keyCounts() const;

  std::vector<Watch> watches;

 private:
  using Outputs = std::map<OutRef, query::StoredOutput>;
  void scanOnce(std::span<const query::StoredBlock> blocks);
  /// Lets accounts look past the keys that were met, and says whether one took on more.
  bool widen();
  bool isWatched(const Output& output) const { return isOwnedByAny(output, watches); }
  bool concerns(const Tx& tx, const Outputs& own) const;
  Outputs ownOutputsMadeBy(std::span<const query::StoredBlock> blocks) const;
  Outputs ownOutputsSpentBy(std::span<const query::StoredBlock> blocks) const;
  void keepTx(const Tx& tx, index::Ref ref, const query::LoneTx& lone, const Outputs& own);
  void keepOwnOutput(const OutRef& ref, const Output& output);
  void keepOutput(const OutRef& ref, ByteView cbor);
  void put(const store::Table& table, ByteView key, ByteView value);

  store::Database& database_;
  Scheduler& scheduler_;
  store::Tables tables_;
  store::Batch batch_;
  size_t batchBytes_ = 0;
  std::set<OutRef> lacking_;
};

}  // namespace perdix::watch
