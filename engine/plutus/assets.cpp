#include "plutus/assets.hpp"

#include "plutus/integer.hpp"

namespace perdix::plutus {

struct AssetNode {
  /// A policy with its names, or a name with its quantity.
  struct Entry {
    ByteView key;
    const AssetNode* names;
    std::array<u64, 2> quantityWords;  ///< The arena does not align to 16 bytes.

    i128 quantity() const { return std::bit_cast<i128>(quantityWords); }
    bool isEmpty() const { return !names && quantity() == 0; }
  };

  /// Of the whole subtree.
  struct Summary {
    u32 entries;
    u32 assets;
    u32 mostNames;
    u8 height;
    bool hasNegative;
  };

  Entry entry;
  const AssetNode* left;
  const AssetNode* right;
  Summary summary;
};

namespace {

using Tree = const AssetNode*;
using Entry = AssetNode::Entry;

Entry nameEntry(const Asset& asset) { return {asset.name, nullptr, std::bit_cast<std::array<u64, 2>>(asset.quantity)}; }

AssetNode::Summary summaryOf(Tree tree) { return tree ? tree->summary : AssetNode::Summary{}; }
int heightOf(Tree tree) { return summaryOf(tree).height; }

Tree join(Arena& arena, Tree left, const Entry& entry, Tree right) {
  const AssetNode::Summary before = summaryOf(left), names = summaryOf(entry.names), after = summaryOf(right);
  const AssetNode::Summary summary{
      .entries = before.entries + 1 + after.entries,
      .assets = before.assets + (entry.names ? names.assets : 1) + after.assets,
      .mostNames = std::max({before.mostNames, names.entries, after.mostNames}),
      .height = static_cast<u8>(std::max(before.height, after.height) + 1),
      .hasNegative = before.hasNegative || names.hasNegative || entry.quantity() < 0 || after.hasNegative,
  };
  return arena.make(AssetNode{entry, left, right, summary});
}

/// For subtrees whose heights differ by two at most.
Tree joinBalanced(Arena& arena, Tree left, const Entry& entry, Tree right) {
  if (heightOf(left) > heightOf(right) + 1) {
    const Tree inner = left->right;
    if (heightOf(inner) <= heightOf(left->left)) {
      return join(arena, left->left, left->entry, join(arena, inner, entry, right));
    }
    return join(arena, join(arena, left->left, left->entry, inner->left), inner->entry,
                join(arena, inner->right, entry, right));
  }
  if (heightOf(right) > heightOf(left) + 1) {
    const Tree inner = right->left;
    if (heightOf(inner) <= heightOf(right->right)) {
      return join(arena, join(arena, left, entry, inner), right->entry, right->right);
    }
    return join(arena, join(arena, left, entry, inner->left), inner->entry,
                join(arena, inner->right, right->entry, right->right));
  }
  return join(arena, left, entry, right);
}

/// Sets the entry of a key, or removes it if the new one is empty.
Tree update(Arena& arena, Tree tree, const Entry& entry) {
  if (!tree) return entry.isEmpty() ? nullptr : join(arena, nullptr, entry, nullptr);
  const std::strong_ordering order = compare(entry.key, tree->entry.key);
  if (order < 0) return joinBalanced(arena, update(arena, tree->left, entry), tree->entry, tree->right);
  if (order > 0) return joinBalanced(arena, tree->left, tree->entry, update(arena, tree->right, entry));
  if (!entry.isEmpty()) return join(arena, tree->left, entry, tree->right);
  if (!tree->right) return tree->left;
  Tree successor = tree->right;
  while (successor->left) successor = successor->left;
  return joinBalanced(arena, tree->left, successor->entry, update(arena, tree->right, {successor->entry.key}));
}

/// An empty entry if absent.
Entry find(Tree tree, ByteView key) {
  while (tree) {
    const std::strong_ordering order = compare(key, tree->entry.key);
    if (order == 0) return tree->entry;
    tree = order < 0 ? tree->left : tree->right;
  }
  return {};
}

Tree build(Arena& arena, std::span<const Entry> entries) {
  if (entries.empty()) return nullptr;
  const size_t middle = entries.size() / 2;
  return join(arena, build(arena, entries.first(middle)), entries[middle], build(arena, entries.subspan(middle + 1)));
}

template <class Visit>
void forEach(Tree tree, const Visit& visit) {
  for (; tree; tree = tree->right) {
    forEach(tree->left, visit);
    visit(tree->entry);
  }
}

}  // namespace

Assets::Assets(Value value) : root_(value.pointer<AssetNode>()) {}

Assets Assets::fromSorted(Arena& arena, std::span<const Asset> assets) {
  std::vector<Entry> policies, names;
  for (size_t i = 0; i < assets.size(); ++i) {
    names.push_back(nameEntry(assets[i]));
    if (i + 1 < assets.size() && equal(assets[i].policy, assets[i + 1].policy)) continue;
    policies.push_back({assets[i].policy, build(arena, names)});
    names.clear();
  }
  return Assets(build(arena, policies));
}

std::vector<Asset> Assets::sorted() const {
  std::vector<Asset> assets;
  assets.reserve(size());
  forEach(root_, [&](const Entry& policy) {
    forEach(policy.names, [&](const Entry& name) { assets.push_back({policy.key, name.key, name.quantity()}); });
  });
  return assets;
}

u32 Assets::size() const { return summaryOf(root_).assets; }

u32 Assets::depth() const {
  return std::bit_width(summaryOf(root_).entries) + std::bit_width(summaryOf(root_).mostNames);
}

bool Assets::hasNegative() const { return summaryOf(root_).hasNegative; }

i128 Assets::quantityOf(ByteView policy, ByteView name) const {
  return find(find(root_, policy).names, name).quantity();
}

Assets Assets::with(Arena& arena, const Asset& asset) const {
  const Tree names = update(arena, find(root_, asset.policy).names, nameEntry(asset));
  return Assets(update(arena, root_, {asset.policy, names}));
}

void AssetsBuilder::startPolicy(ByteView policy) {
  const bool ascends = assets_.empty() || compare(policy_, policy) < 0;
  normal_ = normal_ && !policyIsEmpty_ && ascends && policy.size() <= Assets::kMaxKeySize;
  policy_ = policy;
  policyIsEmpty_ = true;
}

void AssetsBuilder::add(ByteView name, Value quantity) {
  const Asset asset{policy_, name, integers::toWide(quantity).value_or(0)};
  const bool ascends = policyIsEmpty_ || compare(assets_.back().name, name) < 0;
  normal_ = normal_ && ascends && asset.quantity != 0 && name.size() <= Assets::kMaxKeySize;
  assets_.push_back(asset);
  policyIsEmpty_ = false;
}

std::optional<Assets> AssetsBuilder::finish(Arena& arena) const {
  if (!normal_ || policyIsEmpty_) return std::nullopt;
  return Assets::fromSorted(arena, assets_);
}

}  // namespace perdix::plutus
