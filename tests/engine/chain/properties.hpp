// What must hold of anything that a decoder accepts. The mutation tests and the fuzzers share these.
#pragma once

#include <algorithm>
#include <stdexcept>

#include "cbor/reader.hpp"
#include "chain/address_text.hpp"
#include "chain/byron/block.hpp"

namespace perdix::test {

inline void insist(bool holds, const char* property) {
  if (!holds) throw std::logic_error(property);
}

/// Whether `decode` accepts. It may refuse only with an `Error`.
bool accepts(auto decode) {
  try {
    decode();
    return true;
  } catch (const Error&) {
    return false;
  }
}

inline void checkAcceptedAddress(ByteView bytes) {
  const chain::Address address = chain::Address::parse(bytes);
  const std::string text = toText(address);
  const Bytes back = address.byron ? chain::decodeBase58(text) : chain::decodeBech32(text).data;
  insist(equal(back, address.bytes), "an address's text gives its bytes");
}

inline void checkAcceptedOutput(const chain::Output& output) {
  const chain::Output stored = chain::decodeStoredOutput(output.raw);
  insist(equal(stored.raw, output.raw) && equal(stored.address, output.address) && stored.lovelace == output.lovelace &&
             equal(stored.assets, output.assets) && equal(stored.datumHash, output.datumHash) &&
             equal(stored.inlineDatum, output.inlineDatum) &&
             stored.referenceScript.has_value() == output.referenceScript.has_value(),
         "a stored output reads back alike");
  chain::Address::parse(output.address);
  for (const chain::Asset& asset : chain::decodeAssets(output.assets))
    insist(asset.quantity > 0, "assets are positive");
}

inline void checkAcceptedBlock(const chain::Block& block, u64 byronEpochSlots) {
  insist(cbor::Reader(block.raw).skip().size() == block.raw.size(), "a block is one CBOR item");
  insist(chain::decodeHeader(block.raw, byronEpochSlots).hash == block.header.hash, "a header decodes alone");
  for (const chain::Tx& tx : block.txs) {
    insist(std::ranges::adjacent_find(tx.inputs, std::greater_equal()) == tx.inputs.end(), "inputs ascend");
    for (const chain::Output& output : tx.outputs) checkAcceptedOutput(output);
    if (tx.collateralReturn) checkAcceptedOutput(*tx.collateralReturn);
    chain::decodeAssets(tx.mint);
    if (tx.era == chain::Era::Byron) insist(byronPartsOf(tx).inputs.size() >= tx.inputs.size(), "no input is made up");
  }
}

}  // namespace perdix::test
