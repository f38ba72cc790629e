#include "watch/sieve.hpp"

#include "crypto/hash.hpp"

namespace perdix::watch {
namespace {

constexpr size_t kBlocksPerSievingTask = 64;
/// A run with more inputs to remember is not noted. The IDs are then in most of its blocks, so little is lost.
constexpr size_t kMostInputBytes = 256 << 10;

Hash32 hashOf(const std::vector<Watch>& watches) { return crypto::blake2b256(codec::encode(watches)); }

/// This holds for every transaction that `TxFilter` would keep.
bool mayConcern(const Tx& tx, const ResolvedInputs& resolved, const std::vector<Watch>& watches) {
  const auto isWatched = [&](const Output& output) { return isOwnedByAny(output, watches); };
  return std::ranges::any_of(tx.produced(), isWatched) || std::ranges::any_of(resolved.spentBy(tx), isWatched) ||
         namesAny(tx, watches);
}

}  // namespace

void Sieve::sift(std::span<const chainstate::PlacedBlock> blocks, const index::Join& join,
                 const std::vector<Watch>& watches, Scheduler& scheduler) {
  const u64 start = blocks.front().ref.offset;
  while (!runs_.empty() && runs_.back().end > start) runs_.pop_back();
  if (watches.empty()) return;

  std::vector<size_t> firstTx{0};
  for (const chainstate::PlacedBlock& placed : blocks) firstTx.push_back(firstTx.back() + placed.block->txs.size());
  std::vector<std::vector<size_t>> concerning(blocks.size());
  scheduler.forEachSlice(Work::Index, blocks, kBlocksPerSievingTask, [&](auto slice) {
    for (const chainstate::PlacedBlock& placed : slice) {
      const auto i = static_cast<size_t>(&placed - blocks.data());
      for (size_t tx = 0; tx < placed.block->txs.size(); ++tx) {
        if (mayConcern(placed.block->txs[tx], join.resolved(firstTx[i] + tx), watches)) concerning[i].push_back(tx);
      }
    }
  });

  Found found;
  size_t inputBytes = 0;
  const auto remember = [&](std::span<const OutRef> refs, std::span<const Output> outputs) {
    for (size_t i = 0; i < refs.size(); ++i) {
      found.inputs.emplace(refs[i], copyOf(outputs[i].raw));
      inputBytes += outputs[i].raw.size();
    }
  };
  for (size_t i = 0; i < blocks.size(); ++i) {
    if (!concerning[i].empty()) found.blocks.push_back(blocks[i].ref);
    for (const size_t number : concerning[i]) {
      const Tx& tx = blocks[i].block->txs[number];
      const ResolvedInputs resolved = join.resolved(firstTx[i] + number);
      remember(tx.inputs, resolved.inputs);
      remember(tx.collateral, resolved.collateral);
      remember(tx.referenceInputs, resolved.references);
      if (inputBytes > kMostInputBytes) return;
    }
  }
  const chainstate::PlacedBlock& last = blocks.back();
  runs_.push_back(
      {start, last.ref.offset + last.block->raw.size(), last.block->header.hash, hashOf(watches), std::move(found)});
}

std::optional<Sieve::Found> Sieve::take(u64 from, const chainstate::StoredChain& chain,
                                        const std::vector<Watch>& watches) {
  const u64 end = chain.summary.position.chainBytes;
  const Hash32 watchesHash = hashOf(watches);
  Found all;
  for (; !runs_.empty() && runs_.front().end <= end; runs_.pop_front()) {
    Run& run = runs_.front();
    if (run.start != from || run.watchesHash != watchesHash) continue;
    if (index::recordBefore(chain.tables, run.end).value().hash != run.lastHash) continue;
    all.blocks.insert(all.blocks.end(), run.found.blocks.begin(), run.found.blocks.end());
    all.inputs.merge(run.found.inputs);
    from = run.end;
  }
  return from == end ? std::optional(std::move(all)) : std::nullopt;
}

}  // namespace perdix::watch
