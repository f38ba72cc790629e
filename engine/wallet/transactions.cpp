#include "wallet/transactions.hpp"

#include "cbor/writer.hpp"

namespace perdix::wallet {

Bytes encodeAlone(const Tx& tx) {
  cbor::Writer out;
  out.array(tx.era == Era::Byron ? 2 : tx.era < Era::Alonzo ? 3 : 4).raw(tx.body).raw(tx.witnesses.raw);
  if (tx.era >= Era::Alonzo) out.boolean(tx.valid);
  if (tx.era != Era::Byron) tx.auxiliary.empty() ? out.null() : out.raw(tx.auxiliary);
  return out.take();
}

LoneTx LoneTx::of(const Tx& tx, const Header& header) { return {BriefHeader::of(header), encodeAlone(tx)}; }

StoredTx LoneTx::decode(index::Ref ref) && {
  const auto decoded = std::make_shared<std::pair<Bytes, Tx>>(std::move(cbor), Tx());
  decoded->second = decodeTx(decoded->first, block.era);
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

}  // namespace perdix::wallet
