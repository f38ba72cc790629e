#include "wallet/kept/watch.hpp"

#include "chain/address_text.hpp"
#include "wallet/account_keys.hpp"

namespace perdix::wallet {

Watch::Watch(Owner owner) : owner_(std::move(owner)) {
  if (owner_.kind != Owner::Kind::Account) return;
  const std::set<Credential> used = std::exchange(owner_.paymentCredentials, {});
  while (lookPast(used)) {
  }
}

bool Watch::covers(const Owner& other) const {
  if (other.id == id()) return other.kind != Owner::Kind::Account || other.gap <= owner_.gap;
  if (other.kind == Owner::Kind::Address) return owner_.owns(other.address);
  return other.kind == Owner::Kind::Payment && owner_.kind == Owner::Kind::Account &&
         owner_.paymentCredentials.contains(*other.paymentCredentials.begin());
}

bool Watch::lookPast(const std::set<Credential>& used) {
  if (owner_.kind != Owner::Kind::Account) return false;
  const size_t before = keys();
  for (const Role role : {Role::External, Role::Internal}) {
    std::vector<Credential>& chain = chains_[static_cast<size_t>(role)];
    size_t inUse = chain.size();
    while (inUse > 0 && !used.contains(chain[inUse - 1])) --inUse;
    const u64 needed = inUse + owner_.gap + kSpareKeys;
    if (chain.size() >= needed) continue;
    // More than are needed, because each step makes the blocks in hand be searched again.
    const KeyChain source(decodeBech32(id()).data, role);
    while (chain.size() < needed + kSpareKeys) {
      chain.push_back(source.credential(static_cast<u32>(chain.size())));
      owner_.paymentCredentials.insert(chain.back());
    }
  }
  return keys() != before;
}

}  // namespace perdix::wallet
