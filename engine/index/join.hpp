// The join: every input that a run of transactions names meets its output.
//
// Outputs made and inputs named are dealt into partitions by transaction id. Each partition is sorted and joined on
// its own: first within the run, where many outputs die, then against the cache, and last against the stored UTxO set.
// Keys are whole, and positions in the run prove that an output was made before it was used, and not used
// after it was spent.
#pragma once

#include "base/scheduler.hpp"
#include "chain/tx.hpp"
#include "index/utxo_cache.hpp"
#include "store/buffer.hpp"

namespace perdix::index {

class Join {
 public:
  /// `txs` are in chain order, and must outlive the join. Their net change to the UTxO set is applied to `cache`.
  Join(std::vector<const Tx*> txs, UtxoCache& cache, const store::Tables& tables, Scheduler& scheduler);

  struct BadInput {
    enum class Why : u8 { Absent, NotYetMade, Spent };
    size_t tx = 0;
    OutRef input;
    Why why = Why::Absent;
  };
  /// The first, if there is any. Transactions from there on are not resolved.
  const std::optional<BadInput>& badInput() const { return badInput_; }

  ResolvedInputs resolved(size_t tx) const;

 private:
  struct Slice;
  Slice deal(size_t firstTx, size_t endTx) const;
  std::optional<BadInput> joinPartition(size_t partition, std::span<const Slice> slices, UtxoCachePart& cache,
                                        const store::Tables& tables);

  std::vector<const Tx*> txs_;
  /// Each transaction's inputs, collateral and reference inputs, end to end, and where each transaction starts.
  std::vector<Output> resolved_;
  std::vector<size_t> firstResolved_;
  /// The bytes of the outputs that were made before the run.
  std::array<store::Buffer, store::kPartitions> stored_;
  std::optional<BadInput> badInput_;
};

}  // namespace perdix::index
