#include "wallet/chain_view.hpp"

#include <charconv>

#include "ledger/byron/byron.hpp"
#include "wallet/names.hpp"
#include "wallet/owner.hpp"

namespace perdix::wallet {
namespace {

using index::Label;

Json issuerOf(const Header& header, const ChainReader& reader) {
  if (header.boundary) return {};
  if (header.era == Era::Byron) return toHex(ledger::byron::signerOf(header));
  const bool pool = reader.opening(header.slot).leaders.pools.contains(header.praos.issuer);
  return pool ? poolName(header.praos.issuer) : toHex(header.praos.issuer);
}

/// Digits, perhaps grouped with commas.
std::optional<u64> numberIn(std::string text) {
  std::erase(text, ',');
  u64 number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

Json found(const std::shared_ptr<const StoredBlock>& stored) {
  if (!stored) return Json::object({{"kind", "nothing"}});
  return Json::object({{"kind", "block"}, {"hash", toHex(stored->block.header.hash)}});
}

}  // namespace

Json describePlace(const Header& header, const ChainReader& reader) {
  return Json::object({{"slot", header.slot},
                       {"time", reader.timeOf(header.slot)},
                       {"epoch", reader.calendar().epochOf(header.slot)},
                       {"era", toText(header.era)},
                       {"confirmations", reader.summary().position.tip->height - header.height + 1},
                       {"validation", validationName(reader.summary().validationAt(header.slot))}});
}

Json describeBlock(const Block& block, const ChainReader& reader) {
  Json transactions = Json::array();
  for (const Tx& tx : block.txs) {
    i128 lovelace = 0;
    for (const Output& output : tx.produced()) lovelace += output.lovelace;
    transactions.push(Json::object({{"id", toHex(tx.id)}, {"valid", tx.valid}, {"outputLovelace", toText(lovelace)}}));
  }
  const Header& header = block.header;
  const bool first = !header.previous || header.previous == reader.genesis().byronHash;
  Json json = describePlace(header, reader);
  json.add("hash", toHex(header.hash));
  json.add("previous", first ? Json() : Json(toHex(*header.previous)));
  json.add("height", header.height);
  json.add("size", block.raw.size());
  json.add("issuer", issuerOf(header, reader));
  json.add("transactions", std::move(transactions));
  return json;
}

Json describeEpochs(const ChainReader& reader, std::optional<Epoch> only, bool withPools) {
  Json rows = Json::array();
  if (only > reader.summary().position.epoch) return rows;
  const Bytes prefix = only ? copyOf(index::numberKey<4>(*only)) : Bytes();
  reader.tables().scanPrefix(index::kOpenings, prefix, [&](const store::Entry& entry) {
    const auto opening = codec::decode<ledger::EpochOpening>(entry.value);
    const std::optional<Bytes> stored = reader.tables().find(index::kTallies, entry.key);
    const auto tally = stored ? codec::decode<index::EpochTally>(*stored) : index::EpochTally();
    Json pools = Json::object();
    i128 activeStake = 0;
    const std::map<PoolId, Lovelace> poolStake = opening.poolStake();
    for (const auto& [pool, stake] : poolStake) {
      if (withPools) pools.add(toHex(pool), toText(stake));
      activeStake += stake;
    }
    Json row = Json::object({{"epoch", opening.epoch},
                             {"era", toText(opening.era)},
                             {"nonce", tally.nonce ? Json(toHex(*tally.nonce)) : Json()},
                             {"reserves", toText(opening.reserves)},
                             {"treasury", toText(opening.treasury)},
                             {"protocolMajor", opening.params.version.major},
                             {"activeStake", toText(activeStake)},
                             {"poolCount", poolStake.size()},
                             {"blocks", tally.blocks},
                             {"transactions", tally.transactions},
                             {"fees", toText(tally.fees)}});
    row.add("pools", std::move(pools));
    rows.push(std::move(row));
  });
  return rows;
}

std::shared_ptr<const StoredBlock> blockByHash(const Hash32& hash, ChainReader& reader) {
  return reader.findBlock(Label::block(hash), [&](const Header& header) { return header.hash == hash; });
}

std::shared_ptr<const StoredBlock> blockByHeight(u64 height, ChainReader& reader) {
  return reader.findBlock(Label::height(height), [&](const Header& header) {
    return header.height == height && (!header.boundary || height == 0);
  });
}

Json search(std::string_view text, ChainReader& reader) {
  const std::string query = withoutSpaces(text);
  const auto blockInSlot = [&](Slot slot) {
    return reader.findBlock(Label::slot(slot), [&](const Header& header) { return header.slot == slot; });
  };
  if (query.starts_with("slot") || query.starts_with("Slot")) {
    if (const auto slot = numberIn(query.substr(4))) return found(blockInSlot(*slot));
  }
  if (const auto number = query.size() < 64 ? numberIn(query) : std::nullopt) {
    const auto block = blockByHeight(*number, reader);
    return found(block ? block : blockInSlot(*number));
  }

  // An output is written as its transaction's id, then # and its index.
  const std::string hex = query.substr(0, query.find('#'));
  if (!hex.empty() && hex.find_first_not_of("0123456789abcdefABCDEF") == std::string::npos) {
    if (hex.size() != 64) {
      throw Error(Fault::Input,
                  format("A transaction id or block hash has 64 hexadecimal digits, and this has {}.", hex.size()));
    }
    const Hash32 hash = Hash32::fromHex(hex);
    if (reader.findTx(hash)) return Json::object({{"kind", "transaction"}, {"id", toHex(hash)}});
    return found(blockByHash(hash, reader));
  }
  return Json::object({{"kind", "owner"}, {"id", identify(query, reader).id}});
}

}  // namespace perdix::wallet
