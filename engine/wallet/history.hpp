// An owner's transactions. The index only offers candidates: each is read from the chain, and counts if it makes or
// spends one of the owner's outputs, or carries its certificate or withdrawal. Entries are `HistoryEntry` in
// workers/types.ts.
#pragma once

#include "base/json.hpp"
#include "wallet/owner.hpp"

namespace perdix::wallet {

/// Fails with `Fault::Input` if the store does not keep the owner's history, and so do the next two.
Reach reachOf(const Owner& owner, const ChainReader& reader);

/// All of them, oldest first.
Json wholeHistory(const Owner& owner, const ChainReader& reader);

/// A `HistoryPage`: the newest `limit` that are older than `before`.
Json historyPage(const Owner& owner, const ChainReader& reader, std::optional<index::Ref> before, size_t limit);

/// `outputs` must have those of the owner's that the transaction spends. Empty if it does not concern the owner.
std::optional<Json> historyEntry(const Owner& owner, const ChainReader& reader, const StoredTx& stored,
                                 const std::map<OutRef, StoredOutput>& outputs);

}  // namespace perdix::wallet
