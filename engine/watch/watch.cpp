#include "watch/watch.hpp"

namespace perdix::watch {

Watch::Watch(query::Owner owner, const Genesis& genesis, Scheduler& scheduler)
    : owner_(std::move(owner)), inUse_(std::exchange(owner_.reached, {})) {
  deriveKeys(genesis, scheduler);
  lookAhead(scheduler);
}

void Watch::deriveKeys(const Genesis& genesis, Scheduler& scheduler) {
  if (owner_.kind != query::Owner::Kind::Account) return;
  if (!owner_.keys) owner_.keys = std::make_shared<query::AccountKeys>(id(), genesis);
  query::AccountKeys::extend(owner_.keys, owner_.reached, &scheduler);
}

bool Watch::covers(const query::Owner& other) const {
  if (other.id == id()) return other.kind != query::Owner::Kind::Account || other.gap <= owner_.gap;
  if (other.kind == query::Owner::Kind::Address) return owner_.owns(other.address);
  return other.kind == query::Owner::Kind::Payment && owner_.keyFor({.payment = *other.payment});
}

void Watch::noteUse(const Address& address) {
  if (const auto path = owner_.keyFor(address)) noteUse(*path);
}

bool Watch::lookAhead(Scheduler& scheduler) {
  if (owner_.kind != query::Owner::Kind::Account) return false;
  const query::KeyCounts before = keys();
  for (size_t chain = 0; chain < owner_.keys->chains(); ++chain) {
    const u64 needed = inUse_[chain] + owner_.gap + query::kSpareKeys;
    // More than are needed, because each step makes the blocks in hand be searched again.
    if (before[chain] < needed)
      owner_.reached[chain] = static_cast<u32>(needed + std::max<u64>(query::kSpareKeys, inUse_[chain] / 4));
  }
  query::AccountKeys::extend(owner_.keys, owner_.reached, &scheduler);
  return keys() != before;
}

bool Watch::hasMovedOn() const { return std::ranges::max(keys()) > owner_.gap + 2 * query::kSpareKeys; }

void Watch::widenTo(const query::Owner& wider) {
  owner_.gap = wider.gap;
  for (size_t chain = 0; chain < inUse_.size(); ++chain) inUse_[chain] = std::max(inUse_[chain], wider.reached[chain]);
}

bool isOwnedByAny(const Output& output, std::span<const Watch> watches) {
  const Address address = Address::parse(output.address);
  return std::ranges::any_of(watches, [&](const Watch& watch) { return watch.owner().owns(address); });
}

bool namesAny(const Tx& tx, std::span<const Watch> watches) {
  return std::ranges::any_of(watches, [&](const Watch& watch) { return watch.owner().isNamedBy(tx); });
}

}  // namespace perdix::watch
