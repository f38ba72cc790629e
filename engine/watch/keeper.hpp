// Keeps the transactions of the IDs that a `wallet` store watches. docs/reference/keeping.md tells how.
//
// They are in a database of their own, which rollbacks and restore points never touch. It is committed just before the
// store, while the new blocks can still be read. Unless it says otherwise, a method is for the one thread that syncs.
#pragma once

#include "chainstate/pieces.hpp"
#include "watch/redownload.hpp"
#include "watch/sieve.hpp"
#include "watch/tx_filter.hpp"

namespace perdix::watch {

class Keeper {
 public:
  /// Follows the store's commits for as long as it lives. If its files are damaged, all that needs them fails until
  /// `mend` has run.
  Keeper(chainstate::ChainStore& store, Scheduler& scheduler);
  ~Keeper() {
    store_.afterApply = nullptr;
    store_.beforeCommit = nullptr;
  }

  /// The last commit, and what is kept of its chain. Any thread may ask.
  std::pair<std::shared_ptr<const chainstate::StoredChain>, std::shared_ptr<const Kept>> view() const;
  /// A reader of the last commit, which finds transactions among those that are kept. Any thread may ask.
  query::ChainReader reader(query::FrameCache& frames) const;

  void watch(const query::Owner& owner);
  /// False if it was not watched.
  bool unwatch(const std::string& id);

  /// Searches the wanted blocks of a block stream, plain or zstd. What lies before a wrong block is committed.
  void rescan(const std::string& name, Bytes stream);

  /// Reads all of its files, and tells the store of any damage. Damaged tables are dropped, for a rescan to fill again.
  /// Call it before the store is mended, since that commits.
  void mend();
  /// The size of its tables. Any thread may ask.
  u64 bytes() const;

 private:
  void load();
  void follow(const chainstate::StoredChain& next);
  void scanSince(const query::ChainPoint& start, const query::BlockReader& chain, TxFilter& filter);
  void scanPieces(std::span<const chainstate::StoredPiece> pieces, const query::BlockReader& chain, TxFilter& filter);
  /// Covers each ID that has no coverage from the tip on.
  static void startUncovered(ChainCoverage& covered, const store::Tables& chain, TxFilter& filter);

  TxFilter makeFilter() { return {database_, kept_->tables, *kept_->watches, scheduler_}; }
  void writeList(std::span<const Watch> watches);
  /// `revises`: more or less is known of blocks that the chain had already.
  void commit(TxFilter& filter, std::vector<ChainCoverage> coverages, bool revises);
  void publish(std::shared_ptr<const Kept> kept);
  std::shared_ptr<const Kept> published() const;

  chainstate::ChainStore& store_;
  Scheduler& scheduler_;
  store::TwinFile list_;
  store::Database database_;
  Sieve sieve_;
  mutable std::mutex mutex_;
  /// Changed only under the mutex, by the thread that syncs.
  std::shared_ptr<const Kept> kept_;
};

/// The blocks that a rescan still needs. None in a front, where the proof brings what is missing.
std::optional<Stretch> wantedFor(std::span<const Watch> watches, const ChainCoverage& covered,
                                 const chainstate::StoredChain& chain);

}  // namespace perdix::watch
