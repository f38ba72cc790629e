// What a commit says of the chain, besides its tables. It is all that `status` needs.
#pragma once

#include "consensus/envelope.hpp"
#include "store/checked_read.hpp"

namespace perdix::sync {

using namespace chain;

enum class Validation : u8 { Full, Consensus };

struct Refusal {
  std::string source;
  Slot slot = 0;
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
  static auto fields(auto& v) { return std::tie(v.vrfProofs, v.headerSignatures, v.witnesses, v.scripts); }
};

/// A mirror's chunk that is in the archive and may have blocks beyond the tip, so it need not be fetched again.
struct HeldChunk {
  Hash32 hash{};
  store::Extent extent;

  static auto fields(auto& chunk) { return std::tie(chunk.hash, chunk.extent); }
};

/// Where the chain stands after some block.
struct Position {
  std::optional<consensus::Tip> tip;
  Era era = Era::Byron;
  Epoch epoch = 0;
  Calendar calendar;
  u64 blocks = 0;
  u64 transactions = 0;
  u64 chainBytes = 0;
  u64 utxos = 0;
  Lovelace utxoLovelace = 0;
  /// The frame that holds the tip, and the end of all in the archive that the chain needs.
  u64 tipFrameOffset = 0;
  u64 archiveEnd = 0;

  static auto fields(auto& p) {
    return std::tie(p.tip, p.era, p.epoch, p.calendar, p.blocks, p.transactions, p.chainBytes, p.utxos, p.utxoLovelace,
                    p.tipFrameOffset, p.archiveEnd);
  }
};

struct Summary {
  /// The `NetworkFiles`, compressed, at the start of the archive.
  store::Extent network;
  Position position;
  /// The slot of the last block whose transactions were not checked in full, if there is one.
  std::optional<Slot> consensusThrough;
  VerifiedCounts verified;
  std::vector<HeldChunk> held;
  std::vector<Refusal> refused;

  Validation validationAt(Slot slot) const {
    return consensusThrough && slot <= *consensusThrough ? Validation::Consensus : Validation::Full;
  }
  u64 archiveLength() const {
    u64 length = std::max(network.end(), position.archiveEnd);
    for (const HeldChunk& chunk : held) length = std::max(length, chunk.extent.end());
    return length;
  }
  static auto fields(auto& s) {
    return std::tie(s.network, s.position, s.consensusThrough, s.verified, s.held, s.refused);
  }
};

}  // namespace perdix::sync
