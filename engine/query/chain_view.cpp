#include "query/chain_view.hpp"

#include <charconv>

#include "consensus/nonces.hpp"
#include "ledger/byron/byron.hpp"
#include "query/names.hpp"
#include "query/owner.hpp"

namespace perdix::query {
namespace {

using index::Label;

Json issuerOf(const Header& header, const ChainReader& reader) {
  if (header.boundary) return {};
  if (isByron(header.era)) return toHex(ledger::byron::signerOf(header));
  const bool pool = !has(header.era, feature::kTransitionalPraos) ||
                    reader.opening(header.slot).leaders.pools.contains(header.praos.issuer);
  return pool ? poolName(header.praos.issuer) : toHex(header.praos.issuer);
}

/// Digits, perhaps grouped with commas.
std::optional<u64> numberIn(std::string text) {
  std::erase(text, ',');
  u64 number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

Json found(const std::optional<index::BlockRecord>& block) {
  if (!block) return Json::object({{"kind", "nothing"}});
  return Json::object({{"kind", "block"}, {"hash", toHex(block->hash)}});
}

/// The newest block under the label that `matches`.
std::optional<index::BlockRecord> findBlock(Label label, const ChainReader& reader, const auto& matches) {
  std::optional<index::BlockRecord> block;
  reader.tables().scanPrefix(index::kMentions, label.prefix(), [&](const store::Entry& entry) {
    if (const auto record = reader.recordAt(index::refOfMention(entry.key)); !block && matches(record)) block = record;
  });
  return block;
}

}  // namespace

Json describePlace(const BriefHeader& header, const ChainReader& reader) {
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
  Json json = describePlace(BriefHeader::of(header), reader);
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
  const Bytes prefix = only ? copyOf(index::epochKey(*only)) : Bytes();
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
    if (reader.calendar().firstSlot(opening.epoch) < reader.firstKnownSlot()) row.add("partial", true);
    row.add("pools", std::move(pools));
    rows.push(std::move(row));
  });
  return rows;
}

std::optional<index::BlockRecord> blockByHash(const Hash32& hash, const ChainReader& reader) {
  const auto block = index::recordOf(reader.tables(), hash);
  if (!block && reader.firstKnownSlot()) throw reader.notYetKnown(format("block with the hash {}", hash));
  return block;
}

std::optional<index::BlockRecord> blockByHeight(u64 height, const ChainReader& reader) {
  if (const auto& snapshot = reader.summary().startsAfter; snapshot && height <= snapshot->height)
    throw reader.notYetKnown(format("block {}", height));
  return findBlock(Label::height(height), reader, [&](const index::BlockRecord& block) {
    return block.height == height && (!block.boundary || height == 0);
  });
}

std::optional<StoredTx> transactionById(const TxId& id, const ChainReader& reader) {
  std::optional<StoredTx> stored = reader.transactions().find(id);
  if (stored) return stored;
  if (reader.transactions().all()) {
    if (reader.firstKnownSlot()) throw reader.notYetKnown(format("transaction with the id {}", id));
    return std::nullopt;
  }
  throw Error(Fault::Input,
              format("A store in wallet mode keeps only the transactions of the IDs that it watches, and has none with "
                     "the id {}.{}",
                     id, reader.firstKnownSlot() ? " One from before its snapshot arrives with the proof." : ""));
}

Json search(std::string_view text, const ChainReader& reader) {
  const std::string query = withoutSpaces(text);
  const auto blockInSlot = [&](Slot slot) {
    if (slot < reader.firstKnownSlot()) throw reader.notYetKnown(format("block in slot {}", slot));
    return findBlock(Label::slot(slot), reader, [&](const index::BlockRecord& block) { return block.slot == slot; });
  };
  if (query.starts_with("slot") || query.starts_with("Slot")) {
    if (const auto slot = numberIn(query.substr(4))) return found(blockInSlot(Slot{*slot}));
  }
  if (const auto number = query.size() < 64 ? numberIn(query) : std::nullopt) {
    const auto block = blockByHeight(*number, reader);
    return found(block ? block : blockInSlot(Slot{*number}));
  }

  // An output is written as its transaction's id, then # and its index.
  const std::string hex = query.substr(0, query.find('#'));
  if (!hex.empty() && hex.find_first_not_of("0123456789abcdefABCDEF") == std::string::npos) {
    if (hex.size() != 64) {
      throw Error(Fault::Input,
                  format("A transaction id or block hash has 64 hexadecimal digits, and this has {}.", hex.size()));
    }
    const Hash32 hash = Hash32::fromHex(hex);
    const auto block = index::recordOf(reader.tables(), hash);
    if (!block && transactionById(hash, reader)) return Json::object({{"kind", "transaction"}, {"id", toHex(hash)}});
    return found(block);
  }
  return Json::object({{"kind", "owner"}, {"id", identify(query, reader).id}});
}

}  // namespace perdix::query
