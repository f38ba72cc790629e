#include "snapshot/pipelined_sink.hpp"

#include "snapshot/rows.hpp"

namespace perdix::snapshot {
namespace {

/// It takes milliseconds to work through so many bytes, so waking a thread for them costs little.
constexpr size_t kBatchSize = 2 << 20;

}  // namespace

void PipelinedSink::take(Part part, ByteView key, ByteView value) {
  if (!filling_.rows.empty() && (part != filling_.part || filling_.rows.size() >= kBatchSize)) step();
  filling_.part = part;
  appendRow(filling_.rows, key, value);
}

void PipelinedSink::step() {
  tasks_.wait();
  passing_.push_front(std::move(filling_));
  filling_ = std::move(passing_.back());
  filling_.rows.clear();
  passing_.pop_back();
  for (size_t stage = 0; stage < sinks_.size(); ++stage) {
    tasks_.run([sink = sinks_[stage], &batch = passing_[stage]] {
      for (ByteView rest = batch.rows; !rest.empty();) {
        const auto [key, value] = takeRow(rest);
        sink->put(batch.part, key, value);
      }
    });
  }
}

void PipelinedSink::end() {
  for (size_t stage = 0; stage < sinks_.size(); ++stage) step();
  tasks_.wait();
  for (LedgerSink* sink : sinks_) sink->finish();
}

}  // namespace perdix::snapshot
