// Raises a store from `consensus` to `full`. The second state has a ledger and nothing else: it reads the store's
// archive.
#include "forks/intersection.hpp"
#include "pipeline/rewind.hpp"
#include "proof/proof.hpp"

namespace perdix::proof {
namespace {

/// A commit's tables are held for the comparison only during a run of at most this much of the chain. While they are
/// held, the files that the store has merged since cannot be deleted.
constexpr u64 kLongestLastRun = 64 << 20;

}  // namespace

class Proof::Raise {
 public:
  Raise(Proof& proof, chainstate::ChainStore& store)
      : proof_(proof),
        store_(store),
        job_(proof.jobOn(store)),
        shadow_(store.disk(), index::Indexing::LedgerOnly, kRaisePrefix) {
    store_.keepsEveryBlock = true;
  }
  ~Raise() { store_.keepsEveryBlock = false; }

  /// The store moves meanwhile, so this goes after it until one run ends on blocks that it still has.
  std::optional<chainstate::Refusal> run() {
    while (!isOver_ && !job_.progress.interrupted) {
      std::shared_ptr<const chainstate::StoredChain> chain = store_.replica().committed();
      resumeOn(*chain);
      const u64 from = checked_->summary.position.chainBytes;
      const u64 to = chain->summary.position.chainBytes;
      const std::vector<chainstate::StoredPiece> pieces = chainstate::piecesOf(chain->tables, from, to);
      if (to - from > kLongestLastRun) chain.reset();

      if (const std::optional<chainstate::Stop> stop = replay(pieces)) {
        proof_.alone_([&] { cutAt(stop->refusal.value()); });
      } else if (chain && checked_->summary.position.chainBytes == to) {
        const auto differences = proof_.compare(chain->tables, checked_->tables, store_.genesis());
        if (differences) proof_.alone_([&] { conclude(*chain, differences->empty()); });
      }
    }
    return refusal_;
  }

 private:
  /// Goes back to the newest state that is on this chain.
  void resumeOn(const chainstate::StoredChain& chain) {
    if (chain.summary.prunedBefore != 0) {
      throw Error(Fault::Input,
                  "This store keeps only the newest blocks, so it cannot check the older ones again. To have all of "
                  "them checked in full, sync a new store at that level.");
    }
    const auto isOnChain = [&chain](const chainstate::StoredChain& state) {
      const query::ChainPoint tip = query::ChainPoint::tipOf(state);
      return tip.offset != 0 && tip.isOn(chain);
    };
    if (checked_ && isOnChain(*checked_)) return;
    if (!shadow_.committed() || !isOnChain(*shadow_.committed()))
      shadow_.commit(chainstate::chainAtGenesis(shadow_, store_.genesis(), job_.scheduler));
    checked_ = *shadow_.committed();
  }

  std::optional<chainstate::Stop> replay(std::span<const chainstate::StoredPiece> pieces) {
    const chainstate::Position start = checked_->summary.position;
    pipeline::Pipeline pipeline(job_, shadow_, *std::exchange(checked_, std::nullopt), {},
                                [this](const chainstate::StoredChain& state) { keep(state); });
    // Progress counts from genesis, however often the replay was resumed.
    job_.progress.begin(Slot{0}, 0);
    for (const auto stage : {pipeline::Progress::Parsed, pipeline::Progress::Applied, pipeline::Progress::Verified,
                             pipeline::Progress::Committed}) {
      job_.progress.reach(stage, slotOrZero(start.tip), start.chainBytes);
    }
    std::optional<chainstate::Stop> stop = pipeline::replay(pipeline, pieces);
    checked_ = pipeline.released();
    return stop;
  }

  /// It has no restore points, so a fork that took back its commit would send it back to genesis.
  void keep(const chainstate::StoredChain& state) {
    const u64 blocks = store_.replica().committed()->summary.position.blocks;
    if (state.summary.position.blocks + store_.genesis().securityParam <= blocks) shadow_.commit(state);
  }

  void cutAt(chainstate::Refusal refusal) {
    const chainstate::Validated checked = checked_->summary;
    const auto chain = store_.replica().committed();
    const bool isOnChain = refusal.block ? index::recordOf(chain->tables, *refusal.block).has_value()
                                         : query::ChainPoint::tipOf(checked.position).isOn(*chain);
    if (!isOnChain) return;
    end();
    pipeline::cutBackTo(store_, pipeline::stateAt(job_, checked.position.chainBytes));
    chainstate::StoredChain cut = *store_.replica().committed();
    cut.summary.consensusThrough.reset();
    if (cut.summary.position.blocks == checked.position.blocks) cut.summary.verified = checked.verified;
    refusal.source = "the store";
    cut.summary.refused = {refusal};
    store_.commit(std::move(cut));
    refusal_ = std::move(refusal);
  }

  /// `compared` is the commit up to whose tip all is now checked.
  void conclude(const chainstate::StoredChain& compared, bool hasSameLedger) {
    chainstate::StoredChain raised = *store_.replica().committed();
    const u64 shared = forks::chooseFork(compared, raised, store_.genesis()).intersection;
    const Slot lastShared = slotOrZero(index::recordBefore(raised.tables, shared));
    if (std::max(raised.summary.consensusThrough, compared.summary.consensusThrough) > lastShared) return;

    chainstate::VerifiedCounts verified = raised.summary.verified;
    verified.witnesses += checked_->summary.verified.witnesses - compared.summary.verified.witnesses;
    verified.scripts += checked_->summary.verified.scripts - compared.summary.verified.scripts;
    if (!hasSameLedger && !rebuild(raised)) return;
    raised.summary.consensusThrough.reset();
    raised.summary.verified = verified;
    end();
    store_.commit(std::move(raised));
  }

  /// The store's ledger does not follow from its blocks, though no checksum fails. So its tables are made again.
  bool rebuild(chainstate::StoredChain& chain) {
    const u64 end = chain.summary.position.chainBytes;
    shadow_.dropLoaded();
    const chainstate::StoredChain rebuilt = pipeline::reapply(job_, chain.summary, store_.firstState(job_.scheduler),
                                                              chainstate::piecesOf(chain.tables, 0, end));
    if (rebuilt.summary.position.chainBytes != end) return false;
    chain = store_.successor(rebuilt);
    chain.restorePoints.clear();
    return true;
  }

  void end() {
    checked_.reset();
    shadow_.destroy();
    isOver_ = true;
  }

  Proof& proof_;
  chainstate::ChainStore& store_;
  pipeline::Job job_;
  chainstate::Replica shadow_;
  /// The last state that has passed in full. It may be ahead of the shadow's commit.
  std::optional<chainstate::StoredChain> checked_;
  bool isOver_ = false;
  std::optional<chainstate::Refusal> refusal_;
};

std::optional<chainstate::Refusal> Proof::raise(chainstate::ChainStore& store) {
  store.expectNotSetBack();
  const chainstate::Validated validated = store.replica().committed()->summary;
  if (validated.startsAfter) {
    throw Error(Fault::Input,
                "This store is provisional, so it does not yet have the blocks before its snapshot. Sync until the "
                "proof has ended, and then raise it.");
  }
  return validated.consensusThrough ? Raise(*this, store).run() : std::nullopt;
}

}  // namespace perdix::proof
