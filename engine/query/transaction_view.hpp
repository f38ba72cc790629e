// A transaction in full, as `Transaction` in workers/protocol/types.ts.
#pragma once

#include "base/json.hpp"
#include "query/owner.hpp"

namespace perdix::query {

/// Where a transaction does not state what it paid, its inputs and outputs imply it. Null unless those are `known`.
Json feeOf(const Tx& tx, const std::map<OutRef, StoredOutput>& known);

/// `viewer` may be null.
Json describeTransaction(const StoredTx& stored, const ChainReader& reader, const Owner* viewer);

/// A `TransactionContents`. `known` has the outputs that it spends, as far as the store has them.
Json describeContents(const StoredTx& stored, const std::map<OutRef, StoredOutput>& known, const ChainReader& reader);

}  // namespace perdix::query
