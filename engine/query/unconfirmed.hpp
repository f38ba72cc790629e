// What is common to the queries about a transaction that is not in the chain.
#pragma once

#include "query/block_reader.hpp"

namespace perdix::query {

/// Throws an `Error` of `Fault::Input` for bytes that are no transaction of `era`.
Tx decodeUnconfirmed(ByteView bytes, Era era);

/// The slot of `now`, but no earlier than the one after the tip.
Slot nextSlot(UnixTime now, const BlockReader& reader);

}  // namespace perdix::query
