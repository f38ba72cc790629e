// Finds blocks, transactions and outputs in a committed store.
#pragma once

#include <list>

#include "ledger/journal.hpp"
#include "sync/chain_store.hpp"

namespace perdix::wallet {

using namespace chain;

/// The frames most recently unpacked, shared by all queries.
class FrameCache {
 public:
  std::shared_ptr<const Bytes> get(const store::Archive& archive, const store::Extent& frame);

 private:
  std::mutex mutex_;
  std::list<std::pair<store::Extent, std::shared_ptr<const Bytes>>> frames_;
};

struct StoredBlock {
  std::shared_ptr<const Bytes> frame;
  index::Ref ref;
  Block block;
};

struct StoredTx {
  std::shared_ptr<const StoredBlock> block;
  const Tx* tx = nullptr;
  index::Ref ref;

  const Header& header() const { return block->block.header; }
};

struct StoredOutput {
  std::shared_ptr<const void> owner;
  Output output;
  bool fromGenesis = false;
};

/// For one query on one thread. It sees the store as it was committed when the reader was made.
class ChainReader {
 public:
  ChainReader(sync::ChainStore& store, FrameCache& frames)
      : store_(store), frames_(frames), snapshot_(store.replica().committed()) {}

  const Genesis& genesis() const { return store_.genesis(); }
  const store::Tables& tables() const { return snapshot_->tables; }
  const sync::Summary& summary() const { return snapshot_->summary; }
  const Calendar& calendar() const { return summary().position.calendar; }
  UnixTime timeOf(Slot slot) const { return static_cast<UnixTime>(calendar().timeOf(slot)); }

  /// Of the epoch that holds this slot.
  ledger::EpochOpening opening(Slot slot) const;

  /// What may mention the label, newest first: at most `limit`, all older than `before`.
  std::vector<index::Ref> mentions(index::Label label, size_t limit = SIZE_MAX,
                                   index::Ref before = {index::Ref::kLimit}) const;

  /// The block that holds this offset.
  std::shared_ptr<const StoredBlock> blockAt(index::Ref ref);
  /// Its `tx` is null if none starts there, as when a label is shared with a block.
  StoredTx txAt(index::Ref ref);

  /// The newest block under the label that `matches`, or null.
  std::shared_ptr<const StoredBlock> findBlock(index::Label label, const std::function<bool(const Header&)>& matches);
  std::optional<StoredTx> findTx(const TxId& id);
  std::optional<StoredTx> findSpender(const OutRef& output);
  /// An output that the chain has made, spent or not.
  StoredOutput output(const OutRef& ref);

 private:
  /// The first entry of a table keyed by ends whose range holds the offset: its end and its value.
  std::pair<u64, Bytes> rangeAt(const store::Table& table, index::Ref ref) const;

  sync::ChainStore& store_;
  FrameCache& frames_;
  std::shared_ptr<const sync::Snapshot> snapshot_;
  std::list<std::shared_ptr<const StoredBlock>> recentBlocks_;
};

}  // namespace perdix::wallet
