#include "query/row_reader.hpp"

#include "query/history.hpp"

namespace perdix::query {
namespace {

/// What the map adds to an output's own bytes.
constexpr size_t kBytesPerOutput = 80;

}  // namespace

size_t RowReader::readSome(std::span<const Mention> mentions, const Owner& owner, const ChainReader& reader,
                           const RowVisitor& visit) {
  mentions = mentions.first(countReadTogether(mentions, &Mention::ref));
  std::vector<index::Ref> refs(mentions.size());
  std::ranges::transform(mentions, refs.begin(), &Mention::ref);
  const std::vector<StoredTx> txs = reader.txsAt(refs);

  Outputs outputs;
  for (const StoredTx& stored : txs) {
    if (!stored.tx) continue;
    forEachProduced(*stored.tx, [&](const OutRef& ref, const Output& output) {
      if (owner.owns(output.address)) outputs.emplace(ref, StoredOutput::of(output.raw));
    });
  }
  findInputs(mentions, txs, reader, outputs);
  for (const StoredTx& stored : txs) {
    if (!stored.tx) continue;
    if (auto entry = historyEntry(owner, reader, stored, outputs)) visit(std::move(*entry), stored, outputs);
    for (const OutRef& input : stored.tx->spent()) outputs.erase(input);
  }
  remember(outputs);
  return mentions.size();
}

void RowReader::findInputs(std::span<const Mention> mentions, std::span<const StoredTx> txs, const ChainReader& reader,
                           Outputs& outputs) {
  std::vector<Use> wanted;
  for (size_t row = 0; row < txs.size(); ++row) {
    for (size_t i = 0; txs[row].tx && i < txs[row].tx->spent().size(); ++i) {
      const OutRef& input = txs[row].tx->spent()[i];
      if (const auto known = unspent_.extract(input)) {
        bytes_ -= kBytesPerOutput + known.mapped().size();
        outputs.emplace(input, StoredOutput::of(known.mapped()));
      } else if (mentions[row].inputs.has(i) && !outputs.contains(input)) {
        wanted.push_back({input, txs[row].ref});
      }
    }
  }
  outputs.merge(reader.findOutputs(wanted));
  for (const Use& use : wanted) {
    if (!outputs.contains(use.output)) throwLostOutput(use.output);
  }
}

void RowReader::remember(const Outputs& outputs) {
  for (const auto& [ref, stored] : outputs) {
    if (bytes_ >= mostBytes_) return;
    if (unspent_.emplace(ref, *stored.raw).second) bytes_ += kBytesPerOutput + stored.raw->size();
  }
}

}  // namespace perdix::query
