// Addresses and keys as people see and type them: Bech32 (with no length limit) and Base58.
#pragma once

#include "chain/address.hpp"

namespace perdix::chain {

struct Bech32 {
  std::string prefix;
  Bytes data;
};

// A decoder's `FormatError` tells a person what is wrong: a stray character and where it is, or the checksum.
Bech32 decodeBech32(std::string_view text);
std::string encodeBech32(std::string_view prefix, ByteView data);
Bytes decodeBase58(std::string_view text);
std::string encodeBase58(ByteView data);

std::string toText(const Address& address);
std::string toText(const RewardAccount& account);

}  // namespace perdix::chain
