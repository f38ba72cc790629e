// As much of a saved state as some transactions can read, so that to try one takes a few look-ups on any chain.
#pragma once

#include "chain/tx.hpp"
#include "ledger/state.hpp"

namespace perdix::ledger {

/// Good for `applyTx` with these transactions, in any order, and for nothing else: it cannot be ticked or saved.
/// `state` comes from `restoreSmallParts`.
void restoreNamedBy(std::span<const Tx> txs, State& state, const Records& records,
                    const std::function<Account(const Credential&)>& savedAccount);

}  // namespace perdix::ledger
