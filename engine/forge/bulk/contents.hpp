// What transactions carry besides money: names, datums, metadata and scripts. It means nothing, but has about as many
// CBOR items to the byte as mainnet's, and compresses about as well.
#pragma once

#include "forge/bulk/coin.hpp"

namespace perdix::forge::bulk {

constexpr size_t kMostDatumBytes = 440;
/// With a policy of its own.
constexpr size_t kMostTokenBytes = 61;

std::string nameOf(Token token);
u64 quantityOf(Token token);

/// The same Plutus data for the same number, and other data for any other.
Bytes datumOf(u32 number);
/// Whether its output holds the datum itself, or its hash.
inline bool isInline(u32 datum) { return datum % 4 == 0; }

/// Of this size, or up to 100 bytes more.
Bytes drawMetadata(Random& random, size_t size);

/// A Plutus V3 script of about this size, which is nearly all a constant. It accepts anything, in a few steps.
Bytes drawScript(Random& random, size_t size);

}  // namespace perdix::forge::bulk
