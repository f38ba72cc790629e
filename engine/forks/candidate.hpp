// A chain that a source offers, as far as its headers show it.
//
// Headers are checked as far as the store can without their bodies: links, the clock, checkpoints, certificates and
// signatures; and within the density window, whose leaders were settled before the fork, VRF proofs and stake. That
// saves downloads and rewinds, and no more: a fork is adopted only when its blocks have been validated like any others.
#pragma once

#include "chainstate/chain_store.hpp"
#include "forks/intersection.hpp"

namespace perdix::forks {

using namespace chain;

struct Offer {
  /// `[era, header]` items, plain or zstd.
  ByteView stream;
  /// Whether its source has nothing later.
  bool complete = false;
};

struct Candidate {
  enum class Placement : u8 {
    Placed,    ///< It starts on the store's chain.
    Unplaced,  ///< Earlier headers are needed.
    Unreadable,
    /// The store is a front, and these headers do not lead through the snapshot's block. Only the proof can judge
    /// them. Unless it is `complete`, later headers may still reach that block.
    MissesSnapshot,
  };
  Placement placement = Placement::Placed;
  /// Its last block that the store has.
  std::optional<index::BlockRecord> base;
  /// Those that follow, as far as they are valid.
  std::vector<Header> headers;
  bool complete = false;
  /// What ends it: an invalid header, or one of an era that this app does not know.
  std::optional<chainstate::Refusal> refusal;
  bool endsInUnknownEra = false;
  /// Whether later headers were left out, since nobody whom the store knows has signed or built on them.
  bool endsUnvouched = false;
  /// What the headers are views into, unless that is the offer itself.
  Bytes unpacked;
};

Candidate readCandidate(const Offer& offer, chainstate::ChainStore& store, const chainstate::StoredChain& chain,
                        UnixTime now, Scheduler& scheduler);

}  // namespace perdix::forks
