#include "proof/chain_states.hpp"

#include "chainstate/working_state.hpp"
#include "index/spent_keys.hpp"
#include "ledger/persistence.hpp"

namespace perdix::proof {
namespace {

using chainstate::ChainStore;
using chainstate::Start;

bool isProvisional(const std::shared_ptr<const Start>& start) {
  return start && start->state == Start::State::Provisional;
}

/// Adds what a chain's own blocks would have left beside the ledger: the record of its tip, and its epoch's opening.
chainstate::StoredChain asFirstState(chainstate::StoredChain built, chainstate::Replica& replica,
                                     Scheduler& scheduler) {
  chainstate::Summary& summary = built.summary;
  const consensus::Tip tip = summary.position.tip.value();
  summary.startsAfter = tip;
  summary.position.chainBytes = summary.prunedBefore = chainstate::kSnapshotBlockSize;

  store::Batch batch;
  index::indexBlock(batch, {{0}, chainstate::kSnapshotBlockSize, tip.slot, tip.height, tip.hash, tip.boundary});
  index::extendSpentKeys(batch, built.tables, {0}, {chainstate::kSnapshotBlockSize});
  const ledger::State ledger = chainstate::loadWithoutAccounts(built.tables, scheduler);
  const ledger::EpochOpening opening{ledger.epoch,         ledger.era,    ledger.pots.reserves,
                                     ledger.pots.treasury, ledger.params, *ledger.leaders};
  batch.replace(index::kOpenings, index::epochKey(ledger.epoch), codec::encode(opening));
  built.tables = replica.database().extend(std::move(built.tables), {&batch, 1}, scheduler);
  return built;
}

}  // namespace

ChainState::ChainState(std::unique_ptr<ChainStore> opened, Scheduler& scheduler) : store(std::move(opened)) {
  if (store->keeping() == chainstate::Keeping::Wallet) keeper.emplace(*store, scheduler);
}

ChainStates::ChainStates(store::Disk& disk) : frontDisk_(disk, "front-") {}

std::unique_ptr<ChainStates> ChainStates::open(store::Disk& disk, Scheduler& scheduler) {
  std::unique_ptr<ChainStore> store = ChainStore::open(disk, scheduler);
  if (!store) return nullptr;
  std::unique_ptr<ChainStates> states(new ChainStates(disk));
  const bool hasFront = isProvisional(store->start());
  states->fromGenesis_ = std::make_unique<ChainState>(std::move(store), scheduler);
  if (hasFront) states->openFront(scheduler);
  states->hasLeftovers_ = !states->front_ && (hasFront || !states->frontDisk_.list().empty());
  return states;
}

void ChainStates::openFront(Scheduler& scheduler) {
  std::unique_ptr<ChainStore> front;
  store::damageIn([&] { front = ChainStore::open(frontDisk_, scheduler); });
  if (front) {
    front_ = std::make_unique<ChainState>(std::move(front), scheduler);
  } else {
    fromGenesis_->store->setBack(chainstate::lostSnapshot());
  }
}

std::unique_ptr<ChainStates> ChainStates::create(store::Disk& disk, const NetworkFiles& files, Scheduler& scheduler,
                                                 chainstate::Keeping keeping) {
  std::unique_ptr<ChainStates> states(new ChainStates(disk));
  states->frontDisk_.removeAll();
  states->fromGenesis_ = std::make_unique<ChainState>(ChainStore::create(disk, files, scheduler, keeping), scheduler);
  return states;
}

std::optional<Start> ChainStates::start() const {
  const std::shared_ptr<const Start> recorded = fromGenesis_->store->start();
  if (!recorded || (isProvisional(recorded) && !front_)) return std::nullopt;
  Start start = *recorded;
  if (isProvisional(recorded)) {
    const auto proven = fromGenesis_->store->replica().committed();
    start.provenToSlot = std::min(slotOrZero(proven->summary.position.tip), start.block.slot);
  }
  return start;
}

void ChainStates::dropFront(std::optional<Start> ended) {
  fromGenesis_->store->setStart(std::move(ended));
  std::unique_ptr<ChainState> dropped;
  withoutReaders([&] { dropped = std::move(front_); });
  dropped.reset();
  hasLeftovers_ = true;
  tidy();
}

void ChainStates::tidy() {
  if (!hasLeftovers_) return;
  if (isProvisional(fromGenesis_->store->start())) fromGenesis_->store->setStart(std::nullopt);
  frontDisk_.removeAll();
  hasLeftovers_ = false;
}

NewFront::NewFront(store::Disk& disk, NetworkFiles files, chainstate::Keeping keeping, Scheduler& scheduler)
    : disk_(disk), files_(std::move(files)), scheduler_(scheduler), states_(new ChainStates(disk)) {
  states_->frontDisk_.removeAll();
  front_ = ChainStore::prepare(states_->frontDisk_, files_, keeping);
}

NewFront::~NewFront() {
  if (!states_) return;
  front_.reset();
  try {
    states_->frontDisk_.removeAll();
  } catch (const Error&) {
    return;  // Whatever next makes a store here deletes them.
  }
}

std::unique_ptr<ChainStates> NewFront::commit(chainstate::StoredChain built, Start start) {
  const chainstate::Position position = built.summary.position;
  start.block = position.tip.value();
  start.time = static_cast<UnixTime>(position.calendar.timeOf(start.block.slot));
  front_->begin(asFirstState(std::move(built), replica(), scheduler_));

  // The last write of the proof's `begin` is the one that makes the store exist.
  std::unique_ptr<ChainStore> proof = ChainStore::prepare(disk_, files_, front_->keeping());
  proof->begin(chainstate::chainAtGenesis(proof->replica(), proof->genesis(), scheduler_), std::move(start));
  states_->fromGenesis_ = std::make_unique<ChainState>(std::move(proof), scheduler_);
  states_->front_ = std::make_unique<ChainState>(std::move(front_), scheduler_);
  return std::move(states_);
}

}  // namespace perdix::proof
