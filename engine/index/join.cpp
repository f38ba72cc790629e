#include "index/join.hpp"

namespace perdix::index {
namespace {

constexpr size_t kTxsPerSlice = 1024;

/// Something that happens to an output. Sorted, the events of one output tell its story in order.
struct Event {
  /// A transaction may both refer to an output and spend it.
  enum class Kind : u8 { Read, Spend, Make };
  FixedBytes<34> key;
  Kind kind;
  u32 tx;
  u32 position;  ///< Among the transaction's produced outputs if made, and in `resolved_` otherwise.

  bool operator<(const Event& other) const {
    return std::tie(key, tx, kind) < std::tie(other.key, other.tx, other.kind);
  }
};

}  // namespace

struct Join::Slice {
  std::array<std::vector<Event>, store::kPartitions> events;
};

Join::Join(std::vector<const Tx*> txs, const store::Tables& tables, Indexing indexing, Scheduler& scheduler)
    : txs_(std::move(txs)), changes_(store::kPartitions, UtxoChanges(indexing)) {
  size_t named = 0;
  firstResolved_.reserve(txs_.size());
  for (const Tx* tx : txs_) {
    firstResolved_.push_back(named);
    named += tx->inputs.size() + tx->collateral.size() + tx->referenceInputs.size();
  }
  resolved_.resize(named);

  std::vector<Slice> slices((txs_.size() + kTxsPerSlice - 1) / kTxsPerSlice);
  scheduler.forEach(Work::Join, slices.size(), [&](size_t i) {
    slices[i] = deal(i * kTxsPerSlice, std::min((i + 1) * kTxsPerSlice, txs_.size()));
  });

  std::array<std::optional<BadInput>, store::kPartitions> failures;
  scheduler.forEach(Work::Join, store::kPartitions,
                    [&](size_t partition) { failures[partition] = joinPartition(partition, slices, tables); });
  for (const auto& failure : failures) {
    if (failure && (!badInput_ || failure->tx < badInput_->tx)) badInput_ = failure;
  }
}

ResolvedInputs Join::resolved(size_t tx) const {
  const std::span<const Output> outputs = std::span(resolved_).subspan(firstResolved_[tx]);
  const size_t inputs = txs_[tx]->inputs.size();
  const size_t collateral = txs_[tx]->collateral.size();
  return {outputs.first(inputs), outputs.subspan(inputs, collateral),
          outputs.subspan(inputs + collateral, txs_[tx]->referenceInputs.size())};
}

Join::Slice Join::deal(size_t firstTx, size_t endTx) const {
  Slice slice;
  for (size_t i = firstTx; i < endTx; ++i) {
    const Tx& tx = *txs_[i];
    const auto emit = [&](const OutRef& ref, Event::Kind kind, size_t position) {
      slice.events[store::partitionOf(ref.tx)].push_back(
          {keyOf(ref), kind, static_cast<u32>(i), static_cast<u32>(position)});
    };
    size_t position = firstResolved_[i];
    for (const auto* list : {&tx.inputs, &tx.collateral, &tx.referenceInputs}) {
      const Event::Kind kind = list == &tx.spent() ? Event::Kind::Spend : Event::Kind::Read;
      for (const OutRef& input : *list) emit(input, kind, position++);
    }
    for (size_t made = 0; made < tx.produced().size(); ++made) {
      emit({tx.id, static_cast<u16>(tx.firstProducedIndex() + made)}, Event::Kind::Make, made);
    }
  }
  return slice;
}

std::optional<Join::BadInput> Join::joinPartition(size_t partition, std::span<const Slice> slices,
                                                  const store::Tables& tables) {
  std::vector<Event> events;
  for (const Slice& slice : slices)
    events.insert(events.end(), slice.events[partition].begin(), slice.events[partition].end());
  std::sort(events.begin(), events.end());

  std::vector<std::span<const Event>> stories;
  std::vector<ByteView> wanted;
  for (auto start = events.begin(); start != events.end();) {
    const auto end = std::find_if(start, events.end(), [&](const Event& event) { return event.key != start->key; });
    stories.emplace_back(start, end);
    if (start->kind != Event::Kind::Make) wanted.emplace_back(start->key);
    start = end;
  }
  stored_[partition] = tables.findAll(kUtxo, wanted);

  std::optional<BadInput> first;
  auto found = stored_[partition].begin();
  for (const std::span<const Event> story : stories) {
    const OutRef ref = outRefOf(story.front().key);
    std::optional<Output> before;
    if (story.front().kind != Event::Kind::Make) {
      if (const std::optional<Bytes>& raw = *found++) before = decodeStoredOutput(*raw);
    }

    const Output* live = before ? &*before : nullptr;
    bool spent = false;
    for (const Event& event : story) {
      if (event.kind == Event::Kind::Make) {
        live = &txs_[event.tx]->produced()[event.position];
      } else if (live) {
        resolved_[event.position] = *live;
        spent = event.kind == Event::Kind::Spend;
        if (spent) live = nullptr;
      } else if (!first || event.tx < first->tx) {
        const bool madeLater = std::ranges::count(story, Event::Kind::Make, &Event::kind) != 0;
        first = {event.tx, ref,
                 spent       ? BadInput::Why::Spent
                 : madeLater ? BadInput::Why::NotYetMade
                             : BadInput::Why::Absent};
      }
    }
    if (before && !live) changes_[partition].remove(ref, *before);
    if (!before && live) changes_[partition].add(ref, *live);
  }
  return first;
}

}  // namespace perdix::index
