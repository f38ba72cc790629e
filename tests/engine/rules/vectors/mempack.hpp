// Newer Haskell ledgers write a state's UTxO set in their own compact form, MemPack, rather than in CBOR.
#pragma once

#include "chain/types.hpp"

namespace perdix::vectors {

chain::OutRef unpackOutRef(ByteView packed);

/// Returns the output's CBOR. Throws on a form that the vectors do not have.
Bytes unpackOutput(ByteView packed);

}  // namespace perdix::vectors
