// What a transaction would do if it were in the next block, as `TransactionCheck` in workers/protocol/ledger-types.ts.
#pragma once

#include "base/json.hpp"
#include "base/scheduler.hpp"
#include "query/block_reader.hpp"
#include "query/owner.hpp"

namespace perdix::query {

struct CheckRequest {
  Bytes cbor;
  /// Those that wait for a block before it. Any that is not valid is passed over.
  std::vector<Bytes> after;
  /// Those that come after them and before it, and may still lack signatures.
  std::vector<Bytes> afterUnsigned;
  bool mayBeUnsigned = false;
  UnixTime now = 0;
  /// If given, the answer says what the transaction does to this owner.
  std::optional<Owner> viewer;
};

/// In the slot of `now`, but by the state and the parameters of the tip's epoch. Throws an `Error` of `Fault::Input`
/// for bytes that are no transaction of the tip's era.
Json checkTransaction(const CheckRequest& request, const BlockReader& reader, Scheduler& scheduler);

}  // namespace perdix::query
