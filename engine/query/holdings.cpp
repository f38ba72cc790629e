#include "query/holdings.hpp"

namespace perdix::query {
namespace {

constexpr size_t kHoldingsPerLookUp = 32768;
/// A scan that has found enough still seeks each of its remaining labels, so it is given this many at a time.
constexpr size_t kLabelsPerScan = 1024;

/// `labels` are in order, and none of them lies wholly before the key `from`.
void scanFrom(ByteView from, std::span<const index::Label> labels, const store::Tables& tables,
              const std::function<bool(index::Label, const store::Entry&)>& visit) {
  std::vector<FixedBytes<index::Label::kSize>> prefixes(labels.size());
  std::ranges::transform(labels, prefixes.begin(), &index::Label::prefix);
  std::vector<ByteView> starts(prefixes.begin(), prefixes.end());
  if (!starts.empty() && std::ranges::lexicographical_compare(starts.front(), from)) starts.front() = from;
  tables.scanEach(index::kHoldings, starts, [&](size_t i, const store::Entry& entry) {
    return equal(entry.key.first(index::Label::kSize), prefixes[i]) && visit(labels[i], entry);
  });
}

using Candidates = std::vector<std::pair<FixedBytes<34>, index::Label>>;

/// Takes the candidates, and visits those that are the owner's.
void lookUp(Candidates& candidates, const Owner& owner, const store::Tables& tables, const HoldingVisitor& visit) {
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
}

}  // namespace

void scanHoldings(std::vector<index::Label> labels, const store::Tables& tables,
                  const std::function<bool(index::Label, const store::Entry&)>& visit) {
  scanFrom({}, inOrder(std::move(labels)), tables, visit);
}

bool isHeldUnder(index::Label label, const Output& output, const Owner& owner) {
  const Address address = Address::parse(output.address);
  // By chance, an account's output can also be under another of its keys' labels, through its stake credential.
  const bool twice = owner.kind == Owner::Kind::Account && index::Label::payment(address.payment) != label;
  return owner.owns(address) && !twice;
}

void forEachHolding(const Owner& owner, const store::Tables& tables, const HoldingVisitor& visit) {
  forSomeHoldings(owner, tables, {}, SIZE_MAX, visit);
}

Bytes forSomeHoldings(const Owner& owner, const store::Tables& tables, ByteView from, size_t limit,
                      const HoldingVisitor& visit) {
  std::vector<index::Label> labels = inOrder(owner.holdingLabels());
  const ByteView firstLabel = from.first(std::min(from.size(), size_t{index::Label::kSize}));
  std::erase_if(labels, [&](index::Label it) { return std::ranges::lexicographical_compare(it.prefix(), firstLabel); });
  Candidates candidates;
  Bytes next;
  for (size_t first = 0; first < labels.size() && next.empty(); first += kLabelsPerScan) {
    const auto some = std::span(labels).subspan(first, std::min(kLabelsPerScan, labels.size() - first));
    scanFrom(from, some, tables, [&](index::Label label, const store::Entry& entry) {
      if (limit == 0) {
        if (next.empty()) next = copyOf(entry.key);
        return false;
      }
      --limit;
      candidates.emplace_back(index::utxoKeyOfHolding(entry), label);
      if (candidates.size() == kHoldingsPerLookUp) lookUp(candidates, owner, tables, visit);
      return true;
    });
  }
  lookUp(candidates, owner, tables, visit);
  return next;
}

bool isListedBefore(ByteView next, const OutRef& ref, const Output& output, const Owner& owner) {
  if (next.empty()) return false;
  const index::Label label = owner.kind == Owner::Kind::Account
                                 ? index::Label::payment(Address::parse(output.address).payment)
                                 : owner.holdingLabels().front();
  return std::ranges::lexicographical_compare(index::holdingKey(label, ref), next);
}

}  // namespace perdix::query
