// The budgets that a draft's Plutus scripts need, for a program that builds transactions.
#pragma once

#include "base/json.hpp"
#include "base/scheduler.hpp"
#include "query/block_reader.hpp"

namespace perdix::query {

struct BudgetRequest {
  Bytes cbor;
  /// Transactions whose outputs it may use. They are not checked, so they may be drafts too.
  std::vector<Bytes> after;
  /// The CBOR of further outputs. Where the ledger has an output at the same place, the ledger's counts.
  std::map<OutRef, Bytes> outputs;
  UnixTime now = 0;
};

/// Throws an `Error` of `Fault::Input` that says why a script could not be run, or failed.
Json evaluateTransaction(BudgetRequest request, const BlockReader& reader, Scheduler& scheduler);

}  // namespace perdix::query
