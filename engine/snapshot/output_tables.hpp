// Writes a snapshot's outputs into a store's segments, so that no entry is written twice.
//
// The outputs come sorted, so the whole UTxO table goes straight into one segment. Their index by owner has another
// order. It is sorted in memory a share at a time, and each share becomes a segment. Those lie beneath the UTxO
// table's, which is larger, and the database merges no segment that lies beneath a larger one.
#pragma once

#include "chainstate/replica.hpp"

namespace perdix::snapshot {

class OutputTables {
 public:
  /// Each share of the index covers `outputsPerShare` outputs, and takes about 100 bytes of memory for each.
  OutputTables(chainstate::Replica& replica, Scheduler& scheduler, size_t outputsPerShare)
      : replica_(replica), scheduler_(scheduler), outputsPerShare_(outputsPerShare) {}

  /// In rising order.
  void add(const chain::OutRef& ref, const chain::Output& output);
  /// The segments, oldest first.
  store::Tables finish();

  u64 count() const { return count_; }
  chain::Lovelace lovelace() const { return lovelace_; }

 private:
  void writeShare();

  chainstate::Replica& replica_;
  Scheduler& scheduler_;
  size_t outputsPerShare_;
  u64 count_ = 0;
  chain::Lovelace lovelace_;

  std::unique_ptr<store::SegmentWriter> utxoSegment_;
  std::optional<store::PartitionWriter> utxoPartition_;
  size_t partition_ = 0;
  store::Batch share_;
  store::Tables written_;
};

}  // namespace perdix::snapshot
