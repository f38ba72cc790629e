#include "query/transaction_batch.hpp"

#include "chain/stand_in.hpp"
#include "query/transaction_view.hpp"

namespace perdix::query {
namespace {

using index::Label;
using index::Ref;

/// So few lie in a frame or two, which the cache of frames then still has for the next.
constexpr size_t kInputsAtOnce = 32;
/// Of transactions in one answer, whose JSON takes up to forty times their size in memory.
constexpr size_t kMostBytes = 1 << 20;

/// The oldest mention under each id's label. That is where the transaction lies, unless another shares the label.
std::map<Label, Ref> likelyPlaces(std::vector<Label> labels, const ChainReader& reader) {
  std::map<Label, Ref> places;
  reader.forEachMention(std::move(labels), {}, [&places](Label label, const Mention& it) { places[label] = it.ref; });
  return places;
}

/// Each is apart from its block, so that it keeps no frame in memory.
std::map<TxId, StoredTx> findAll(std::span<const TxId> ids, const ChainReader& reader) {
  std::vector<Label> labels(ids.size());
  std::ranges::transform(ids, labels.begin(), &Label::transaction);
  std::vector<Ref> refs;
  for (const auto& [label, ref] : likelyPlaces(std::move(labels), reader)) refs.push_back(ref);
  std::ranges::sort(refs);

  std::map<TxId, StoredTx> found;
  for (std::span<const Ref> rest = refs; !rest.empty();) {
    const std::vector<StoredTx> txs = reader.txsAt(rest.first(countReadTogether(rest, std::identity())));
    rest = rest.subspan(txs.size());
    for (const StoredTx& stored : txs) {
      if (!stored.tx) continue;
      LoneTx lone{stored.block, encodeAlone(*stored.tx), lacksWitnesses(*stored.tx)};
      found.emplace(stored.tx->id, std::move(lone).decode(stored.ref));
    }
  }
  for (const TxId& id : ids) {
    if (const auto stored = found.contains(id) ? std::nullopt : reader.transactions().find(id)) found[id] = *stored;
  }
  return found;
}

std::map<OutRef, StoredOutput> inputsOf(const std::map<TxId, StoredTx>& txs, const ChainReader& reader) {
  std::map<OutRef, StoredOutput> outputs;
  std::vector<Use> uses;
  std::vector<Label> labels;
  for (const auto& [id, stored] : txs) {
    for (const OutRef& input : stored.tx->spent()) {
      const auto maker = txs.find(input.tx);
      if (const Output* made = maker == txs.end() ? nullptr : producedAt(*maker->second.tx, input.index)) {
        outputs.emplace(input, StoredOutput::of(made->raw));
      } else {
        uses.push_back({input, stored.ref});
        labels.push_back(Label::transaction(input.tx));
      }
    }
  }
  // Only an archive reads outputs from frames.
  if (reader.transactions().all()) {
    std::map<Label, Ref> places = likelyPlaces(std::move(labels), reader);
    std::ranges::sort(uses, {}, [&places](const Use& use) { return places[Label::transaction(use.output.tx)]; });
  }
  for (size_t first = 0; first < uses.size(); first += kInputsAtOnce) {
    const auto some = std::span(uses).subspan(first, std::min(kInputsAtOnce, uses.size() - first));
    outputs.merge(reader.findOutputs({some.begin(), some.end()}));
  }
  for (const Use& use : uses) {
    if (reader.transactions().all() && !outputs.contains(use.output)) throwLostOutput(use.output);
  }
  return outputs;
}

}  // namespace

Json describeContentsOf(std::span<const TxId> ids, const ChainReader& reader) {
  std::map<TxId, StoredTx> found = findAll(ids, reader);
  std::map<TxId, StoredTx> txs;
  size_t count = 0;
  for (size_t bytes = 0; count < ids.size() && bytes < kMostBytes; ++count) {
    if (auto one = found.extract(ids[count])) bytes += txs.insert(std::move(one)).position->second.tx->size;
  }
  found.clear();
  ids = ids.first(count);
  const std::map<OutRef, StoredOutput> inputs = inputsOf(txs, reader);
  Json described = Json::array();
  for (const TxId& id : ids) described.push(txs.contains(id) ? describeContents(txs.at(id), inputs, reader) : Json());
  return described;
}

}  // namespace perdix::query
