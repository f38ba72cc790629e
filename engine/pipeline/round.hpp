// One round of a sync, from `syncBegin` to `syncEnd`. It takes one source's chunks in order, stores them as they came,
// and passes their frames to the pipeline.
//
// If a frame turns out to hold padding (chain/padding.hpp), the archive is cut back to before it, and from
// there on each frame is stored only once it has been parsed and rewritten.
//
// The blocks either extend the chain or are a fork of it. A fork is validated beside the chain, which queries go on
// seeing, and takes its place in one commit, only once its valid blocks outweigh it. So no promise of a better chain
// can make a store give up a block.
#pragma once

#include "pipeline/mirror_chunk.hpp"
#include "pipeline/pipeline.hpp"

namespace perdix::pipeline {

class Round {
 public:
  struct Fork {
    /// A block of the committed chain, or none for genesis.
    std::optional<Hash32> after;
    /// Puts off rebuilding the state there until blocks arrive, so that a fork which is only announced costs nothing.
    /// Damage that the rebuilding meets then ends the round, where otherwise `after()` would be an earlier block.
    bool rewindsLate = false;
  };
  struct Options {
    std::string source;
    /// Whether the store's refusals are from this same sync, through an earlier source.
    bool keepRefusals = false;
    Pipeline::Options pipeline;
    std::optional<Fork> fork;
  };

  struct Delivery {
    /// Whether the caller has passed these bytes through `checkHashes`.
    bool isChecked = false;
    /// Only for a split chunk, in a `wallet` store at `consensus`.
    bool withoutWitnesses = false;
  };
  struct WrongHint {
    std::string chunk;
    Slot slot;
  };

  Round(chainstate::ChainStore& store, Scheduler& scheduler, Progress& progress, Options options);

  /// The block whose successors are to be offered. Earlier ones are passed over.
  const std::optional<consensus::Tip>& after() const { return after_; }
  /// The chunks that can be offered without their bytes.
  const std::vector<chainstate::HeldChunk>& held() const { return unoffered_; }

  // Each of these returns false once no more is wanted.
  bool offerChunk(const std::string& name, const Hash32& hash, Bytes chunk, UnixTime now, const Delivery& delivery);
  bool offerChunk(const std::string& name, const Hash32& hash, Bytes chunk, UnixTime now) {
    return offerChunk(name, hash, std::move(chunk), now, Delivery());
  }
  bool offerHeld(const std::string& name, const Hash32& hash, UnixTime now);
  bool offerBlocks(const std::string& name, Bytes stream, UnixTime now);

  /// Commits all that is valid. Then returns the refusal that stopped the sync, or throws the error that did.
  std::optional<chainstate::Refusal> finish();
  /// After `finish`: whether the blocks offered were of a fork that does not pass through `after`.
  bool elsewhere() const { return elsewhere_; }
  /// After `finish`: see `Pipeline::needsWitnesses`.
  bool needsWitnesses() const { return needsWitnesses_; }
  /// The first block that is known to have come with a wrong hint.
  std::optional<WrongHint> wrongHint() const;

 private:
  /// Where the blocks offered stand against the committed chain.
  enum class Course : u8 { Extending, Contending, Lost };

  /// Rebuilds the state that the blocks follow, and starts the pipeline.
  void start();
  bool add(std::span<FrameSource> sources, UnixTime now);
  bool storeAgainIfPadded();
  void commitHeld();
  bool attempt(const std::function<bool()>& offer);
  bool queueSplit(const std::string& name, const Hash32& hash, Bytes files, bool withoutWitnesses, UnixTime now);
  /// Puts a plain chunk in the archive unless it is `stored`, and returns its frames.
  std::vector<FrameSource> storeChunk(const std::string& name, const Hash32& hash, Bytes bytes,
                                      std::optional<store::Extent> stored);
  bool queue(std::vector<FrameSource> sources, UnixTime now);
  void noteWrongHint(WrongHint hint);
  void adopt(const chainstate::StoredChain& state);
  void noteHeld(chainstate::Summary& summary);
  chainstate::Stop conclude();

  Job job_;
  std::string source_;
  std::optional<consensus::Tip> after_;
  u64 startOffset_ = 0;
  Pipeline::Options options_;
  /// The local clock at the last offer.
  UnixTime now_ = 0;
  bool metPadding_ = false;
  Course course_ = Course::Extending;
  std::vector<chainstate::Refusal> refused_;
  /// Chunks in the archive: those that an earlier sync left, and in order, those offered that are not yet behind the
  /// tip.
  std::vector<chainstate::HeldChunk> unoffered_;
  std::vector<chainstate::HeldChunk> offered_;
  /// These come before the pipeline, whose tasks use them.
  mutable std::mutex wrongHintMutex_;
  std::optional<WrongHint> wrongHint_;
  std::optional<Pipeline> pipeline_;
  bool needsWitnesses_ = false;
  bool wantsMore_ = true;
  bool elsewhere_ = false;
  /// An offer that failed. What came before it still counts.
  std::exception_ptr error_;
};

}  // namespace perdix::pipeline
