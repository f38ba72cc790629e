#include "snapshot/output_tables.hpp"

namespace perdix::snapshot {

void OutputTables::add(const chain::OutRef& ref, const chain::Output& output) {
  const auto key = index::keyOf(ref);
  if (!utxoSegment_) utxoSegment_ = replica_.database().beginSegment();
  if (!utxoPartition_ || partition_ != store::partitionOf(key)) {
    if (utxoPartition_) utxoPartition_->finish();
    partition_ = store::partitionOf(key);
    utxoPartition_.emplace(*utxoSegment_, index::kUtxo, partition_);
  }
  utxoPartition_->add({key, output.raw});
  ++count_;
  lovelace_ += output.lovelace;

  if (replica_.indexing() == index::Indexing::LedgerOnly) return;
  index::changeHoldings(share_, ref, output, chain::Address::parse(output.address), true);
  if (count_ % outputsPerShare_ == 0) writeShare();
}

void OutputTables::writeShare() {
  // On top of no tables, nothing is merged.
  const store::Tables alone = replica_.database().extend({}, {&share_, 1}, scheduler_);
  written_.segments.push_back(alone.segments.front());
  share_ = {};
}

store::Tables OutputTables::finish() {
  if (!utxoSegment_) return {};
  if (count_ % outputsPerShare_ != 0) writeShare();
  utxoPartition_->finish();
  written_.segments.push_back(replica_.database().endSegment(*utxoSegment_));
  return std::move(written_);
}

}  // namespace perdix::snapshot
