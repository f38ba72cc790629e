#include "ledger/replay.hpp"

#include "base/codec.hpp"
#include "chain/address.hpp"
#include "ledger/persistence.hpp"
#include "support/test.hpp"

namespace perdix::ledger {
namespace {

/// `change` wraps around for a loss.
void moveStake(State& state, const Output& output, Lovelace change) {
  const Address address = Address::parse(output.address);
  if (address.stake) state.accounts.edit(*address.stake).utxoStake += change;
  if (address.pointer) state.pointerStake[*address.pointer] += change;
}

void writeAll(Bytes& out, const auto&... values) { (codec::write(out, values), ...); }

}  // namespace

Lovelace MapUtxo::total() const {
  Lovelace sum = 0;
  for (const auto& [ref, bytes] : outputs_) sum += decodeStoredOutput(bytes).lovelace;
  return sum;
}

void MapUtxo::add(State& state, const std::vector<GenesisOutput>& outputs) {
  for (const auto& [ref, output] : outputs) produce(state, ref, output);
}

Lovelace MapUtxo::removeIf(State& state, const std::function<bool(const Output&)>& doomed) {
  const Lovelace before = total();
  std::vector<OutRef> refs;
  for (const auto& [ref, bytes] : outputs_) {
    if (doomed(decodeStoredOutput(bytes))) refs.push_back(ref);
  }
  for (const OutRef& ref : refs) spend(state, ref);
  return before - total();
}

void MapUtxo::produce(State& state, const OutRef& ref, ByteView output) {
  const Output decoded = decodeStoredOutput(output);
  moveStake(state, decoded, decoded.lovelace);
  outputs_[ref] = copyOf(output);
}

void MapUtxo::spend(State& state, const OutRef& ref) {
  const Output decoded = decodeStoredOutput(outputs_.at(ref));
  moveStake(state, decoded, 0 - decoded.lovelace);
  outputs_.erase(ref);
}

std::vector<Output> MapUtxo::resolve(const std::vector<OutRef>& refs) const {
  std::vector<Output> resolved;
  resolved.reserve(refs.size());
  for (const OutRef& ref : refs) resolved.push_back(decodeStoredOutput(outputs_.at(ref)));
  return resolved;
}

Replay::Replay(Genesis network, unsigned threads)
    : genesis(std::move(network)), scheduler(threads), state(initialState(context)) {}

void Replay::tickTo(Slot target) {
  tick(state, context, target);
  slot = target;
}

void Replay::apply(const Block& block) {
  tickTo(block.header.slot);
  if (block.header.era != state.era) FAIL("the state is not in the era of the block in slot ", slot);
  applyHeader(state, genesis, block);
  for (size_t index = 0; index < block.txs.size(); ++index) apply(block.txs[index], index);
}

TxEffects Replay::apply(const Tx& tx, size_t index) {
  const std::vector<Output> inputs = utxo.resolve(tx.inputs);
  const std::vector<Output> collateral = utxo.resolve(tx.collateral);
  TxEffects effects = applyTx(state, genesis, tx, {inputs, collateral}, slot, index);
  for (const OutRef& ref : tx.spent()) utxo.spend(state, ref);
  auto next = static_cast<u16>(tx.firstProducedIndex());
  for (const Output& output : tx.produced()) utxo.produce(state, {tx.id, next++}, output.raw);
  return effects;
}

void Replay::save() {
  for (RecordChange& change : takeChanges(state)) {
    if (change.value) {
      records[change.key] = std::move(*change.value);
    } else {
      REQUIRE(records.erase(change.key) == 1);
    }
  }
  for (size_t partition = 0; partition < Accounts::kPartitions; ++partition) {
    state.accounts.takeChanges(partition, [this](const Credential& credential, const Account* account) {
      savedAccounts_.erase(credential);
      if (account != nullptr) savedAccounts_.emplace(credential, codec::encode(*account));
    });
  }
}

void Replay::restart() {
  save();
  Journal journal = std::move(state.journal);
  state = restoreState([this](u64 key) { return records.at(key); });
  for (const auto& [credential, bytes] : savedAccounts_)
    state.accounts.restore(credential, codec::decode<Account>(bytes));
  state.journal = std::move(journal);
}

Lovelace Replay::supply() const {
  const Pots& pots = state.pots;
  Lovelace sum = utxo.total() + pots.reserves + pots.treasury + pots.fees + pots.deposits + pots.donations;
  for (size_t partition = 0; partition < Accounts::kPartitions; ++partition) {
    for (const auto& [credential, account] : state.accounts.partition(partition)) sum += account.rewards;
  }
  return sum;
}

Bytes Replay::fingerprint() const {
  const State& s = state;
  Bytes out;
  writeAll(out, s.era, s.epoch, s.calendar, s.params, s.previousParams, s.pots, s.pointerStake, s.pools, s.vrfKeyCounts,
           s.snapshots.fees, *s.leaders, s.blocksMade, s.previousBlocksMade, s.delegates, s.futureDelegates,
           s.instantRewards, s.updates, s.byron, s.governance, s.journal.epochs);
  for (const auto& snapshot : {s.snapshots.mark, s.snapshots.set, s.snapshots.go}) {
    writeAll(out, snapshot->epoch, snapshot->pools, snapshot->delegators);
  }
  if (const auto& update = s.pendingRewards) {
    writeAll(out, update->epoch, update->fromReserves, update->fromFees, update->toTreasury, update->rewards);
  }
  for (const Credit& credit : s.journal.credits)
    writeAll(out, credit.account, credit.kind, credit.epoch, credit.amount);
  std::map<Credential, Account> accounts;
  for (size_t partition = 0; partition < Accounts::kPartitions; ++partition) {
    for (const auto& entry : s.accounts.partition(partition)) {
      if (entry.second.registered || entry.second.utxoStake != 0) accounts.insert(entry);
    }
  }
  writeAll(out, accounts);
  return out;
}

}  // namespace perdix::ledger
