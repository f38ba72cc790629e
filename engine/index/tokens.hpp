// The entries that lead from a token to the unspent outputs that hold it, and to the transactions that minted it.
//
// To index every token would slow a sync, since busy outputs carry hundreds. So `kTokenHolders` has only those that a
// wallet looks up: CIP-68 reference tokens, and the tokens of ADA Handle's policies.
#pragma once

#include <functional>

#include "chain/tx.hpp"
#include "index/schema.hpp"
#include "store/batch.hpp"
#include "store/tables.hpp"

namespace perdix::index {

/// Whether `kTokenHolders` has this token. To change the answer is to change the store's format.
bool hasHolderEntries(ByteView policy, ByteView name);

/// Adds or erases the output's entries in `kTokenHolders`.
void indexTokenHolder(store::Batch& batch, const OutRef& ref, const Output& output, bool added);

/// Visits the label of each token that a transaction mints, if it may have CIP-25 metadata.
void forEachMintLabel(const Tx& tx, const std::function<void(Label)>& visit);

/// Since when a store has these entries.
enum class TokenIndex : u8 {
  FromStart,
  /// The store is older than the entries. It has every holder, but only the mints in the blocks that came later.
  AddedLater,
  Absent,
};
TokenIndex tokenIndexOf(const store::Tables& tables);
void markTokenIndex(store::Batch& batch, TokenIndex since);

}  // namespace perdix::index
