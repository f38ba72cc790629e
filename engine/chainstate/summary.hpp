// What a commit says of the chain, besides its tables. It is all that `status` needs.
#pragma once

#include "base/codec.hpp"
#include "consensus/chain_selection.hpp"
#include "consensus/envelope.hpp"
#include "index/schema.hpp"

namespace perdix::chainstate {

using namespace chain;

enum class Validation : u8 { Full, Consensus };

/// Whether a store keeps every block, or only the newest.
enum class Keeping : u8 { Archive, Wallet };

struct Refusal {
  std::string source;
  Slot slot;
  std::string rule;
  std::string message;
  std::optional<Hash32> block;
  std::optional<TxId> tx;

  static auto fields(auto& r) { return std::tie(r.source, r.slot, r.rule, r.message, r.block, r.tx); }
};

struct VerifiedCounts {
  u64 vrfProofs = 0;
  u64 headerSignatures = 0;
  u64 witnesses = 0;
  u64 scripts = 0;

  VerifiedCounts& operator+=(const VerifiedCounts& more) {
    vrfProofs += more.vrfProofs;
    headerSignatures += more.headerSignatures;
    witnesses += more.witnesses;
    scripts += more.scripts;
    return *this;
  }
  static constexpr codec::Tagged kTagged{.untaggedFields = 4};
  static auto fields(auto& v) { return std::tie(v.vrfProofs, v.headerSignatures, v.witnesses, v.scripts); }
};

/// A mirror's chunk that is in the archive and may have blocks beyond the tip, so it need not be fetched again.
struct HeldChunk {
  Hash32 hash{};
  store::Extent extent;

  static auto fields(auto& chunk) { return std::tie(chunk.hash, chunk.extent); }
};

/// How settled the newest blocks are.
struct Finality {
  struct SlotAndHeight {
    Slot slot;
    u64 height = 0;
    static auto fields(auto& block) { return std::tie(block.slot, block.height); }
  };
  std::optional<SlotAndHeight> coreTip;
  std::optional<SlotAndHeight> immutableTip;
  /// The signed blocks in the density window that ends at the tip.
  u64 density = 0;
  /// The offset of the first block that these depend on.
  u64 since = 0;

  static auto fields(auto& f) { return std::tie(f.coreTip, f.immutableTip, f.density, f.since); }
};

/// Where the chain stands after some block.
struct Position {
  std::optional<consensus::Tip> tip;
  consensus::TipView tipView;
  Finality finality;
  Era era = Era::Byron;
  Epoch epoch;
  Calendar calendar;
  u64 blocks = 0;
  u64 transactions = 0;
  u64 chainBytes = 0;
  u64 utxos = 0;
  Lovelace utxoLovelace;
  /// The frame that holds the tip, and the end of all in the archive that the chain needs.
  u64 tipFrameOffset = 0;
  u64 archiveEnd = 0;

  static constexpr codec::Tagged kTagged{.untaggedFields = 13};
  static auto fields(auto& p) {
    return std::tie(p.tip, p.tipView, p.finality, p.era, p.epoch, p.calendar, p.blocks, p.transactions, p.chainBytes,
                    p.utxos, p.utxoLovelace, p.tipFrameOffset, p.archiveEnd);
  }
};

/// A front has a block record for the snapshot's block, but not its bytes. That record takes this much of the front's
/// offsets, from zero on, so the offset of the first block that the front has is this.
constexpr u32 kSnapshotBlockSize = 1;

/// A chain up to some block, and what has been checked of it.
struct Validated {
  Position position;
  /// The slot of the last block whose transactions were not checked in full, if there is one.
  std::optional<Slot> consensusThrough;
  VerifiedCounts verified;
  /// Set only in a front: the snapshot's block. Counts, indices and history cover only the blocks after it.
  std::optional<consensus::Tip> startsAfter;

  /// Whether this is a front that cannot tell if its chain has a block in this slot.
  bool isBeforeSnapshot(Slot slot) const { return startsAfter && slot < startsAfter->slot; }
  Validation validationAt(Slot slot) const {
    return consensusThrough && slot <= *consensusThrough ? Validation::Consensus : Validation::Full;
  }
  static constexpr codec::Tagged kTagged{.untaggedFields = 3};
  static auto fields(auto& v) { return std::tie(v.position, v.consensusThrough, v.verified, v.startsAfter); }
};

struct Rollback {
  u64 blocks = 0;
  /// Of the last block that stayed.
  std::optional<Slot> toSlot;

  static auto fields(auto& rollback) { return std::tie(rollback.blocks, rollback.toSlot); }
};

/// Blocks that a switch of fork dropped. They are kept for a while, so that a history can show what it lost.
struct AbandonedPiece : index::FramePiece {
  /// Until the chain has this many blocks.
  u64 keptUntil = 0;

  static auto fields(auto& p) { return std::tuple_cat(FramePiece::fields(p), std::tie(p.keptUntil)); }
};

struct Summary : Validated {
  std::vector<HeldChunk> held;
  std::vector<Refusal> refused;
  /// The last one.
  std::optional<Rollback> rollback;
  /// Oldest first.
  std::vector<AbandonedPiece> abandoned;
  /// The offset in the raw chain before which the bytes of blocks are no longer kept.
  u64 prunedBefore = 0;

  u64 archiveLength() const {
    u64 length = position.archiveEnd;
    for (const HeldChunk& chunk : held) length = std::max(length, chunk.extent.end());
    for (const AbandonedPiece& piece : abandoned) length = std::max(length, piece.frame.end());
    return length;
  }
  static constexpr codec::Tagged kTagged{.untaggedFields = 6};
  static auto fields(auto& s) {
    return std::tie(codec::asBase<Validated>(s), s.held, s.refused, s.rollback, s.abandoned, s.prunedBefore);
  }
};

}  // namespace perdix::chainstate
