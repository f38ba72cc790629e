// A transaction in full, as `Transaction` in workers/types.ts.
#pragma once

#include "base/json.hpp"
#include "wallet/owner.hpp"

namespace perdix::wallet {

/// `viewer` may be null.
Json describeTransaction(const StoredTx& stored, const ChainReader& reader, const Owner* viewer);

}  // namespace perdix::wallet
