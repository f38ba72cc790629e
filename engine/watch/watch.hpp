// An ID whose transactions a `wallet` store keeps.
#pragma once

#include "query/owner.hpp"

namespace perdix::watch {

using namespace chain;

class Watch {
 public:
  Watch() = default;
  /// An account's `reached` are the keys that are known to be in use.
  Watch(query::Owner owner, const Genesis& genesis, Scheduler& scheduler);
  /// For one that was decoded, which has only the number of its keys.
  void deriveKeys(const Genesis& genesis, Scheduler& scheduler);

  const std::string& id() const { return owner_.id; }
  /// For an account, with every key that is looked for, used or not.
  const query::Owner& owner() const { return owner_; }
  const query::KeyCounts& keys() const { return owner_.reached; }
  /// Whether all of another owner's transactions are among this one's.
  bool covers(const query::Owner& other) const;

  void noteUse(const Address& address);
  void noteUse(query::KeyPath path) { inUse_[path.chain] = std::max(inUse_[path.chain], path.index + 1); }
  /// Makes an account look past the last key whose use was noted, by its gap and at least `kSpareKeys` more. The gap
  /// rule alone would miss a key that is paid before those that lead up to it. Returns whether it took on more.
  bool lookAhead(Scheduler& scheduler);
  /// Whether it looks for more keys than it would if none were used.
  bool hasMovedOn() const;
  /// Takes on the gap and the used keys of the same account, found with a wider gap.
  void widenTo(const query::Owner& wider);

  static auto fields(auto& watch) { return std::tie(watch.owner_); }

 private:
  query::Owner owner_;
  query::KeyCounts inUse_{};
};

bool isOwnedByAny(const Output& output, std::span<const Watch> watches);
/// Whether the transaction has a certificate or a withdrawal of one of them.
bool namesAny(const Tx& tx, std::span<const Watch> watches);

}  // namespace perdix::watch
