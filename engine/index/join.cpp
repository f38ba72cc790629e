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
};

using Story = std::span<const Event* const>;

/// Why the output was not there for an event of its story.
Join::BadInput::Why whyMissing(Story story, const Event* failed) {
  const auto is = [](Event::Kind kind) { return [kind](const Event* event) { return event->kind == kind; }; };
  // It is the story's first failure, so every earlier event found the output.
  if (std::any_of(story.begin(), std::ranges::find(story, failed), is(Event::Kind::Spend)))
    return Join::BadInput::Why::Spent;
  return std::ranges::any_of(story, is(Event::Kind::Make)) ? Join::BadInput::Why::NotYetMade
                                                           : Join::BadInput::Why::Absent;
}

}  // namespace

struct Join::Slice {
  std::array<std::vector<Event>, store::kPartitions> events;
};

Join::Join(std::vector<const Tx*> txs, UtxoCache& cache, const store::Tables& tables, Scheduler& scheduler)
    : txs_(std::move(txs)) {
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
  scheduler.forEach(Work::Join, store::kPartitions, [&](size_t partition) {
    failures[partition] = joinPartition(partition, slices, cache[partition], tables);
  });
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
  // Most transactions have under eight events.
  for (std::vector<Event>& events : slice.events) events.reserve(8 * (endTx - firstTx) / store::kPartitions);
  for (size_t i = firstTx; i < endTx; ++i) {
    const Tx& tx = *txs_[i];
    const auto emit = [&](const OutRef& ref, Event::Kind kind, size_t position) {
      slice.events[store::partitionOf(ref.tx)].push_back(
          {keyOf(ref), kind, static_cast<u32>(i), static_cast<u32>(position)});
    };
    // Events are dealt in the order in which they happen, and sorting keeps it.
    for (const Event::Kind kind : {Event::Kind::Read, Event::Kind::Spend}) {
      size_t position = firstResolved_[i];
      for (const auto* list : {&tx.inputs, &tx.collateral, &tx.referenceInputs}) {
        if ((list == &tx.spent()) == (kind == Event::Kind::Spend)) {
          for (size_t input = 0; input < list->size(); ++input) emit((*list)[input], kind, position + input);
        }
        position += list->size();
      }
    }
    for (size_t made = 0; made < tx.produced().size(); ++made) {
      emit({tx.id, static_cast<u16>(tx.firstProducedIndex() + made)}, Event::Kind::Make, made);
    }
  }
  return slice;
}

std::optional<Join::BadInput> Join::joinPartition(size_t partition, std::span<const Slice> slices, UtxoCachePart& cache,
                                                  const store::Tables& tables) {
  size_t count = 0;
  for (const Slice& slice : slices) count += slice.events[partition].size();
  if (count == 0) return std::nullopt;
  std::vector<const Event*> dealt;
  dealt.reserve(count);
  for (const Slice& slice : slices) {
    for (const Event& event : slice.events[partition]) dealt.push_back(&event);
  }
  std::vector<store::SortKey> keys(dealt.size());
  for (size_t i = 0; i < keys.size(); ++i) keys[i] = store::SortKey::of(dealt[i]->key, i);
  store::sortKeys(keys, kUtxo.keySize);

  std::vector<const Event*> events(keys.size());
  std::vector<Story> stories;
  std::vector<ByteView> wanted;
  stories.reserve(count);
  wanted.reserve(count);
  for (size_t i = 0, start = 0; i < keys.size(); ++i) {
    events[i] = dealt[keys[i].number];
    if (i + 1 < keys.size() && store::isSameKey(keys[i], keys[i + 1], kUtxo.keySize)) continue;
    if (events[start]->kind != Event::Kind::Make) wanted.emplace_back(events[start]->key);
    stories.emplace_back(&events[start], i + 1 - start);
    start = i + 1;
  }

  // The cache goes on changing while these transactions are verified, so their inputs are copied.
  store::Buffer& stored = stored_[partition];
  std::vector<std::pair<size_t, size_t>> startsAndSizes(wanted.size());
  cache.findEach(wanted, tables, [&](size_t i, ByteView output) {
    startsAndSizes[i] = {stored.size(), output.size()};
    stored.endAt(store::copyTo(stored.room(output.size()), output));
  });

  std::optional<BadInput> first;
  std::vector<UtxoCachePart::Change> changes;
  changes.reserve(stories.size());
  auto found = startsAndSizes.begin();
  for (const Story story : stories) {
    const ByteView key = story.front()->key;
    std::optional<Output> before;
    if (story.front()->kind != Event::Kind::Make) {
      if (const auto [start, size] = *found++; size != 0)
        before = decodeStoredOutput(stored.view().subspan(start, size));
    }

    const Output* live = before ? &*before : nullptr;
    for (const Event* event : story) {
      if (event->kind == Event::Kind::Make) {
        live = &txs_[event->tx]->produced()[event->position];
      } else if (live) {
        resolved_[event->position] = *live;
        if (event->kind == Event::Kind::Spend) live = nullptr;
      } else if (!first || event->tx < first->tx) {
        first = {event->tx, outRefOf(key), whyMissing(story, event)};
      }
    }
    if (before && !live) changes.push_back({key, before->raw, false});
    if (!before && live) changes.push_back({key, live->raw, true});
  }
  cache.apply(changes);
  return first;
}

}  // namespace perdix::index
