// Finds the unspent outputs of a Daedalus wallet of the Byron era.
//
// Such a wallet chose its keys' indices at random, so its addresses cannot be listed in advance. Each address carries
// its own derivation path, encrypted with ChaCha20 under one key and one nonce for the whole wallet. All its paths are
// therefore masked by the same few bytes of key stream, and the scan needs only those: it unmasks each address's path,
// and keeps the outputs where the result is well formed. The mask can spend nothing.
//
// Anyone can copy a path into an address of their own, so the caller must still derive the key and compare the address.
#pragma once

#include "query/chain_reader.hpp"

namespace perdix::query {

/// As long as the longest path: a CBOR list of unstated length with two 32-bit numbers.
using PathMask = FixedBytes<12>;

/// One step of the scan, which begins at the UTxO key or prefix `from`. Its time and its answer are both bounded. The
/// answer's `cursor` is the next step's `from`, and is null at the end.
Json byronOutputs(const PathMask& mask, ByteView from, const ChainReader& reader);

}  // namespace perdix::query
