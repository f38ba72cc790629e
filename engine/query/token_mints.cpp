#include "query/token_mints.hpp"

#include "index/tokens.hpp"
#include "query/message.hpp"
#include "query/metadata_map.hpp"

namespace perdix::query {
namespace {

constexpr u64 kNftLabel = 721;
/// These bound the work for a token that is minted or moved very often.
constexpr size_t kMostMintsRead = 200;
constexpr size_t kMostStepsBack = 200;

/// Version 1 has a policy in hex and a name in text, and version 2 has both as bytes. Minters mix them, and many write
/// a name in hex, which is tried last because it could be another token's name in text.
ByteView valueAtName(ByteView map, ByteView name) {
  for (const std::string& spelling : {std::string(asText(name)), toHex(name)}) {
    const ByteView value = valueIn(map, [&spelling](ByteView key) { return stringIn(key) == spelling; });
    if (!value.empty()) return value;
  }
  return {};
}

/// Null unless the transaction mints the token and has metadata for it.
Json mintIn(const Tx& tx, const TokenId& token, bool latest) {
  if (!tx.valid || tx.auxiliary.empty() || token.quantityIn(tx.mint) <= 0) return {};
  const ByteView policies = valueAtNumber(metadataIn(tx.auxiliary), kNftLabel);
  const ByteView metadata = valueAtName(valueAtName(policies, token.policy), token.name);
  if (metadata.empty()) return {};
  return Json::object({{"tx", toHex(tx.id)}, {"metadata", toHex(metadata)}, {"latest", latest}});
}

/// The transaction that made the input by which the token came into this one.
std::optional<StoredTx> stepBack(const StoredTx& stored, const TokenId& token, const ChainReader& reader) {
  std::vector<Use> uses;
  for (const OutRef& input : stored.tx->spent()) uses.push_back({input, stored.ref});
  for (const auto& [ref, spent] : reader.findOutputs(std::move(uses))) {
    if (token.quantityIn(spent.output.assets) > 0) return reader.transactions().find(ref.tx);
  }
  return std::nullopt;
}

Json findMint(const SoughtMint& sought, const ChainReader& reader, bool indexLacksOldMints) {
  const Transactions& transactions = reader.transactions();
  for (const Mention& mention : transactions.mentions(sought.token.label(), kMostMintsRead, {index::Ref::kLimit})) {
    const StoredTx stored = reader.txAt(mention.ref);
    if (Json mint = stored.tx ? mintIn(*stored.tx, sought.token, transactions.all()) : Json(); !mint.isNull())
      return mint;
  }
  std::optional<StoredTx> stored =
      indexLacksOldMints && sought.seenIn ? transactions.find(*sought.seenIn) : std::nullopt;
  for (size_t step = 0; stored && step < kMostStepsBack; ++step) {
    if (Json mint = mintIn(*stored->tx, sought.token, false); !mint.isNull()) return mint;
    stored = stepBack(*stored, sought.token, reader);
  }
  return {};
}

}  // namespace

Json describeMints(std::span<const SoughtMint> sought, const ChainReader& reader) {
  const bool indexLacksOldMints = index::tokenIndexOf(reader.tables()) != index::TokenIndex::FromStart;
  std::vector<Json> found(sought.size());
  reader.forEach(sought.size(), [&](size_t i) { found[i] = findMint(sought[i], reader, indexLacksOldMints); });
  Json mints = Json::array();
  for (Json& mint : found) mints.push(std::move(mint));
  const bool complete = reader.transactions().all() && !indexLacksOldMints && !reader.summary().startsAfter;
  return Json::object({{"complete", complete}, {"mints", std::move(mints)}});
}

}  // namespace perdix::query
