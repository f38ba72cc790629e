#include "query/chain_reader.hpp"

#include "query/archived_transactions.hpp"

namespace perdix::query {
namespace {

using index::Ref;

/// Transactions within one such stretch of the chain are read by one task, since they often share a block.
constexpr u64 kStretchPerTask = 256 << 10;

/// Cuts `items` wherever `keyOf` changes.
template <class T>
std::vector<std::span<const T>> runsOf(std::span<const T> items, const auto& keyOf) {
  std::vector<std::span<const T>> runs;
  for (auto start = items.begin(); start != items.end();) {
    const auto end = std::find_if(start, items.end(), [&](const T& item) { return keyOf(item) != keyOf(*start); });
    runs.emplace_back(start, end);
    start = end;
  }
  return runs;
}

/// Those that were unspent when the tables were written.
std::vector<std::optional<StoredOutput>> outputsAmong(std::span<const OutRef> refs, const store::Tables& tables) {
  std::vector<std::optional<StoredOutput>> found(refs.size());
  for (size_t i = 0; i < refs.size(); ++i) {
    if (const auto cbor = tables.find(index::kUtxo, index::keyOf(refs[i]))) found[i] = StoredOutput::of(*cbor);
  }
  return found;
}

}  // namespace

ChainReader::ChainReader(chainstate::ChainStore& store, FrameCache& frames, Scheduler* scheduler)
    : BlockReader(store, frames, store.replica().committed()),
      scheduler_(scheduler),
      transactions_(std::make_unique<ArchivedTransactions>(*this)) {}

void ChainReader::forEach(size_t count, const std::function<void(size_t)>& body) const {
  if (scheduler_ && count > 1) return scheduler_->forEach(Work::Query, count, body);
  for (size_t i = 0; i < count; ++i) body(i);
}

void ChainReader::forEachMention(std::vector<index::Label> labels, const MentionRange& range,
                                 const MentionVisitor& visit) const {
  labels = inOrder(std::move(labels));
  const auto runs = runsOf<index::Label>(labels, [](index::Label label) { return store::partitionOf(label.prefix()); });
  std::mutex mutex;
  forEach(runs.size(), [&](size_t i) {
    std::vector<std::pair<index::Label, Mention>> found;
    transactions_->forEachMention(runs[i], range,
                                  [&](index::Label label, Mention it) { found.emplace_back(label, std::move(it)); });
    const std::lock_guard lock(mutex);
    for (auto& [label, mention] : found) visit(label, std::move(mention));
  });
}

std::vector<StoredTx> ChainReader::txsAt(std::span<const Ref> refs) const {
  const auto runs = runsOf(refs, [](Ref ref) { return ref.offset / kStretchPerTask; });
  std::vector<StoredTx> txs(refs.size());
  forEach(runs.size(), [&](size_t i) {
    std::ranges::move(transactions_->at(runs[i]), txs.begin() + (runs[i].data() - refs.data()));
  });
  return txs;
}

std::map<OutRef, StoredOutput> ChainReader::findOutputs(std::vector<Use> uses) const {
  std::ranges::sort(uses, {}, &Use::output);
  std::vector<OutRef> refs(uses.size());
  std::ranges::transform(uses, refs.begin(), &Use::output);
  const auto runs = runsOf<OutRef>(refs, [](const OutRef& ref) { return ref.tx; });
  std::vector<std::optional<StoredOutput>> outputs(refs.size());
  forEach(runs.size(), [&](size_t i) {
    const auto first = runs[i].data() - refs.data();
    auto made = outputsAmong(runs[i], snapshotTables());
    if (!made.front()) made = transactions_->outputs(runs[i], uses[first].user);
    std::ranges::move(made, outputs.begin() + first);
  });

  std::map<OutRef, StoredOutput> found;
  for (size_t i = 0; i < refs.size(); ++i) {
    if (outputs[i]) found.emplace(refs[i], std::move(*outputs[i]));
  }
  return found;
}

StoredOutput ChainReader::output(const OutRef& ref) const {
  const auto found = findOutputs({{ref}});
  if (found.empty()) throwLostOutput(ref);
  return found.begin()->second;
}

std::vector<index::Label> inOrder(std::vector<index::Label> labels) {
  std::ranges::sort(labels);
  labels.erase(std::unique(labels.begin(), labels.end()), labels.end());
  return labels;
}

void throwLostOutput(const OutRef& ref) { throw store::damaged(format("the output {} cannot be found", ref)); }

}  // namespace perdix::query
