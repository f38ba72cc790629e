// The stake accounts: the one part of the ledger's state, besides the UTxO set, that runs into millions.
#pragma once

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "chain/governance.hpp"

namespace perdix::ledger {

using namespace chain;

/// A stake credential that is registered, or that unspent outputs name, or both.
struct Account {
  /// The ada in unspent outputs with this credential. The pipeline's join keeps it, as of the last window.
  Lovelace utxoStake = 0;
  bool registered = false;
  Lovelace deposit = 0;
  Lovelace rewards = 0;
  std::optional<PoolId> pool;
  std::optional<DRep> drep;
  /// The certificate that registered it, until Conway.
  std::optional<Pointer> pointer;

  static auto fields(auto& a) {
    return std::tie(a.utxoStake, a.registered, a.deposit, a.rewards, a.pool, a.drep, a.pointer);
  }
};

/// Partitioned by the first byte of the credential. Threads may work on different partitions at once.
class Accounts {
 public:
  static constexpr size_t kPartitions = 256;
  using Partition = std::unordered_map<Credential, Account, CredentialHasher>;

  static size_t partitionOf(const Credential& credential) { return credential.hash[0]; }

  /// Null unless it is registered.
  const Account* registered(const Credential& credential) const {
    const Partition& accounts = partition(partitionOf(credential));
    const auto found = accounts.find(credential);
    return found != accounts.end() && found->second.registered ? &found->second : nullptr;
  }

  /// Creates it if need be, and notes that it must be saved.
  Account& edit(const Credential& credential) {
    Part& part = parts_[partitionOf(credential)];
    part.changed.push_back(credential);
    return part.accounts[credential];
  }

  /// In no particular order.
  const Partition& partition(size_t index) const { return parts_[index].accounts; }

  /// Calls `visit(credential, account)` once for each account edited since the last call, in order. The account is
  /// null if nothing is left of it.
  void takeChanges(size_t index, const auto& visit) {
    Part& part = parts_[index];
    std::vector<Credential> changed = std::exchange(part.changed, {});
    std::ranges::sort(changed);
    changed.erase(std::unique(changed.begin(), changed.end()), changed.end());
    for (const Credential& credential : changed) {
      const auto found = part.accounts.find(credential);
      const bool gone = !found->second.registered && found->second.utxoStake == 0;
      visit(credential, gone ? nullptr : &found->second);
      if (gone) part.accounts.erase(found);
    }
  }

  /// Puts back an account that was saved.
  void restore(const Credential& credential, const Account& account) {
    parts_[partitionOf(credential)].accounts.emplace(credential, account);
  }

 private:
  struct Part {
    Partition accounts;
    std::vector<Credential> changed;  ///< Once for each edit.
  };
  std::vector<Part> parts_ = std::vector<Part>(kPartitions);
};

}  // namespace perdix::ledger
