// Blocks without their witnesses, which a `wallet` store takes where it does not check transactions.
//
// A header commits to the hash of each part of the body, so that hash can stand in for the witnesses and still bind all
// the rest to the header. The stand-in is a CBOR byte string that holds the hash and then zeros, and is exactly as long
// as the witnesses are. So every offset in the chain is the same with the witnesses and without them.
#pragma once

#include "chain/block.hpp"

namespace perdix::chain {

/// Shorter witnesses are never left out.
constexpr size_t kLeastStandInSize = 64;

void appendStandIn(Bytes& out, const Hash32& witnessesHash, size_t size);
bool isStandIn(ByteView bytes);

/// The hash of one of a block's `bodyParts`, or of the witnesses that it stands in for.
Hash32 hashOfPart(ByteView part);

/// As `decodeBlock`, which refuses a stand-in. Only a store's own blocks and those fetched without witnesses may have
/// one.
Block decodeBlockWithStandIn(ByteView item, u64 byronEpochSlots);

inline bool lacksWitnesses(const Block& block) { return block.bodyParts.size() > 1 && isStandIn(block.bodyParts[1]); }
/// Its `size` is then unknown too.
inline bool lacksWitnesses(const Tx& tx) { return tx.witnesses.raw.empty(); }

}  // namespace perdix::chain
