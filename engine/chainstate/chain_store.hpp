// Everything that is kept of one network: its genesis, the compressed chain, and the state and indices.
// Unless it says otherwise, a method is for the one thread that syncs.
#pragma once

#include <atomic>
#include <list>

#include "chainstate/failure.hpp"
#include "chainstate/invalid_blocks.hpp"
#include "chainstate/network_record.hpp"
#include "chainstate/replica.hpp"
#include "index/join.hpp"
#include "store/archive.hpp"

namespace perdix::chainstate {

class ChainStore {
 public:
  /// Null if the disk holds no store. It changes no existing file. If the last commit cannot be opened, the store is
  /// set back to the newest state that can, at worst genesis, and `damage` says why.
  static std::unique_ptr<ChainStore> open(store::Disk& disk, Scheduler& scheduler);
  /// Makes a store at genesis, on a disk that holds none.
  static std::unique_ptr<ChainStore> create(store::Disk& disk, const NetworkFiles& files, Scheduler& scheduler,
                                            Keeping keeping = Keeping::Archive);
  /// The two halves of `create`, for a caller that fills the replica in between. Until `begin` has returned, the disk
  /// holds no store, and only `genesis`, `keeping` and `replica` may be used.
  static std::unique_ptr<ChainStore> prepare(store::Disk& disk, const NetworkFiles& files, Keeping keeping);
  void begin(StoredChain first, std::optional<Start> start = std::nullopt);

  // Any thread may use these.
  store::Disk& disk() { return disk_; }
  const Genesis& genesis() const { return *genesis_; }
  Keeping keeping() const { return network_.keeping; }
  store::Archive& archive() { return *archive_; }
  Replica& replica() { return *replica_; }
  InvalidBlocks& invalidBlocks() { return invalidBlocks_; }
  std::shared_ptr<const PinnedCheckpoints> checkpoints() const;
  /// Null unless this is, or was, the proof of a snapshot.
  std::shared_ptr<const Start> start() const;
  /// A front's tables as they were at the snapshot. They are empty in any other store, and if they are damaged.
  const store::Tables& snapshotTables() const { return snapshotTables_; }
  /// What was found damaged, by this process or an earlier one, and is not yet mended.
  std::optional<std::string> damage() const;
  void noteDamage(const store::StorageError& damage);
  /// Whether it stands in an earlier state than it had reached, and has not been mended since.
  bool isSetBack() const { return setBack_; }
  /// Throws the damage if it is, since that state must be neither shown as the chain's nor built on.
  void expectNotSetBack() const;

  /// For a store that is found, as it is opened, to have lost a later state. It changes no file.
  void setBack(const store::StorageError& damage);
  /// Accepts the committed state as the store's own, once mending has recovered what it can.
  void endSetback() {
    if (setBack_.exchange(false)) replica_->onChange();
  }
  void forgetDamage();
  /// Throws unless the files are of the store's network. It keeps them if they bring the Conway genesis that it
  /// lacks, or a later era's that it does not have.
  void reconfigure(const NetworkFiles& files, Scheduler& scheduler);
  NetworkFiles files() const { return unpackFiles(network_.files); }
  void setCheckpoints(PinnedCheckpoints checkpoints);
  void setStart(std::optional<Start> start);
  /// Writes the network's record again if a copy is not whole, and says whether it did.
  bool mendNetworkRecord();

  /// The earliest state that it can go back to, not committed: genesis, or for a front the snapshot.
  StoredChain firstState(Scheduler& scheduler);
  /// The last commit, moved on to a state of its chain or of a fork, with itself as a restore point.
  StoredChain successor(StoredChain state) const;
  /// Also thins the restore points, and in a wallet store deletes the blocks before the oldest.
  void commit(StoredChain next);
  /// Deletes what an interrupted or failed sync has left, and saves the migration of an older store. Every job that
  /// adds to the chain starts with this.
  void tidy();

  /// Hears of blocks as they are applied to its own replica, before they are verified, with their resolved inputs.
  std::function<void(std::span<const PlacedBlock>, const index::Join&)> afterApply;
  /// Hears of every commit while all its new blocks can still be read. If it throws, nothing is committed.
  std::function<void(const StoredChain&)> beforeCommit;
  /// The most raw bytes that a window may hold. The pipeline's memory is a multiple of it.
  size_t windowLimit = SIZE_MAX;
  /// While it is set, a wallet store deletes no blocks. Any thread may set it.
  std::atomic<bool> keepsEveryBlock = false;

 private:
  explicit ChainStore(store::Disk& disk) : disk_(disk), networkFile_(disk, "network", networkMigrations()) {}
  void useGenesis(Genesis genesis) { genesis_ = &geneses_.emplace_back(std::move(genesis)); }
  void prepareForConway(const Genesis& given, Scheduler& scheduler);
  void loadChain(Scheduler& scheduler);
  void openArchive();
  /// Writes the network's record with one change, and then takes that change on.
  void changeRecord(const std::function<void(NetworkRecord&)>& change);
  void publishRecord();
  /// The slot of the snapshot whose state must stay within reach, while there is one to prove.
  std::optional<Slot> snapshotSlot() const;
  /// Moves `prunedBefore` on, if it can, and returns the first byte of the archive that is still needed.
  u64 prune(StoredChain& next) const;

  store::Disk& disk_;
  store::TwinFile networkFile_;
  NetworkRecord network_;
  /// The last is the one in use. A query that began before `reconfigure` may still be reading an earlier one.
  std::list<Genesis> geneses_;
  std::atomic<const Genesis*> genesis_ = nullptr;
  std::optional<Replica> replica_;
  store::Tables snapshotTables_;
  std::optional<store::Archive> archive_;
  InvalidBlocks invalidBlocks_;

  mutable std::mutex mutex_;
  std::shared_ptr<const PinnedCheckpoints> checkpoints_ = std::make_shared<PinnedCheckpoints>();
  std::shared_ptr<const Start> start_;
  std::optional<std::string> damage_;
  /// Whether the disk has the file that tells the next process of the damage.
  bool marked_ = false;
  std::atomic<bool> setBack_ = false;
};

/// The damage of a front whose state at the snapshot cannot be read. Nothing can mend that.
store::StorageError lostSnapshot();

/// The state before the first block, not yet committed.
StoredChain chainAtGenesis(Replica& replica, const Genesis& genesis, Scheduler& scheduler);

}  // namespace perdix::chainstate
