#include "wallet/kept/recheck.hpp"

#include "wallet/used_keys.hpp"

namespace perdix::wallet {

std::string recheckName(const std::string& id) { return "recheck " + id; }

bool needsRecheck(const Watch& watch, const Standing& standing, const sync::Snapshot& chain) {
  return watch.hasMovedOn() && !standing.of(recheckName(watch.id())).whole() && !knowsSpentKeys(chain);
}

bool mayLackTransactions(const Owner& owner, std::span<const Watch> watches, const Standing& standing,
                         const sync::Snapshot& chain) {
  bool covered = false;
  for (const Watch& watch : watches) {
    if (!watch.covers(owner)) continue;
    if (!needsRecheck(watch, standing, chain)) return false;
    covered = true;
  }
  return covered;
}

}  // namespace perdix::wallet
