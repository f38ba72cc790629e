// An owner's transactions. The index only offers mentions: each is read from the chain, and counts if it makes or
// spends one of the owner's outputs, or carries its certificate or withdrawal. Entries are `HistoryEntry` in
// workers/protocol/types.ts.
#pragma once

#include "query/row_reader.hpp"

namespace perdix::query {

/// Fails with `Fault::Input` if the store does not keep the owner's history, and so does what reads it.
Reach reachOf(const Owner& owner, const ChainReader& reader);

// Both are newest first, and `range.limit` bounds the whole.
std::vector<Mention> mentionsOfAny(std::vector<index::Label> labels, const ChainReader& reader,
                                   const MentionRange& range);
std::vector<Mention> mentionsOf(const Owner& owner, const ChainReader& reader, MentionRange range);

/// Visits the mentions that count, oldest first.
void walkHistory(const Owner& owner, const ChainReader& reader, const RowVisitor& visit);

/// All of them, oldest first. For a history of any length, see history_steps.hpp.
Json wholeHistory(const Owner& owner, const ChainReader& reader);

/// A `HistoryPage`: the newest `limit` that are older than `before`. `explain` makes them `AccountTransaction`s.
Json historyPage(const Owner& owner, const ChainReader& reader, std::optional<index::Ref> before, size_t limit,
                 bool explain = false);

/// `outputs` must have those of the owner's that the transaction spends. Empty if it does not concern the owner.
std::optional<Json> historyEntry(const Owner& owner, const ChainReader& reader, const StoredTx& stored,
                                 const std::map<OutRef, StoredOutput>& outputs);

}  // namespace perdix::query
