#include "wallet/history.hpp"

#include "index/mentions.hpp"
#include "wallet/value.hpp"

namespace perdix::wallet {
namespace {

using index::Ref;

/// Newest first.
std::vector<Ref> candidates(const Owner& owner, const ChainReader& reader, size_t limit, Ref before) {
  std::vector<Ref> refs;
  for (const index::Label label : owner.historyLabels()) {
    const std::vector<Ref> more = reader.mentions(label, limit, before);
    refs.insert(refs.end(), more.begin(), more.end());
  }
  std::ranges::sort(refs, std::greater());
  refs.erase(std::unique(refs.begin(), refs.end()), refs.end());
  refs.resize(std::min(refs.size(), limit));
  return refs;
}

/// `spend` gives the value of an input if it is the owner's. `make` hears of each output that is.
std::optional<Json> entryFor(const Owner& owner, const ChainReader& reader, const StoredTx& stored,
                             const std::function<std::optional<Value>(const OutRef&)>& spend,
                             const std::function<void(const OutRef&, Value)>& make) {
  if (!stored.tx) return std::nullopt;
  const Tx& tx = *stored.tx;
  bool concerned = owner.hasAccount() && std::ranges::count(index::accountsNamedBy(tx), *owner.stake) != 0;
  Value change;
  for (const OutRef& input : tx.spent()) {
    const std::optional<Value> value = spend(input);
    if (!value) continue;
    change.add(*value, -1);
    concerned = true;
  }
  for (size_t i = 0; i < tx.produced().size(); ++i) {
    if (!owner.owns(tx.produced()[i].address)) continue;
    Value value = Value::of(tx.produced()[i]);
    change.add(value);
    make({tx.id, static_cast<u16>(tx.firstProducedIndex() + i)}, std::move(value));
    concerned = true;
  }
  if (!concerned) return std::nullopt;

  Lovelace withdrawn = 0;
  for (const auto& [account, amount] : tx.withdrawals) {
    if (tx.valid && owner.hasAccount() && account.credential == owner.stake) withdrawn += amount;
  }
  return Json::object({{"id", toHex(tx.id)},
                       {"slot", stored.header().slot},
                       {"time", reader.timeOf(stored.header().slot)},
                       {"lovelace", toText(change.lovelace)},
                       {"assets", change.assetsJson()},
                       {"withdrawn", toText(withdrawn)},
                       {"valid", tx.valid}});
}

}  // namespace

// Walking forward, every output that the owner spends has been seen before, so no input needs looking up.
Json wholeHistory(const Owner& owner, ChainReader& reader) {
  std::map<OutRef, Value> unspent;
  reader.tables().scanPrefix(index::kGenesis, {}, [&](const store::Entry& entry) {
    const Output output = decodeStoredOutput(entry.value);
    if (owner.owns(output.address)) unspent.emplace(index::outRefOf(entry.key), Value::of(output));
  });
  const auto spend = [&](const OutRef& input) {
    auto node = unspent.extract(input);
    return node ? std::optional(std::move(node.mapped())) : std::nullopt;
  };
  const auto make = [&](const OutRef& ref, Value value) { unspent.emplace(ref, std::move(value)); };

  Json entries = Json::array();
  const std::vector<Ref> refs = candidates(owner, reader, SIZE_MAX, {Ref::kLimit});
  for (auto ref = refs.rbegin(); ref != refs.rend(); ++ref) {
    if (auto entry = entryFor(owner, reader, reader.txAt(*ref), spend, make)) entries.push(std::move(*entry));
  }
  return entries;
}

std::optional<Json> historyEntry(const Owner& owner, ChainReader& reader, const StoredTx& stored) {
  const auto spend = [&](const OutRef& input) {
    const StoredOutput spent = reader.output(input);
    return owner.owns(spent.output.address) ? std::optional(Value::of(spent.output)) : std::nullopt;
  };
  return entryFor(owner, reader, stored, spend, [](const OutRef&, const Value&) {});
}

Json historyPage(const Owner& owner, ChainReader& reader, std::optional<Ref> before, size_t limit) {
  Json entries = Json::array();
  const auto page = [&](Json next) { return Json::object({{"transactions", entries}, {"next", std::move(next)}}); };
  Ref last = before.value_or(Ref{Ref::kLimit});
  while (true) {
    const std::vector<Ref> refs = candidates(owner, reader, limit + 1, last);
    if (refs.empty()) return page(Json());
    for (const Ref ref : refs) {
      if (entries.items().size() == limit) return page(toText(last.offset));
      if (auto entry = historyEntry(owner, reader, reader.txAt(ref))) entries.push(std::move(*entry));
      last = ref;
    }
  }
}

}  // namespace perdix::wallet
