// A `Tee` whose sinks work in the pool, beside each other and beside the reader.
//
// Rows are gathered into batches. While the reader fills one, the first sink takes the batch before it, the second sink
// the one before that, and so on. So a sink gets only rows that every sink before it has passed, only a few batches are
// in memory, and no error depends on timing.
#pragma once

#include <deque>

#include "base/scheduler.hpp"
#include "snapshot/ledger_sink.hpp"

namespace perdix::snapshot {

/// What a sink throws comes out of a later `put`, or out of `finish`. The sinks must outlive it.
class PipelinedSink final : public LedgerSink {
 public:
  PipelinedSink(std::vector<LedgerSink*> sinks, Scheduler& scheduler)
      : sinks_(std::move(sinks)), tasks_(scheduler, Work::Index) {}

 private:
  struct Batch {
    Part part = Part::Tip;
    /// For `takeRow`.
    Bytes rows;
  };

  void take(Part part, ByteView key, ByteView value) override;
  void end() override;
  /// Waits for the sinks, and moves every batch on to the next one.
  void step();

  std::vector<LedgerSink*> sinks_;
  Batch filling_;
  /// The batch that each sink has.
  std::deque<Batch> passing_ = std::deque<Batch>(sinks_.size());
  /// It comes last, so that no task outlives its batch.
  TaskGroup tasks_;
};

}  // namespace perdix::snapshot
