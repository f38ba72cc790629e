#include "snapshot/stored_ledger.hpp"

#include "ledger/persistence.hpp"
#include "snapshot/canonical.hpp"

namespace perdix::snapshot {
namespace {

/// By the first byte of the transaction's id.
constexpr size_t kOutputSlices = 256;

}  // namespace

StoredLedger::StoredLedger(store::Tables tables, const Genesis& genesis, Scheduler& scheduler)
    : tables_(std::move(tables)), records_(tables_, scheduler) {
  const consensus::State consensus = chainstate::loadConsensus(tables_, scheduler);
  if (!consensus.tip) throw Error(Fault::Input, "The store has no block yet, so it has no snapshot: sync first.");
  const ledger::State state = chainstate::loadWithoutAccounts(tables_, scheduler);
  tip_ = *consensus.tip;
  era_ = state.era;
  stakeSnapshots_ = {state.snapshots.mark, state.snapshots.set, state.snapshots.go};
  rewards_ = state.pendingRewards;
  putSmallParts(smallParts_, genesis, state, consensus);
  if (rewards_) putRewardPot(smallParts_, *rewards_);
}

size_t StoredLedger::slices(Part part) const {
  switch (part) {
    case Part::Rewards: return rewards_ ? AccountSlice::kCount : 0;
    case Part::MarkDelegators:
    case Part::SetDelegators:
    case Part::GoDelegators:
    case Part::Stake:
    case Part::Accounts: return AccountSlice::kCount;
    case Part::Outputs: return kOutputSlices;
    default: return 1;
  }
}

void StoredLedger::read(Part part, size_t slice, LedgerSink& sink) const {
  const auto stakeSnapshot = [&] { return stakeSnapshots_.at(static_cast<size_t>(stageOf(part))); };
  switch (part) {
    case Part::Rewards: return putRewards(sink, *rewards_, &records_, {slice});
    case Part::MarkPools:
    case Part::SetPools:
    case Part::GoPools: return putStakePools(sink, stageOf(part), *stakeSnapshot(), &records_);
    case Part::MarkDelegators:
    case Part::SetDelegators:
    case Part::GoDelegators: return putDelegators(sink, stageOf(part), *stakeSnapshot(), &records_, {slice});
    case Part::Stake:
    case Part::Accounts: return readAccounts(part, slice, sink);
    case Part::Outputs:
      return tables_.scanPrefix(index::kUtxo, index::numberKey<1>(slice), [&sink](const store::Entry& entry) {
        putOutput(sink, index::outRefOf(entry.key), entry.value);
      });
    default: return smallParts_.read(part, slice, sink);
  }
}

void StoredLedger::readAccounts(Part part, size_t slice, LedgerSink& sink) const {
  const AccountSlice wanted{slice};
  tables_.scanPrefix(index::kAccounts, index::numberKey<1>(wanted.partition()), [&](const store::Entry& entry) {
    const Credential credential = index::credentialOf(entry.key);
    if (!wanted.has(credential)) return;
    const auto account = codec::decode<ledger::Account>(entry.value);
    part == Part::Stake ? putStake(sink, credential, account.utxoStake) : putAccount(sink, era_, credential, account);
  });
}

}  // namespace perdix::snapshot
