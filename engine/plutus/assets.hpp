// The built-in type `value`: quantities that are not zero, by policy and then by name.
//
// `insertCoin` is priced by the logarithm of the size, and leaves its operand as it was. So this is a persistent
// AVL tree of policies, each with such a tree of names. Recursion here is only as deep as a tree is high.
#pragma once

#include <optional>

#include "plutus/value.hpp"

namespace perdix::plutus {

struct Asset {
  ByteView policy;
  ByteView name;
  i128 quantity;
};

inline std::strong_ordering compareKeys(const Asset& a, const Asset& b) {
  const std::strong_ordering byPolicy = compare(a.policy, b.policy);
  return byPolicy != 0 ? byPolicy : compare(a.name, b.name);
}

struct AssetNode;

/// Borrows its keys.
class Assets {
 public:
  static constexpr size_t kMaxKeySize = 32;

  Assets() = default;
  explicit Assets(Value value);
  Value asValue() const { return Value::of(Kind::Assets, root_); }

  /// The assets must be in strictly ascending order, and none zero.
  static Assets fromSorted(Arena& arena, std::span<const Asset> assets);
  std::vector<Asset> sorted() const;

  u32 size() const;
  /// The size by which look-ups and insertions are priced.
  u32 depth() const;
  bool hasNegative() const;

  /// Zero if absent.
  i128 quantityOf(ByteView policy, ByteView name) const;
  /// A quantity of zero removes the asset.
  Assets with(Arena& arena, const Asset& asset) const;

 private:
  explicit Assets(const AssetNode* root) : root_(root) {}

  const AssetNode* root_ = nullptr;
};

/// Collects a `value` from a constant or from Data, where only its normal form is allowed.
class AssetsBuilder {
 public:
  void startPolicy(ByteView policy);
  void add(ByteView name, Value quantity);
  /// Nothing if a key was too long or out of order, a policy empty, or a quantity zero or beyond 128 bits.
  std::optional<Assets> finish(Arena& arena) const;

 private:
  std::vector<Asset> assets_;
  ByteView policy_;
  bool policyIsEmpty_ = false;
  bool normal_ = true;
};

}  // namespace perdix::plutus
