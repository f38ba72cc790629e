// An ID whose transactions a `wallet` store keeps.
#pragma once

#include "wallet/owner.hpp"

namespace perdix::wallet {

class Watch {
 public:
  Watch() = default;
  explicit Watch(Owner owner);

  const std::string& id() const { return owner_.id; }
  /// For an account, with every key that is looked for, used or not.
  const Owner& owner() const { return owner_; }
  size_t keys() const { return owner_.paymentCredentials.size(); }
  /// Whether all of another owner's transactions are among this one's.
  bool covers(const Owner& other) const;

  /// Makes an account look past the last of its keys that is `used`, by its gap and at least `kSpareKeys` more. The
  /// gap rule alone would miss a key that is paid before those that lead up to it. Returns whether it took on more.
  bool lookPast(const std::set<Credential>& used);
  void widenGap(u64 gap) { owner_.gap = std::max(owner_.gap, gap); }

  static auto fields(auto& watch) { return std::tie(watch.owner_, watch.chains_); }

 private:
  Owner owner_;
  /// An account's external and internal keys, in order.
  std::array<std::vector<Credential>, 2> chains_;
};

}  // namespace perdix::wallet
