#include "wallet/kept/watch.hpp"

namespace perdix::wallet {

Watch::Watch(Owner owner, const Genesis& genesis, Scheduler& scheduler)
    : owner_(std::move(owner)), inUse_(std::exchange(owner_.reached, {})) {
  deriveKeys(genesis, scheduler);
  lookAhead(scheduler);
}

void Watch::deriveKeys(const Genesis& genesis, Scheduler& scheduler) {
  if (owner_.kind != Owner::Kind::Account) return;
  if (!owner_.keys) owner_.keys = std::make_shared<AccountKeys>(id(), genesis);
  AccountKeys::extend(owner_.keys, owner_.reached, &scheduler);
}

bool Watch::covers(const Owner& other) const {
  if (other.id == id()) return other.kind != Owner::Kind::Account || other.gap <= owner_.gap;
  if (other.kind == Owner::Kind::Address) return owner_.owns(other.address);
  return other.kind == Owner::Kind::Payment && owner_.keyFor({.payment = *other.payment});
}

void Watch::noteUse(const Address& address) {
  if (const auto path = owner_.keyFor(address)) noteUse(*path);
}

bool Watch::lookAhead(Scheduler& scheduler) {
  if (owner_.kind != Owner::Kind::Account) return false;
  const KeyCounts before = keys();
  for (size_t chain = 0; chain < owner_.keys->chains(); ++chain) {
    const u64 needed = inUse_[chain] + owner_.gap + kSpareKeys;
    // More than are needed, because each step makes the blocks in hand be searched again.
    if (before[chain] < needed)
      owner_.reached[chain] = static_cast<u32>(needed + std::max<u64>(kSpareKeys, inUse_[chain] / 4));
  }
  AccountKeys::extend(owner_.keys, owner_.reached, &scheduler);
  return keys() != before;
}

bool Watch::hasMovedOn() const { return std::ranges::max(keys()) > owner_.gap + 2 * kSpareKeys; }

void Watch::widenTo(const Owner& wider) {
  owner_.gap = wider.gap;
  for (size_t chain = 0; chain < inUse_.size(); ++chain) inUse_[chain] = std::max(inUse_[chain], wider.reached[chain]);
}

}  // namespace perdix::wallet
