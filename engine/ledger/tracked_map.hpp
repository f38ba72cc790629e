// A map that remembers which of its entries have changed, so that a commit saves only those.
#pragma once

#include <map>
#include <utility>
#include <variant>

namespace perdix::ledger {

/// Reads as a `std::map` does. Assigning a whole map also replaces its memory of changes, so empty one with `clear`.
template <class Key, class Value>
class TrackedMap {
 public:
  using Entries = std::map<Key, Value>;

  const Entries& entries() const { return entries_; }
  auto begin() const { return entries_.begin(); }
  auto end() const { return entries_.end(); }
  auto find(const Key& key) const { return entries_.find(key); }
  const Value& at(const Key& key) const { return entries_.at(key); }
  bool contains(const Key& key) const { return entries_.contains(key); }
  size_t size() const { return entries_.size(); }
  bool empty() const { return entries_.empty(); }

  /// Creates the entry if need be, and counts it as changed.
  Value& operator[](const Key& key) {
    const auto [entry, created] = entries_.try_emplace(key);
    wasSaved_.try_emplace(key, !created);
    return entry->second;
  }

  void insert(const Key& key) { (*this)[key]; }

  /// Whether it was there.
  bool erase(const Key& key) {
    const auto found = entries_.find(key);
    if (found == entries_.end()) return false;
    const auto change = wasSaved_.try_emplace(key, true).first;
    if (!change->second) wasSaved_.erase(change);
    entries_.erase(found);
    return true;
  }

  void clear() {
    while (!empty()) erase(begin()->first);
  }

  /// Calls `visit(key, value)` for each entry changed since the last call. The value is null if it was erased.
  void takeChanges(const auto& visit) {
    for (const auto& [key, saved] : std::exchange(wasSaved_, {})) {
      const auto found = entries_.find(key);
      visit(key, found == entries_.end() ? nullptr : &found->second);
    }
  }

  /// Puts back an entry that was saved.
  void restore(std::pair<Key, Value> entry) { entries_.insert(std::move(entry)); }

 private:
  Entries entries_;
  /// For each changed key, whether the last save held it.
  std::map<Key, bool> wasSaved_;
};

template <class Key>
using TrackedSet = TrackedMap<Key, std::monostate>;

}  // namespace perdix::ledger
