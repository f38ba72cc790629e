#include "ledger/epoch.hpp"

#include "base/error.hpp"
#include "ledger/byron/byron.hpp"
#include "ledger/eras.hpp"
#include "ledger/genesis_keys.hpp"
#include "ledger/governance/delegators.hpp"
#include "ledger/governance/governance.hpp"
#include "ledger/instant_rewards.hpp"
#include "ledger/payouts.hpp"
#include "ledger/pools.hpp"

namespace perdix::ledger {
namespace {

/// Pools and accounts from the genesis file have paid no deposit, and get none back.
void registerGenesisStaking(State& state, const Genesis& genesis) {
  for (const PoolParams& params : genesis.initialPools) state.pools[params.id] = {.params = params};
  for (const auto& [key, pool] : genesis.initialStake) {
    state.accounts.edit({Credential::Kind::Key, key}, [&pool](Account& account) {
      account.registered = true;
      account.pool = pool;
    });
  }
  if (!state.has(feature::kGovernance)) return;
  for (const auto& [credential, delegation] : genesis.initialDelegations) {
    if (!state.accounts.registered(credential)) continue;
    if (delegation.pool) state.accounts.edit(credential, [&](Account& account) { account.pool = delegation.pool; });
    if (delegation.drep) governance::setDRep(state, credential, delegation.drep);
  }
}

void beginAfterByron(State& state, const Context& context) {
  std::optional<ProtocolParams> noVote;
  enterEpoch(state, context, Epoch{0}, noVote);
  context.utxo.add(state, context.genesis.initialFunds);
  fillReserves(state, context);
  registerGenesisStaking(state, context.genesis);
  // The genesis stake elects the leaders of epochs 0 and 1, but earns rewards only for epoch 1's blocks.
  state.snapshots.mark = std::make_shared<StakeSnapshot>(takeSnapshot(state, context.scheduler));
  state.leaders = std::make_shared<PoolDistribution>(state.snapshots.mark->distribution());
}

void rotateSnapshots(State& state, Scheduler& scheduler) {
  StakeSnapshots& snapshots = state.snapshots;
  snapshots.go = std::exchange(snapshots.set, snapshots.mark);
  snapshots.mark = std::make_shared<StakeSnapshot>(takeSnapshot(state, scheduler));
  snapshots.fees = state.pots.fees;
  state.leaders = std::make_shared<PoolDistribution>(snapshots.set->distribution());
  state.previousBlocksMade.clear();
  for (const auto& [pool, blocks] : state.blocksMade) state.previousBlocksMade[pool] = blocks;
  state.blocksMade.clear();
}

/// The boundary that opens Conway adopts the last vote of the genesis keys, and is governance's first.
void rotateParams(State& state, const Context& context, const std::optional<ProtocolParams>& voted) {
  ProtocolParams outgoing = state.params;
  if (voted) state.params = *voted;
  if (state.has(feature::kGenesisKeyUpdates)) {
    rotateProposals(state);
  } else {
    governance::crossEpoch(state, context, state.snapshots.mark->distribution());
  }
  if (outgoing.version != state.params.version && state.has(feature::kVrfKeyCensus)) countVrfKeys(state);
  state.previousParams = std::move(outgoing);
}

void openEpoch(State& state) {
  if (state.protocol() > kLatestProtocol) {
    throw Error(Fault::Unsupported,
                format("epoch {} runs protocol {}, and this version knows them up to {}: update the app", state.epoch,
                       state.protocol(), kLatestProtocol));
  }
  state.journal.epochs.push_back(
      {state.epoch, state.era, state.pots.reserves, state.pots.treasury, state.params, *state.leaders});
}

}  // namespace

State initialState(const Context& context) {
  const Genesis& genesis = context.genesis;
  State state{.calendar = genesis.calendar};
  context.utxo.add(state, genesis.byronFunds);
  const auto shelley = genesis.forcedForks.find(Era::Shelley);
  if (shelley != genesis.forcedForks.end() && shelley->second == 0) {
    beginAfterByron(state, context);
  } else {
    byron::begin(state, genesis);
  }
  openEpoch(state);
  return state;
}

void crossEpoch(State& state, const Context& context) {
  const bool wasByron = isByron(state.era);
  std::optional<ProtocolParams> voted = votedParams(state, context.genesis);
  enterEpoch(state, context, state.epoch + 1, voted);
  if (isByron(state.era)) byron::crossEpoch(state, context.genesis);
  // Shelley's state is born inside its first epoch, with no boundary to cross.
  if (!wasByron) {
    if (const auto rewards = std::exchange(state.pendingRewards, nullptr)) {
      payRewards(state, *rewards, context);
      recordPayouts(state, *rewards, context);
    }
    payInstantRewards(state);
    rotateSnapshots(state, context.scheduler);
    reapPools(state, context.scheduler);
    rotateParams(state, context, voted);
  }
  openEpoch(state);
}

}  // namespace perdix::ledger
