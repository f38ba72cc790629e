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
    const Reach reach{{coverage.whole() ? 0 : coverage.from.offset}, coverage.missingBefore(), watch.keys()};
    if (!best || reach.from < best->from) best = reach;
  }
  return best;
}

void KeptTransactions::forEachMention(std::span<const index::Label> labels, const MentionRange& range,
                                      const MentionVisitor& visit) const {
  const Ref end = std::min(range.before, Ref{blocks_.summary().position.chainBytes});
  const auto isOnChain = [this](Ref ref, ByteView key) { return equal(blockHashAt(ref), key.last(32)); };
  scanMentions(tables(), kKeptMentions, labels, {range.from, end, range.limit}, isOnChain, visit);
}

Hash32 KeptTransactions::blockHashAt(Ref ref) const {
  std::unique_lock lock(mutex_);
  if (const auto known = blockHashes_.find(ref); known != blockHashes_.end()) return known->second;
  lock.unlock();
  const Hash32 hash = blocks_.recordAt(ref).hash;
  lock.lock();
  return blockHashes_[ref] = hash;
}

std::vector<StoredTx> KeptTransactions::at(std::span<const Ref> refs) const {
  std::vector<StoredTx> txs;
  txs.reserve(refs.size());
  for (const Ref ref : refs) {
    const auto stored = tables().find(kKeptTxs, index::joinKey(index::keyOf(ref), blockHashAt(ref)));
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
