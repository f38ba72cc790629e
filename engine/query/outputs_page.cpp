#include "query/outputs_page.hpp"

#include "query/holdings.hpp"
#include "query/transaction_parts.hpp"

namespace perdix::query {
namespace {

Json describeWhole(const OutRef& ref, const Output& output, const Genesis& genesis) {
  Json json = describeOutput(ref, output, genesis, nullptr);
  json.add("cbor", toHex(output.raw));
  if (!output.datumHash.empty()) json.add("datumHash", toHex(output.datumHash));
  if (!output.inlineDatum.empty()) json.add("datum", toHex(output.inlineDatum));
  if (const std::optional<Script>& script = output.referenceScript) {
    Json described = Json::object({{"hash", toHex(script->hash())}, {"bytes", toHex(script->bytes)}});
    if (script->language != ScriptLanguage::Native) described.add("plutusVersion", static_cast<u64>(script->language));
    json.add("script", std::move(described));
  }
  return json;
}

}  // namespace

Json outputsPage(const Owner& owner, ByteView cursor, u64 limit, const ChainReader& reader) {
  if (!cursor.empty() && cursor.size() != index::holdingKey(index::Label::payment({}), {}).size()) {
    throw Error(Fault::Input, "This cursor is not from a page of outputs.");
  }
  const store::Tables& tables = reader.tables();
  Json outputs = Json::array();
  u64 count = 0;
  std::string next;
  for (const index::Label label : inOrder(owner.holdingLabels())) {
    const auto prefix = label.prefix();
    const ByteView from = std::ranges::lexicographical_compare(prefix, cursor) ? cursor : ByteView(prefix);
    tables.scan(index::kHoldings, from, [&](const store::Entry& entry) {
      if (!equal(entry.key.first(prefix.size()), prefix)) return false;
      const auto key = index::utxoKeyOfHolding(entry);
      const std::optional<Bytes> stored = tables.find(index::kUtxo, key);
      if (!stored) throwLostOutput(index::outRefOf(key));
      const Output output = decodeStoredOutput(*stored);
      if (!isHeldUnder(label, output, owner)) return true;
      if (count++ == limit) {
        next = toHex(entry.key);
        return false;
      }
      outputs.push(describeWhole(index::outRefOf(key), output, reader.genesis()));
      return true;
    });
    if (!next.empty()) break;
  }
  return Json::object({{"outputs", std::move(outputs)}, {"cursor", next.empty() ? Json() : Json(next)}});
}

}  // namespace perdix::query
