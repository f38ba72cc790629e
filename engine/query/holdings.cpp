#include "query/holdings.hpp"

namespace perdix::query {
namespace {

constexpr size_t kHoldingsPerLookUp = 32768;

}  // namespace

void scanHoldings(std::vector<index::Label> labels, const store::Tables& tables,
                  const std::function<bool(index::Label, const store::Entry&)>& visit) {
  labels = inOrder(std::move(labels));
  std::vector<FixedBytes<index::Label::kSize>> prefixes(labels.size());
  std::ranges::transform(labels, prefixes.begin(), &index::Label::prefix);
  tables.scanEach(index::kHoldings, std::vector<ByteView>(prefixes.begin(), prefixes.end()),
                  [&](size_t i, const store::Entry& entry) {
                    return equal(entry.key.first(index::Label::kSize), prefixes[i]) && visit(labels[i], entry);
                  });
}

bool isHeldUnder(index::Label label, const Output& output, const Owner& owner) {
  const Address address = Address::parse(output.address);
  // By chance, an account's output can also be under another of its keys' labels, through its stake credential.
  const bool twice = owner.kind == Owner::Kind::Account && index::Label::payment(address.payment) != label;
  return owner.owns(address) && !twice;
}

void forEachHolding(const Owner& owner, const store::Tables& tables,
                    const std::function<void(const OutRef&, const Output&)>& visit) {
  std::vector<std::pair<FixedBytes<34>, index::Label>> candidates;
  const auto lookUp = [&] {
    std::ranges::sort(candidates);
    std::vector<ByteView> keys;
    keys.reserve(candidates.size());
    for (const auto& [key, label] : candidates) keys.emplace_back(key);
    const auto found = tables.findAll(index::kUtxo, keys);
    for (size_t i = 0; i < keys.size(); ++i) {
      const OutRef ref = index::outRefOf(keys[i]);
      if (!found[i]) throwLostOutput(ref);
      const Output output = decodeStoredOutput(*found[i]);
      if (isHeldUnder(candidates[i].second, output, owner)) visit(ref, output);
    }
    candidates.clear();
  };
  scanHoldings(owner.holdingLabels(), tables, [&](index::Label label, const store::Entry& entry) {
    candidates.emplace_back(index::utxoKeyOfHolding(entry), label);
    if (candidates.size() == kHoldingsPerLookUp) lookUp();
    return true;
  });
  lookUp();
}

}  // namespace perdix::query
