// The chain states of one store. Most stores have one, which began at genesis.
//
// A store that began at a snapshot has two for as long as it is provisional. The *front* starts at the snapshot,
// answers queries, and lies in the files named `front-…`. The *proof* starts at genesis, and lies in the files of any
// store. Its network record says whether the front counts, so one write of that record makes the proof the store.
#pragma once

#include "store/prefixed_disk.hpp"
#include "watch/keeper.hpp"

namespace perdix::proof {

using namespace chain;

struct ChainState {
  ChainState(std::unique_ptr<chainstate::ChainStore> opened, Scheduler& scheduler);

  std::unique_ptr<chainstate::ChainStore> store;
  /// Only a wallet store has one. It comes last, because it uses the store.
  std::optional<watch::Keeper> keeper;
};

/// Each state is changed by one thread at a time, and the two may be different threads.
class ChainStates {
 public:
  /// Null if the disk holds no store. It changes no existing file.
  static std::unique_ptr<ChainStates> open(store::Disk& disk, Scheduler& scheduler);
  /// Makes a store at genesis, on a disk that holds none.
  static std::unique_ptr<ChainStates> create(store::Disk& disk, const NetworkFiles& files, Scheduler& scheduler,
                                             chainstate::Keeping keeping);

  /// The one that answers queries: the front while there is one.
  ChainState& shown() { return front_ ? *front_ : *fromGenesis_; }
  /// Null unless there is a front.
  ChainState* proof() { return front_ ? fromGenesis_.get() : nullptr; }
  /// With the proof's progress. Empty for a store that began at genesis.
  std::optional<chainstate::Start> start() const;

  /// Makes the proof the store, and deletes the front. `ended` is what is remembered of the snapshot. Nothing else may
  /// be changing either state.
  void dropFront(std::optional<chainstate::Start> ended);
  /// Deletes the files of a front that no longer counts, if a crash or damage has left any. It is for the thread that
  /// changes the shown state.
  void tidy();

  /// Is given the step that changes `shown`, and must run it at a moment when no other thread reads the front.
  std::function<void(const std::function<void()>&)> withoutReaders = [](const auto& step) { step(); };

 private:
  friend class NewFront;
  explicit ChainStates(store::Disk& disk);
  void openFront(Scheduler& scheduler);

  store::PrefixedDisk frontDisk_;
  std::unique_ptr<ChainState> fromGenesis_;
  std::unique_ptr<ChainState> front_;
  bool hasLeftovers_ = false;
};

/// A front in the making, on a disk that holds no store. If it is dropped or killed before `commit`, there is still
/// none. A `snapshot::StoreBuilder` fills its replica, and must be gone before the replica is.
class NewFront {
 public:
  NewFront(store::Disk& disk, NetworkFiles files, chainstate::Keeping keeping, Scheduler& scheduler);
  ~NewFront();

  chainstate::Replica& replica() { return front_->replica(); }
  const Genesis& genesis() const { return front_->genesis(); }

  /// Makes the store. `built` is the builder's chain, and of `start` only the digest and the voucher are read. From
  /// then on the result owns the replica.
  std::unique_ptr<ChainStates> commit(chainstate::StoredChain built, chainstate::Start start);

 private:
  store::Disk& disk_;
  NetworkFiles files_;
  Scheduler& scheduler_;
  std::unique_ptr<ChainStates> states_;
  std::unique_ptr<chainstate::ChainStore> front_;
};

}  // namespace perdix::proof
