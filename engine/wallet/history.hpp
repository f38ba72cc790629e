// An owner's transactions. The index only offers candidates: each is read from the chain, and counts if it makes or
// spends one of the owner's outputs, or carries its certificate or withdrawal. Entries are `HistoryEntry` in
// workers/types.ts.
#pragma once

#include "base/json.hpp"
#include "wallet/owner.hpp"

namespace perdix::wallet {

/// All of them, oldest first.
Json wholeHistory(const Owner& owner, ChainReader& reader);

/// A `HistoryPage`: the newest `limit` that are older than `before`.
Json historyPage(const Owner& owner, ChainReader& reader, std::optional<index::Ref> before, size_t limit);

/// Empty if the transaction does not concern the owner.
std::optional<Json> historyEntry(const Owner& owner, ChainReader& reader, const StoredTx& stored);

}  // namespace perdix::wallet
