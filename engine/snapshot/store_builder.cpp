#include "snapshot/store_builder.hpp"

#include "snapshot/decode_row.hpp"

namespace perdix::snapshot {
namespace {

template <Part P>
void addEntry(auto& map, ByteView key, ByteView value) {
  auto [name, entry] = decodeRow<P>(key, value);
  map[name] = std::move(entry);
}

template <class Row>
void pack(auto& partitions, ledger::ByAccount<Row>& table) {
  for (size_t i = 0; i < partitions.size(); ++i) table.assign(i, std::exchange(partitions[i], std::vector<Row>()));
}

}  // namespace

StoreBuilder::StoreBuilder(chainstate::Replica& replica, const Genesis& genesis, Scheduler& scheduler,
                           size_t outputsPerShare)
    : genesis_(genesis), state_(replica, genesis, scheduler), outputs_(replica, scheduler, outputsPerShare) {}

void StoreBuilder::take(Part part, ByteView key, ByteView value) {
  if (part != part_) closePart();
  part_ = part;
  ledger::State& state = state_.ledger;
  ledger::governance::State& governance = state.governance;
  using enum Part;
  switch (part) {
    case Rewards: {
      const auto [account, amount] = decodeRow<Rewards>(key, value);
      unpackedRewards_[ledger::Accounts::partitionOf(account)].push_back({account, amount});
      hasRewards_ = true;
      return;
    }
    case Counters: return addEntry<Counters>(state_.consensus.counters, key, value);
    case Leaders: return addEntry<Leaders>(leaders_->pools, key, value);
    case BlocksMade: return addEntry<BlocksMade>(state.blocksMade, key, value);
    case PreviousBlocksMade: return addEntry<PreviousBlocksMade>(state.previousBlocksMade, key, value);
    case Pools: {
      auto [id, pool] = decodeRow<Pools>(key, value);
      pool.params.rewardAccount.network = genesis_.network;
      if (pool.futureParams) pool.futureParams->rewardAccount.network = genesis_.network;
      state.pools[id] = std::move(pool);
      return;
    }
    case VrfKeys: return addEntry<VrfKeys>(state.vrfKeyCounts, key, value);
    case MarkPools:
    case SetPools:
    case GoPools:
      return stakeSnapshots_.at(static_cast<size_t>(stageOf(part)))
          .pools.push_back(decodeRow<MarkPools>(key, value, part).second);
    case MarkDelegators:
    case SetDelegators:
    case GoDelegators: return takeDelegator(part, key, value);
    case DReps: return addEntry<DReps>(governance.dreps, key, value);
    case Proposals: return addEntry<Proposals>(governance.proposals, key, value);
    case Votes: return addEntry<Votes>(governance.votes, key, value);
    case LingeringDelegators: return addEntry<LingeringDelegators>(governance.delegatorErrors.lingering, key, value);
    case UnlistedDelegators: return addEntry<UnlistedDelegators>(governance.delegatorErrors.unlisted, key, value);
    case RewardsFromReserves: return addEntry<RewardsFromReserves>(state.instantRewards.reserves.rewards, key, value);
    case RewardsFromTreasury: return addEntry<RewardsFromTreasury>(state.instantRewards.treasury.rewards, key, value);
    case PointerStake: return addEntry<PointerStake>(state.pointerStake, key, value);
    case Stake: {
      const auto [credential, inOutputs] = decodeRow<Stake>(key, value);
      return state.accounts.addStake(credential, inOutputs);
    }
    case Accounts: {
      const auto entry = decodeRow<Accounts>(key, value);
      const AccountRow& row = entry.second;
      return state.accounts.edit(entry.first, [&row](ledger::Account& account) {
        account = {account.utxoStake, true, row.deposit, row.rewards, row.pool, row.drep, row.pointer};
      });
    }
    case Outputs: return outputs_.add(index::outRefOf(key), decodeStoredOutput(value));
    default: return takeSingleRow(part, key, value);
  }
}

void StoreBuilder::takeSingleRow(Part part, ByteView key, ByteView value) {
  ledger::State& state = state_.ledger;
  using enum Part;
  switch (part) {
    case Tip: {
      const TipRow tip = decodeRow<Tip>(key, value).second;
      state_.consensus.tip = tip.block;
      state_.position.tipView = {tip.era, tip.block.slot, tip.block.height, tip.block.boundary};
      std::tie(state.era, state.epoch, state.calendar) = std::tie(tip.era, tip.epoch, tip.calendar);
      break;
    }
    case Parameters: state.params = decodeRow<Parameters>(key, value).second; break;
    case PreviousParameters: state.previousParams = decodeRow<PreviousParameters>(key, value).second; break;
    case Pots: state.pots = decodeRow<Pots>(key, value).second; break;
    case MarkFees: state.snapshots.fees = decodeRow<MarkFees>(key, value).second; break;
    case Nonces: state_.consensus.nonces = decodeRow<Nonces>(key, value).second; break;
    case Governance: {
      const auto row = decodeRow<Governance>(key, value).second;
      ledger::governance::State::fields(state.governance) = ledger::governance::State::fields(row);
      break;
    }
    case GenesisKeys: {
      const GenesisKeysRow row = decodeRow<GenesisKeys>(key, value).second;
      std::tie(state.delegates, state.futureDelegates, state.updates, state.instantRewards.reserves.transfer,
               state.instantRewards.treasury.transfer) = GenesisKeysRow::fields(row);
      break;
    }
    case Byron: state.byron = decodeRow<Byron>(key, value).second; break;
    case RewardPot: rewardPot_ = decodeRow<RewardPot>(key, value).second; break;
    default: throw std::logic_error(format("a store has no place for a ledger's {}", part));
  }
}

void StoreBuilder::takeDelegator(Part part, ByteView key, ByteView value) {
  const auto [account, row] = decodeRow<Part::MarkDelegators>(key, value, part);
  const auto& pools = stakeSnapshots_.at(static_cast<size_t>(stageOf(part))).pools;
  const auto pool = std::ranges::lower_bound(pools, row.pool, {}, [](const auto& entry) { return entry.params.id; });
  if (pool == pools.end() || pool->params.id != row.pool) {
    throw FormatError(format("The snapshot contradicts itself: its {} name pool {}, which is not among its {}.", part,
                             row.pool, poolsOf(stageOf(part))));
  }
  delegators_[ledger::Accounts::partitionOf(account)].push_back(
      {account, static_cast<u32>(pool - pools.begin()), row.stake});
}

void StoreBuilder::closePart() {
  if (part_ == Part::Rewards) pack(unpackedRewards_, rewards_);
  for (const Stage stage : {Stage::Mark, Stage::Set, Stage::Go}) {
    if (part_ == delegatorsOf(stage)) pack(delegators_, stakeSnapshots_.at(static_cast<size_t>(stage)).delegators);
  }
}

void StoreBuilder::derive() {
  ledger::State& state = state_.ledger;
  for (const auto& [id, leader] : leaders_->pools) leaders_->totalStake += leader.stake;
  leaders_->totalStake = std::max(leaders_->totalStake, Lovelace{1});
  state.leaders = leaders_;

  const auto dated = [&](Stage stage) {
    ledger::StakeSnapshot& snapshot = stakeSnapshots_.at(static_cast<size_t>(stage));
    // The epoch names its records, so the three must differ. Before epoch 2 that takes numbers which wrap around.
    snapshot.epoch = state.epoch - static_cast<u64>(stage);
    return std::make_shared<ledger::StakeSnapshot>(std::move(snapshot));
  };
  state.snapshots = {dated(Stage::Mark), dated(Stage::Set), dated(Stage::Go), state.snapshots.fees};

  if (rewardPot_) {
    state.pendingRewards = std::make_shared<ledger::RewardUpdate>(ledger::RewardUpdate{
        state.epoch, rewardPot_->fromReserves, rewardPot_->fromFees, rewardPot_->toTreasury, std::move(rewards_)});
  } else if (hasRewards_) {
    throw FormatError("The snapshot contradicts itself: it has rewards in progress, but no reward pot.");
  }

  for (ledger::InstantRewards::Pot* pot : {&state.instantRewards.reserves, &state.instantRewards.treasury}) {
    for (const auto& [account, amount] : pot->rewards) pot->promised += amount;
  }
  for (const ActionId& id : state.governance.ratification.enacted) {
    if (state.governance.proposals.contains(id)) continue;
    throw FormatError(format("The snapshot contradicts itself: it enacts {}, which is not among its proposals.", id));
  }
  state.governance.nextOrder = state.governance.proposals.size();
}

void StoreBuilder::end() {
  closePart();
  derive();
  state_.position.utxos = outputs_.count();
  state_.position.utxoLovelace = outputs_.lovelace();
  store::Tables tables = outputs_.finish();
  // The state's own tables are empty until now, so this gives one segment, and merges nothing.
  state_.writeSegment();
  tables.segments.push_back(state_.tables.segments.front());
  chain_ = {std::move(tables)};
  chain_->summary.position = state_.position;
}

}  // namespace perdix::snapshot
