// Reads the blocks of one stored chain. Any number of threads may use one reader.
#pragma once

#include "chainstate/chain_store.hpp"
#include "index/blocks.hpp"
#include "ledger/journal.hpp"
#include "query/frame_cache.hpp"

namespace perdix::query {

using namespace chain;

struct RawBlock {
  std::shared_ptr<const Bytes> frame;
  ByteView item;
};

struct StoredBlock {
  std::shared_ptr<const Bytes> frame;
  index::Ref ref;
  Block block;
};

class BlockReader {
 public:
  BlockReader(chainstate::ChainStore& store, FrameCache& frames, std::shared_ptr<const chainstate::StoredChain> stored)
      : store_(store), frames_(frames), stored_(std::move(stored)) {}

  const Genesis& genesis() const { return store_.genesis(); }
  const chainstate::StoredChain& storedChain() const { return *stored_; }
  const store::Tables& tables() const { return stored_->tables; }
  const chainstate::Summary& summary() const { return stored_->summary; }
  const Calendar& calendar() const { return summary().position.calendar; }
  UnixTime timeOf(Slot slot) const { return static_cast<UnixTime>(calendar().timeOf(slot)); }

  /// In a front, the slot after the snapshot's. No history reaches back further until the proof has ended.
  std::optional<Slot> firstKnownSlot() const {
    return summary().startsAfter ? std::optional(summary().startsAfter->slot + 1) : std::nullopt;
  }
  const store::Tables& snapshotTables() const { return store_.snapshotTables(); }
  /// For a front that was asked for something that it lacks, and that may lie before the snapshot.
  Error notYetKnown(const std::string& what) const;

  /// Of the epoch that holds this slot.
  ledger::EpochOpening opening(Slot slot) const;

  /// Of the block that holds this offset.
  index::BlockRecord recordAt(index::Ref ref) const;
  /// These two fail with `Fault::Input` for a block that a `wallet` store has dropped, or a front never had.
  RawBlock rawOf(const index::BlockRecord& record) const;
  std::shared_ptr<const StoredBlock> blockAt(index::Ref ref) const;

  /// The blocks of a piece, which need not be this chain's. Their refs count from `start`.
  std::vector<StoredBlock> blocksOf(const index::FramePiece& piece, index::Ref start) const;

 private:
  chainstate::ChainStore& store_;
  FrameCache& frames_;
  std::shared_ptr<const chainstate::StoredChain> stored_;
};

/// Whether a segment may have blocks that start at or before `ref`. Only its directory is read.
bool reachesBackTo(const store::Segment& segment, index::Ref ref);

}  // namespace perdix::query
