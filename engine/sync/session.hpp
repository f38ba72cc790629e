// One sync from one source: takes its chunks in order, stores them as they came, and feeds their frames to the
// pipeline.
#pragma once

#include "sync/chain_store.hpp"
#include "sync/pipeline.hpp"

namespace perdix::sync {

class Session {
 public:
  struct Options {
    std::string source;
    /// Whether the store's refusals are from this same sync, through an earlier source.
    bool keepRefusals = false;
    Pipeline::Options pipeline;
  };

  Session(ChainStore& store, Scheduler& scheduler, Progress& progress, Options options);

  /// The chunks that can be offered without their bytes.
  const std::vector<HeldChunk>& held() const { return unoffered_; }

  // Each of these returns false once no more is wanted.
  bool offerChunk(const std::string& name, const Hash32& hash, Bytes chunk, UnixTime now);
  bool offerHeld(const std::string& name, const Hash32& hash, UnixTime now);
  bool offerBlocks(const std::string& name, Bytes stream, UnixTime now);

  /// Commits all that is valid. Then returns the refusal that stopped the sync, or throws the error that did.
  std::optional<Refusal> finish();

 private:
  bool attempt(const std::function<bool()>& offer);
  bool feedChunk(const std::string& name, const Hash32& hash, Bytes bytes, std::optional<store::Extent> stored,
                 UnixTime now);
  void noteHeld(Summary& summary);

  ChainStore& store_;
  Scheduler& scheduler_;
  Progress& progress_;
  std::string source_;
  std::vector<Refusal> refused_;
  /// Chunks in the archive: those that an earlier sync left, and in order, those offered that are not yet behind the
  /// tip.
  std::vector<HeldChunk> unoffered_;
  std::vector<HeldChunk> offered_;
  std::optional<Pipeline> pipeline_;
  bool wantsMore_ = true;
  /// An offer that failed. What came before it still counts.
  std::exception_ptr error_;
};

}  // namespace perdix::sync
