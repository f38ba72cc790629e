// Elections and blocks from Shelley on.
#pragma once

#include "forge/chain_state.hpp"
#include "forge/network.hpp"

namespace perdix::forge {

/// Who makes the block of each of `count` slots of the ledger's epoch, or null. In an overlay slot that is a genesis
/// delegate, and in any other, one of those `pools` that win it.
std::vector<const Issuer*> electLeaders(const Network& network, const ChainState& state,
                                        std::span<const Issuer* const> pools, Slot first, size_t count,
                                        Scheduler& scheduler);

/// Makes a block stream's item that follows the state's tip.
Bytes forgePraosBlock(const Network& network, const ChainState& state, Slot slot, const Issuer& issuer,
                      std::span<const Tx> txs);

/// Likewise, from the body's parts and a header that has only its era, slot, proofs and version.
Bytes sealBlock(const Genesis& genesis, const consensus::State& state, const Issuer& issuer, Header header,
                std::span<const Bytes> parts);

}  // namespace perdix::forge
