// What transactions carry besides money: names, datums and metadata. It means nothing, but has about as many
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

/// Of this size, or up to 100 bytes more. So many entries in a thousand are `hashes`, and the rest are words.
Bytes drawMetadata(Random& random, size_t size, u32 hashes);

}  // namespace perdix::forge::bulk
