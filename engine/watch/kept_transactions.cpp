#include "watch/kept_transactions.hpp"

namespace perdix::watch {

using index::Ref;

const store::Tables& KeptTransactions::tables() const {
  kept_->expectSound();
  return kept_->tables;
}

std::optional<query::Reach> KeptTransactions::reachOf(const query::Owner& owner) const {
  const ChainCoverage covered = kept_->coverageOn(blocks_.storedChain());
  std::optional<query::Reach> best;
  for (const Watch& watch : *kept_->watches) {
    if (!watch.covers(owner)) continue;
    const Coverage coverage = covered.of(watch.id());
    const query::Reach reach{{coverage.whole() ? 0 : coverage.from.offset}, coverage.missingBefore(), watch.keys()};
    if (!best || reach.from < best->from) best = reach;
  }
  return best;
}

void KeptTransactions::forEachMention(std::span<const index::Label> labels, const query::MentionRange& range,
                                      const query::MentionVisitor& visit) const {
  const Ref end = std::min(range.before, Ref{blocks_.summary().position.chainBytes});
  const auto isOnChain = [this](Ref ref, ByteView key) { return equal(blockHashAt(ref), key.last(32)); };
  query::scanMentions(tables(), kKeptMentions, labels, {range.from, end, range.limit}, isOnChain, visit);
}

Hash32 KeptTransactions::blockHashAt(Ref ref) const {
  std::unique_lock lock(mutex_);
  const auto known = blocksByEnd_.upper_bound(ref);
  if (known != blocksByEnd_.end() && known->second.first <= ref) return known->second.second;
  lock.unlock();
  const index::BlockRecord record = blocks_.recordAt(ref);
  lock.lock();
  blocksByEnd_[record.end()] = {record.ref, record.hash};
  return record.hash;
}

std::vector<query::StoredTx> KeptTransactions::at(std::span<const Ref> refs) const {
  std::vector<query::StoredTx> txs;
  txs.reserve(refs.size());
  for (const Ref ref : refs) {
    const auto stored = tables().find(kKeptTxs, index::joinKey(index::keyOf(ref), blockHashAt(ref)));
    txs.push_back(stored ? codec::decode<query::LoneTx>(*stored).decode(ref) : query::StoredTx());
  }
  return txs;
}

std::vector<std::optional<query::StoredOutput>> KeptTransactions::outputs(std::span<const OutRef> refs, Ref) const {
  const auto lookUp = [this](const OutRef& ref) -> std::optional<query::StoredOutput> {
    const auto key = index::keyOf(ref);
    if (const auto fund = blocks_.tables().find(index::kGenesis, key)) return query::StoredOutput::of(*fund, true);
    if (const auto kept = tables().find(kKeptOutputs, key)) return query::StoredOutput::of(*kept);
    if (const auto unspent = blocks_.tables().find(index::kUtxo, key)) return query::StoredOutput::of(*unspent);
    const auto maker = find(ref.tx);
    const Output* made = maker ? query::producedAt(*maker->tx, ref.index) : nullptr;
    return made ? std::optional(query::StoredOutput::of(made->raw)) : std::nullopt;
  };
  std::vector<std::optional<query::StoredOutput>> found(refs.size());
  std::ranges::transform(refs, found.begin(), lookUp);
  return found;
}

}  // namespace perdix::watch
