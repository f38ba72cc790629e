// Release 0.1.0 could miss a key that was paid and emptied before an account reached it. In a store that it began, each
// account that has taken on more keys is therefore searched for once more. Its history stays in view meanwhile.
#pragma once

#include "wallet/kept/coverage.hpp"
#include "wallet/kept/watch.hpp"

namespace perdix::wallet {

/// The name under which a standing has the coverage of that search. No ID has such a name.
std::string recheckName(const std::string& id);

/// Whether that search is still to be finished.
bool needsRecheck(const Watch& watch, const Standing& standing, const sync::Snapshot& chain);

/// Whether an owner's transactions are kept only through watches that need it.
bool mayLackTransactions(const Owner& owner, std::span<const Watch> watches, const Standing& standing,
                         const sync::Snapshot& chain);

}  // namespace perdix::wallet
