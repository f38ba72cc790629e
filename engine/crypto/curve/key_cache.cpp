#include "crypto/curve/key_cache.hpp"

#include <algorithm>

namespace perdix::crypto::curve {
namespace {

/// A table costs about as much as it saves in three products.
constexpr u64 kUsesForTable = 4;
/// A miss costs the others in its set one credit, so a key holds its own if it is used once for every `kWays` misses.
constexpr u32 kCreditPerUse = KeyCache::kWays;
/// Bounds how long a key that has fallen out of use keeps its slot.
constexpr u32 kMaxCredit = 16 * kCreditPerUse;

}  // namespace

Point PreparedKey::times(const Scalar& scalar) const {
  if (table) return table->times(scalar);
  const Term<Point> term{scalar, Point::from(point)};
  return sumOfFew({&term, 1});
}

KeyCache::Slot* KeyCache::Set::find(const EncodedPoint& key) {
  for (Slot& slot : slots) {
    if (slot.credit > 0 && slot.key == key) return &slot;
  }
  return nullptr;
}

void KeyCache::Set::admit(const EncodedPoint& key, const PreparedKey& prepared) {
  Slot& poorest = *std::min_element(slots.begin(), slots.end(), [](auto& a, auto& b) { return a.credit < b.credit; });
  if (poorest.credit > 0) {
    for (Slot& slot : slots) slot.credit = std::max(slot.credit - 1, 1U);
  }
  poorest = {key, prepared, 1, kCreditPerUse};
}

// Decoding and building happen outside the lock. While one thread builds a table, the others go on without it.
std::optional<PreparedKey> KeyCache::prepare(const EncodedPoint& key) {
  Set& set = sets_[checksum(key) % sets_.size()];
  std::unique_lock lock(set.mutex);
  if (Slot* slot = set.find(key)) {
    slot->credit = std::min(slot->credit + kCreditPerUse, kMaxCredit);
    PreparedKey prepared = slot->prepared;
    if (++slot->uses != kUsesForTable) return prepared;
    lock.unlock();
    prepared.table = std::make_shared<const MultipleTable>(prepared.point, /*width=*/5, /*passes=*/4);
    lock.lock();
    if (Slot* kept = set.find(key)) kept->prepared.table = prepared.table;
    return prepared;
  }
  lock.unlock();
  const std::optional<AffinePoint> point = decode(key);
  if (!point) return std::nullopt;
  PreparedKey prepared{*point, isCanonical(key) && !hasSmallOrder(*point), nullptr};
  lock.lock();
  if (set.find(key) == nullptr) set.admit(key, prepared);
  return prepared;
}

}  // namespace perdix::crypto::curve
