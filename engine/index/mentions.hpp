// The entries by which a transaction can be found again.
#pragma once

#include "chain/block.hpp"
#include "index/schema.hpp"
#include "store/batch.hpp"

namespace perdix::index {

inline Ref refOf(const Tx& tx, const Block& block, Ref blockRef) {
  return {blockRef.offset + static_cast<u64>(tx.body.data() - block.raw.data())};
}

/// The accounts that a valid transaction's certificates and withdrawals are about.
std::vector<Credential> accountsNamedBy(const Tx& tx);

void indexTx(store::Batch& batch, const Tx& tx, const ResolvedInputs& resolved, Ref ref);

}  // namespace perdix::index
