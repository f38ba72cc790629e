#include "wallet/kept/kept_transactions.hpp"

namespace perdix::wallet {

using index::Ref;

const store::Tables& KeptTransactions::tables() const {
  kept_->expectSound();
  return kept_->tables;
}

std::optional<Reach> KeptTransactions::reachOf(const Owner& owner) const {
  const Standing standing = kept_->standingOn(blocks_.snapshot());
  std::optional<Reach> best;
  for (const Watch& watch : *kept_->watches) {
    if (!watch.covers(owner)) continue;
    const Coverage coverage = standing.of(watch.id());
    const Reach reach{{coverage.whole() ? 0 : coverage.from.offset}, coverage.missingBefore()};
    if (!best || reach.from < best->from) best = reach;
  }
  return best;
}

std::vector<Mention> KeptTransactions::mentions(index::Label label, size_t limit, Ref before) const {
  std::vector<Mention> found;
  const u64 end = std::min(before.offset, blocks_.summary().position.chainBytes);
  if (end == 0) return found;
  tables().scan(kKeptMentions, index::mentionKey(label, {end - 1}), [&](const store::Entry& entry) {
    if (!equal(entry.key.first(index::Label::kSize), label.prefix())) return false;
    const Ref ref = index::refOfMention(entry.key.first(index::kMentions.keySize));
    if (equal(blocks_.recordAt(ref).hash, entry.key.last(32))) found.push_back({ref, {copyOf(entry.value)}});
    return found.size() < limit;
  });
  return found;
}

std::vector<StoredTx> KeptTransactions::at(std::span<const Ref> refs) const {
  std::vector<StoredTx> txs;
  txs.reserve(refs.size());
  for (const Ref ref : refs) {
    const auto stored = tables().find(kKeptTxs, index::joinKey(index::keyOf(ref), blocks_.recordAt(ref).hash));
    txs.push_back(stored ? codec::decode<LoneTx>(*stored).decode(ref) : StoredTx());
  }
  return txs;
}

std::vector<std::optional<StoredOutput>> KeptTransactions::outputs(std::span<const OutRef> refs, Ref) const {
  const auto lookUp = [this](const OutRef& ref) -> std::optional<StoredOutput> {
    const auto key = index::keyOf(ref);
    if (const auto fund = blocks_.tables().find(index::kGenesis, key)) return StoredOutput::of(*fund, true);
    if (const auto kept = tables().find(kKeptOutputs, key)) return StoredOutput::of(*kept);
    if (const auto unspent = blocks_.tables().find(index::kUtxo, key)) return StoredOutput::of(*unspent);
    const auto maker = find(ref.tx);
    const Output* made = maker ? producedAt(*maker->tx, ref.index) : nullptr;
    return made ? std::optional(StoredOutput::of(made->raw)) : std::nullopt;
  };
  std::vector<std::optional<StoredOutput>> found(refs.size());
  std::ranges::transform(refs, found.begin(), lookUp);
  return found;
}

}  // namespace perdix::wallet
