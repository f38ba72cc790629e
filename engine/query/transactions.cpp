#include "query/transactions.hpp"

#include "cbor/writer.hpp"
#include "chain/stand_in.hpp"

namespace perdix::query {

Bytes encodeAlone(const Tx& tx) {
  cbor::Writer out;
  out.array(isByron(tx.era) ? 2 : has(tx.era, feature::kPlutus) ? 4 : 3).raw(tx.body);
  lacksWitnesses(tx) ? out.map(0) : out.raw(tx.witnesses.raw);
  if (has(tx.era, feature::kPlutus)) out.boolean(tx.valid);
  if (!isByron(tx.era)) tx.auxiliary.empty() ? out.null() : out.raw(tx.auxiliary);
  return out.take();
}

LoneTx LoneTx::of(const Tx& tx, const Header& header) {
  return {BriefHeader::of(header), encodeAlone(tx), lacksWitnesses(tx)};
}

StoredTx LoneTx::decode(index::Ref ref) && {
  const auto decoded = std::make_shared<std::pair<Bytes, Tx>>(std::move(cbor), Tx());
  decoded->second = decodeTx(decoded->first, block.era);
  if (withoutWitnesses) decoded->second.witnesses = {};
  return {{decoded, &decoded->second}, ref, block};
}

StoredOutput StoredOutput::of(ByteView cbor, bool fromGenesis) {
  const auto raw = std::make_shared<const Bytes>(copyOf(cbor));
  return {raw, decodeStoredOutput(*raw), fromGenesis};
}

const Output* producedAt(const Tx& tx, size_t index) {
  const size_t position = index - tx.firstProducedIndex();
  return position < tx.produced().size() ? &tx.produced()[position] : nullptr;
}

void scanMentions(const store::Tables& tables, const store::Table& table, std::span<const index::Label> labels,
                  const MentionRange& range, const std::function<bool(index::Ref, ByteView key)>& count,
                  const MentionVisitor& visit) {
  if (range.before <= range.from) return;
  std::vector<FixedBytes<10>> starts(labels.size());
  for (size_t i = 0; i < labels.size(); ++i) starts[i] = index::mentionKey(labels[i], {range.before.offset - 1});
  std::vector<size_t> found(labels.size());
  tables.scanEach(table, std::vector<ByteView>(starts.begin(), starts.end()), [&](size_t i, const store::Entry& entry) {
    const index::Ref ref = index::refOfMention(entry.key.first(index::kMentions.keySize));
    if (readBigEndian(entry.key.first(index::Label::kSize)) != labels[i].hash || ref < range.from) return false;
    if (!count(ref, entry.key)) return true;
    visit(labels[i], {ref, {copyOf(entry.value)}});
    return ++found[i] < range.limit;
  });
}

std::vector<Mention> Transactions::mentions(index::Label label, size_t limit, index::Ref before) const {
  std::vector<Mention> found;
  forEachMention({&label, 1}, {.before = before, .limit = limit},
                 [&found](index::Label, Mention mention) { found.push_back(std::move(mention)); });
  return found;
}

std::vector<Mention> Transactions::everyMention(const TxId& id) const {
  return mentions(index::Label::transaction(id), SIZE_MAX, {index::Ref::kLimit});
}

std::optional<StoredTx> Transactions::find(const TxId& id) const {
  const std::vector<Mention> found = everyMention(id);
  // It comes before all that spend from it.
  for (auto mention = found.rbegin(); mention != found.rend(); ++mention) {
    if (StoredTx stored = at({&mention->ref, 1}).front(); stored.tx && stored.tx->id == id) return stored;
  }
  return std::nullopt;
}

std::map<u16, TxId> Transactions::spendersOf(const TxId& id) const {
  std::map<u16, TxId> spenders;
  for (const Mention& mention : everyMention(id)) {
    const auto tx = mention.inputs.empty() ? nullptr : at({&mention.ref, 1}).front().tx;
    if (!tx) continue;
    for (const OutRef& input : tx->spent()) {
      if (input.tx == id) spenders.emplace(input.index, tx->id);
    }
  }
  return spenders;
}

}  // namespace perdix::query
