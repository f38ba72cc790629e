// Outputs in MemPack, as the Haskell ledger keeps them. snapshot/node/mempack.hpp reads these.
#pragma once

#include "chain/output.hpp"

namespace perdix::snapshot::node {

/// With its index big-endian, as from node 10.7.
Bytes packOutRef(const chain::OutRef& ref);

/// In the most compact of the six forms that can hold it, which is the one that the node chooses.
Bytes packOutput(const chain::Output& output);

}  // namespace perdix::snapshot::node
