#include "query/token_holders.hpp"

#include "chain/address_text.hpp"
#include "crypto/hash.hpp"
#include "index/tokens.hpp"
#include "query/transaction_parts.hpp"

namespace perdix::query {
namespace {

constexpr size_t kMostHolders = 2;

using Holders = std::map<OutRef, StoredOutput>;

Holders lookUp(const TokenId& token, const store::Tables& tables) {
  Holders holders;
  const auto prefix = token.label().prefix();
  tables.scan(index::kTokenHolders, prefix, [&](const store::Entry& entry) {
    if (!equal(entry.key.first(prefix.size()), prefix)) return false;
    // The table's mark has a label too, and a value of another size.
    if (entry.value.size() != index::holdingValue({}).size()) return true;
    const auto key = index::utxoKeyOfHolding(entry);
    StoredOutput held = StoredOutput::of(tables.require(index::kUtxo, key));
    if (token.quantityIn(held.output.assets) > 0) holders.emplace(index::outRefOf(key), std::move(held));
    return holders.size() < kMostHolders;
  });
  return holders;
}

/// By policy and name.
using Sought = std::multimap<std::pair<std::string_view, std::string_view>, Holders*>;

void scanFor(const Sought& sought, const ChainReader& reader) {
  std::mutex mutex;
  reader.forEach(store::kPartitions, [&](size_t partition) {
    reader.tables().scanPartition(index::kUtxo, partition, [&](const store::Entry& entry) {
      for (const Asset& asset : decodeAssets(decodeStoredOutput(entry.value).assets)) {
        for (auto [it, end] = sought.equal_range({asText(asset.policy), asText(asset.name)}); it != end; ++it) {
          const std::lock_guard lock(mutex);
          Holders& holders = *it->second;
          holders.emplace(index::outRefOf(entry.key), StoredOutput::of(entry.value));
          // The first are kept, so the answer does not depend on the order of the threads.
          if (holders.size() > kMostHolders) holders.erase(std::prev(holders.end()));
        }
      }
    });
  });
}

/// Empty if the output has none, or has only a hash that its transaction does not explain.
std::string datumInHex(const OutRef& ref, const Output& output, const ChainReader& reader) {
  if (output.datumHash.empty()) return toHex(output.inlineDatum);
  const std::optional<StoredTx> maker = reader.transactions().find(ref.tx);
  if (!maker) return "";
  for (const ByteView datum : maker->tx->witnesses.datums) {
    if (equal(crypto::blake2b256(datum), output.datumHash)) return toHex(datum);
  }
  return "";
}

Json describe(const TokenId& token, const Holders& holders, const ChainReader& reader) {
  Json list = Json::array();
  for (const auto& [ref, held] : holders) {
    Json holder = describeOutRef(ref);
    holder.add("address", toText(Address::parse(held.output.address)));
    holder.add("quantity", toText(token.quantityIn(held.output.assets)));
    if (std::string datum = datumInHex(ref, held.output, reader); !datum.empty()) holder.add("datum", std::move(datum));
    list.push(std::move(holder));
  }
  return list;
}

}  // namespace

Json describeHolders(std::span<const TokenId> tokens, const ChainReader& reader) {
  const bool hasIndex = index::tokenIndexOf(reader.tables()) != index::TokenIndex::Absent;
  const auto isIndexed = [hasIndex](const TokenId& it) {
    return hasIndex && index::hasHolderEntries(it.policy, it.name);
  };

  std::vector<Holders> holders(tokens.size());
  Sought unindexed;
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (!isIndexed(tokens[i])) unindexed.insert({{asText(tokens[i].policy), asText(tokens[i].name)}, &holders[i]});
  }
  if (!unindexed.empty()) scanFor(unindexed, reader);

  std::vector<Json> described(tokens.size());
  reader.forEach(tokens.size(), [&](size_t i) {
    if (isIndexed(tokens[i])) holders[i] = lookUp(tokens[i], reader.tables());
    described[i] = describe(tokens[i], std::exchange(holders[i], {}), reader);
  });
  Json answer = Json::array();
  for (Json& list : described) answer.push(std::move(list));
  return answer;
}

}  // namespace perdix::query
