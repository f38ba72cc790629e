#include "chainstate/chain_store.hpp"

#include "chainstate/loaded_chain.hpp"
#include "chainstate/pieces.hpp"

namespace perdix::chainstate {
namespace {

/// An empty file, so that the next process to sync knows what a query has found.
constexpr const char* kDamageMark = "damaged";

/// A wallet store deletes its blocks a file at a time.
u64 archiveFileSize(Keeping keeping, const Genesis& genesis) {
  constexpr u64 kBytesPerBlock = 8 << 10;
  return keeping == Keeping::Archive ? 1 << 30 : std::min<u64>(genesis.securityParam * kBytesPerBlock, 16 << 20);
}

bool belongsToChain(const std::string& name) {
  return name.starts_with("chain") || name.starts_with(store::SegmentInfo::kFilePrefix) ||
         name.starts_with("commit-") || name.starts_with("raise-") || name.starts_with("network-") ||
         name == kDamageMark;
}

/// False if the mark stays. It does while the store has no block, so that after a loss of all blocks the state of
/// genesis never passes for the chain's.
bool removeMark(store::Disk& disk, Replica& replica) {
  if (!replica.committed()->summary.position.tip) return false;
  if (std::ranges::count(disk.list(), kDamageMark) != 0) disk.remove(kDamageMark);
  return true;
}

}  // namespace

std::unique_ptr<ChainStore> ChainStore::open(store::Disk& disk, Scheduler& scheduler) {
  std::unique_ptr<ChainStore> store(new ChainStore(disk));
  std::optional<Bytes> record;
  // Without its genesis nothing else in a store means anything, and the next sync starts it anew.
  if (store::damageIn([&] { record = store->networkFile_.read(); }) || !record) return nullptr;
  store->network_ = codec::decode<NetworkRecord>(*record);
  store->useGenesis(parseGenesis(store->files()));
  store->publishRecord();
  store->loadChain(scheduler);
  if (store->network_.firstState)
    store::damageIn([&] { store->snapshotTables_ = store->firstState(scheduler).tables; });
  store->openArchive();
  return store;
}

std::unique_ptr<ChainStore> ChainStore::create(store::Disk& disk, const NetworkFiles& files, Scheduler& scheduler,
                                               Keeping keeping) {
  std::unique_ptr<ChainStore> store = prepare(disk, files, keeping);
  store->begin(store->firstState(scheduler));
  return store;
}

std::unique_ptr<ChainStore> ChainStore::prepare(store::Disk& disk, const NetworkFiles& files, Keeping keeping) {
  std::unique_ptr<ChainStore> store(new ChainStore(disk));
  store->useGenesis(parseGenesis(files));
  store->network_ = {packFiles(files), keeping};
  for (const std::string& name : disk.list()) {
    if (belongsToChain(name)) disk.remove(name);
  }
  store->replica_.emplace(disk, index::Indexing::Everything);
  return store;
}

void ChainStore::begin(StoredChain first, std::optional<Start> start) {
  network_.start = std::move(start);
  if (first.summary.startsAfter) {
    network_.firstState = {store::saved(first.tables), first.summary};
    snapshotTables_ = first.tables;
  }
  // The network's record comes last, so a store that has one and no commit is damaged, and not merely unfinished.
  replica_->commit(std::move(first));
  networkFile_.write(codec::encode(network_));
  publishRecord();
  openArchive();
}

StoredChain ChainStore::firstState(Scheduler& scheduler) {
  if (!network_.firstState) return chainAtGenesis(*replica_, genesis(), scheduler);
  const auto& [tables, state] = *network_.firstState;
  StoredChain first{replica_->database().open(tables), {state}};
  first.summary.prunedBefore = kSnapshotBlockSize;
  return first;
}

void ChainStore::loadChain(Scheduler& scheduler) {
  Replica& replica = replica_.emplace(disk_, index::Indexing::Everything);
  marked_ = std::ranges::count(disk_.list(), kDamageMark) != 0;
  const bool hasLostAll = marked_ && replica.committed() && !replica.committed()->summary.position.tip;
  if (marked_) {
    damage_ = store::damaged(hasLostAll ? "its blocks were lost" : "a check failed when it was last used").what();
  }
  if (replica.damage()) {
    damage_ = replica.damage()->what();
  } else if (!replica.committed()) {
    damage_ = store::damaged("neither commit-a nor commit-b can be found or read").what();
  }
  setBack_ = replica.damage() || !replica.committed() || hasLostAll;
  if (!replica.committed()) replica.publishUnsaved(firstState(scheduler));
}

void ChainStore::openArchive() {
  archive_.emplace(disk_, replica_->committed()->summary.archiveLength(), archiveFileSize(keeping(), genesis()));
}

std::shared_ptr<const PinnedCheckpoints> ChainStore::checkpoints() const {
  const std::lock_guard lock(mutex_);
  return checkpoints_;
}

std::shared_ptr<const Start> ChainStore::start() const {
  const std::lock_guard lock(mutex_);
  return start_;
}

void ChainStore::changeRecord(const std::function<void(NetworkRecord&)>& change) {
  NetworkRecord record = network_;
  change(record);
  networkFile_.write(codec::encode(record));
  // Other threads read `keeping`, so the record is not replaced whole.
  change(network_);
  publishRecord();
}

void ChainStore::publishRecord() {
  const std::lock_guard lock(mutex_);
  checkpoints_ = std::make_shared<PinnedCheckpoints>(network_.checkpoints);
  start_ = network_.start ? std::make_shared<Start>(*network_.start) : nullptr;
}

void ChainStore::reconfigure(const NetworkFiles& files, Scheduler& scheduler) {
  const Genesis& own = genesis();
  Genesis given = parseGenesis(files);
  if (!given.isSameNetworkAs(own))
    throw Error(Fault::Input, format("This store holds another network ({}, magic {}).", own.name, own.networkMagic));
  if (given.lacksConway) return;
  if (own.lacksConway) {
    prepareForConway(given, scheduler);
  } else if (std::ranges::includes(own.laterFiles, given.laterFiles)) {
    return;
  }
  changeRecord([packed = packFiles(files)](NetworkRecord& record) { record.files = packed; });
  replica_->dropLoaded();
  useGenesis(std::move(given));
}

void ChainStore::prepareForConway(const Genesis& given, Scheduler& scheduler) {
  // Nothing before Conway depends on its genesis, so the stored state stands unless the fork is forced to be earlier.
  const Position position = replica_->committed()->summary.position;
  const auto forced = given.forcedForks.find(Era::Conway);
  if (forced != given.forcedForks.end() && forced->second <= position.epoch) {
    if (position.tip || isSetBack()) {
      throw Error(Fault::Input, format("This configuration starts Conway at epoch {}, but the store has reached epoch "
                                       "{} without it: sync a new store.",
                                       forced->second, position.epoch));
    }
    replica_->commit(chainAtGenesis(*replica_, given, scheduler));
  }
}

void ChainStore::setCheckpoints(PinnedCheckpoints checkpoints) {
  changeRecord([&checkpoints](NetworkRecord& record) { record.checkpoints = checkpoints; });
}

void ChainStore::setStart(std::optional<Start> start) {
  changeRecord([&start](NetworkRecord& record) { record.start = start; });
}

bool ChainStore::mendNetworkRecord() {
  if (!store::damageIn([this] { networkFile_.read(); }) && networkFile_.whole()) return false;
  networkFile_.write(codec::encode(network_));
  return true;
}

std::optional<std::string> ChainStore::damage() const {
  const std::lock_guard lock(mutex_);
  return damage_;
}

void ChainStore::expectNotSetBack() const {
  const std::lock_guard lock(mutex_);
  if (setBack_) throw store::StorageError(store::Trouble::Damaged, damage_.value());
}

void ChainStore::setBack(const store::StorageError& damage) {
  const std::lock_guard lock(mutex_);
  damage_ = damage.what();
  setBack_ = true;
}

void ChainStore::noteDamage(const store::StorageError& damage) {
  const std::lock_guard lock(mutex_);
  // Only the first is announced, or a listener that asks the failing query again would do so for ever.
  if (!std::exchange(damage_, damage.what())) replica_->onChange();
  if (std::exchange(marked_, true)) return;
  try {
    disk_.open(kDamageMark)->flush();
  } catch (const Error&) {
    return;  // Without the mark, the damage is found again by whatever next reads those bytes.
  }
}

void ChainStore::forgetDamage() {
  const std::lock_guard lock(mutex_);
  if (removeMark(disk_, *replica_)) marked_ = false;
  setBack_ = false;
  if (std::exchange(damage_, std::nullopt)) replica_->onChange();
}

StoredChain ChainStore::successor(StoredChain state) const {
  StoredChain next = *replica_->committed();
  next.restorePoints.push_back({store::saved(next.tables), next.summary});
  next.tables = std::move(state.tables);
  static_cast<Validated&>(next.summary) = state.summary;
  return next;
}

void ChainStore::commit(StoredChain next) {
  const Position& position = next.summary.position;
  thin(next.restorePoints, position, genesis().securityParam, keeping(), snapshotSlot());
  std::erase_if(next.summary.abandoned, [&](const AbandonedPiece& piece) { return piece.keptUntil < position.blocks; });
  archive_->flush();
  if (beforeCommit) beforeCommit(next);
  const u64 neededFrom = prune(next);
  replica_->commit(std::move(next));
  archive_->prune(neededFrom);

  const std::lock_guard lock(mutex_);
  if (marked_ && !damage_ && removeMark(disk_, *replica_)) marked_ = false;
}

std::optional<Slot> ChainStore::snapshotSlot() const {
  if (network_.firstState) return network_.firstState->state.position.tip->slot;
  const std::optional<Start>& start = network_.start;
  return start && start->state == Start::State::Provisional ? std::optional(start->block.slot) : std::nullopt;
}

u64 ChainStore::prune(StoredChain& next) const {
  Summary& summary = next.summary;
  if (keeping() == Keeping::Archive || keepsEveryBlock || next.restorePoints.empty()) return 0;
  const Position& oldest = next.restorePoints.front().state.position;
  if (oldest.chainBytes <= summary.prunedBefore || summary.position.blocks - oldest.blocks < genesis().securityParam)
    return 0;

  summary.prunedBefore = oldest.chainBytes;
  u64 neededFrom = summary.archiveLength();
  const auto need = [&neededFrom](const store::Extent& extent) { neededFrom = std::min(neededFrom, extent.offset); };
  for (const StoredPiece& stored : piecesOf(next.tables, oldest.chainBytes, summary.position.chainBytes))
    need(stored.piece.frame);
  for (const HeldChunk& chunk : summary.held) need(chunk.extent);
  for (const AbandonedPiece& piece : summary.abandoned) need(piece.frame);
  return neededFrom;
}

void ChainStore::tidy() {
  // From here on an older app refuses the store. The other records are migrated when they are next written.
  try {
    if (networkFile_.outdated()) networkFile_.write(codec::encode(network_));
  } catch (const store::StorageError& error) {
    // On a full disk this can wait, since each record states its own format.
    if (error.trouble() != store::Trouble::Full) throw;
  }
  const std::shared_ptr<const StoredChain> committed = replica_->committed();
  replica_->keepLoaded(replica_->takeLoaded(committed->tables));
  replica_->database().collectGarbage();
  // The archive must not be cut while the disk may hold a commit that covers more of it.
  if (replica_->inDoubt()) replica_->commit(*committed);
  archive_->truncate(committed->summary.archiveLength());
}

store::StorageError lostSnapshot() {
  return store::damaged("the snapshot that it began from cannot be read, so it goes on from genesis");
}

StoredChain chainAtGenesis(Replica& replica, const Genesis& genesis, Scheduler& scheduler) {
  replica.dropLoaded();
  WorkingState state(replica, genesis, scheduler, nullptr);
  state.writeSegment();
  StoredChain stored{state.tables};
  stored.summary.position = state.position;
  return stored;
}

}  // namespace perdix::chainstate
