// Forged chains, stores of either mode to sync them into, and a plain replay that says what their histories must be.
#pragma once

#include "chain/address_text.hpp"
#include "forge/forger.hpp"
#include "pipeline/round.hpp"
#include "query/account_changes.hpp"
#include "query/balance.hpp"
#include "query/discovery.hpp"
#include "query/history.hpp"
#include "query/orphans.hpp"
#include "query/transaction_view.hpp"
#include "support/memory_disk.hpp"
#include "support/test.hpp"
#include "watch/keeper.hpp"

namespace perdix::test {

using namespace query;
using namespace watch;
using chainstate::Keeping;

/// Few keys, so that each is busy and often spends what it has just been paid.
inline const forge::Plan kSmallTown{
    .accounts = 4, .genesisOutputs = 8, .securityParam = 4, .activeSlotCoefficient = {3, 4}, .txsPerBlock = 2};

struct Chain {
  forge::Forger forger;
  std::vector<Bytes> blocks;

  void grow(size_t count) {
    for (; count > 0; --count) blocks.push_back(forger.next(forger.slot() + 1000).value().item);
  }
  const forge::Keys& keys() const { return forger.network().keys; }
  Block block(size_t number) const {
    return decodeBlock(blocks.at(number), forger.network().genesis.calendar.byronEpochSlots);
  }
  Bytes stream(size_t from = 0, size_t to = SIZE_MAX) const {
    Bytes all;
    for (size_t i = from; i < std::min(to, blocks.size()); ++i) append(all, blocks[i]);
    return all;
  }

  /// One of each kind but an account key.
  std::vector<std::string> ids() const {
    return {toText(keys().accounts[1].rewardAccount()), encodeBech32("addr_vkh", keys().payments[2].hash),
            toText(Address::parse(keys().baseAddress(3)))};
  }
};

/// A transaction's id and what it changed, in lovelace.
using Changes = std::vector<std::string>;

inline Changes changesIn(const Json& entries) {
  Changes changes;
  for (const Json& entry : entries.items()) changes.push_back(entry["id"].string() + " " + entry["lovelace"].string());
  return changes;
}

/// With every output of the chain in one map, and no index.
inline Changes replay(const Chain& chain, const Owner& owner) {
  std::map<OutRef, Lovelace> own;
  const Genesis& genesis = chain.forger.network().genesis;
  for (const auto* funds : {&genesis.byronFunds, &genesis.initialFunds}) {
    for (const auto& [ref, cbor] : *funds) {
      if (const Output output = decodeStoredOutput(cbor); owner.owns(output.address)) own[ref] = output.lovelace;
    }
  }
  Changes changes;
  for (size_t number = 0; number < chain.blocks.size(); ++number) {
    for (const Block block = chain.block(number); const Tx& tx : block.txs) {
      std::optional<i128> change = owner.isNamedBy(tx) ? std::optional<i128>(0) : std::nullopt;
      for (const OutRef& input : tx.inputs) {
        if (own.contains(input)) change = change.value_or(0) - own.at(input);
      }
      for (size_t i = 0; i < tx.outputs.size(); ++i) {
        if (!owner.owns(tx.outputs[i].address)) continue;
        change = change.value_or(0) + (own[{tx.id, static_cast<u16>(i)}] = tx.outputs[i].lovelace);
      }
      if (change) changes.push_back(toHex(tx.id) + " " + toText(*change));
    }
  }
  return changes;
}

class Store {
 public:
  Store(const Chain& chain, Keeping keeping)
      : store(chainstate::ChainStore::create(disk, chain.forger.network().files, scheduler, keeping)) {
    if (keeping == Keeping::Wallet) keeper.emplace(*store, scheduler);
  }

  void reopen() {
    keeper.reset();
    store.reset();
    orphans_.emplace();
    keys = std::make_unique<KeyCache>();
    steps_.emplace();
    store = chainstate::ChainStore::open(disk, scheduler);
    if (store->keeping() == Keeping::Wallet) keeper.emplace(*store, scheduler);
  }

  /// `shared` is how many blocks it has in common with the store's, if it is a fork. Witnesses are checked only near
  /// the tip, so a test can spend from keys that it does not have.
  void sync(const Chain& chain, std::optional<size_t> shared = std::nullopt) {
    pipeline::Round::Options options{"test", false, {.validation = chainstate::Validation::Consensus}};
    if (shared) options.fork = {chain.block(*shared - 1).header.hash};
    pipeline::Round round(*store, scheduler, progress_, options);
    round.offerBlocks("a chunk", chain.stream(), std::numeric_limits<i64>::max() / 2);
    if (const auto refusal = round.finish()) FAIL(refusal->rule, ": ", refusal->message);
    REQUIRE(ChainPoint::tipOf(*store->replica().committed()).hash == chain.block(chain.blocks.size() - 1).header.hash);
  }

  ChainReader reader() { return keeper ? keeper->reader(frames_) : ChainReader(*store, frames_, &scheduler); }
  Owner owner(const std::string& id) { return identify(id, reader()); }
  void watch(const std::string& id, u64 gap = kDefaultGap) { keeper->watch(identify(id, reader(), gap)); }
  std::optional<Stretch> wanted() const {
    const auto [chain, kept] = keeper->view();
    return wantedFor(*kept->watches, kept->coverageOn(*chain), *chain);
  }

  std::optional<Slot> missingBefore(const std::string& id) { return reachOf(owner(id), reader()).missingBefore; }
  Json balance(const std::string& id) { return balanceOf(owner(id), reader()); }
  Json history(const std::string& id) { return wholeHistory(owner(id), reader()); }
  Json rolledBack(const std::string& id) { return orphans_->of(owner(id), reader()); }
  Json changes(const std::string& id, const std::string& since = "", u64 gap = kDefaultGap,
               std::optional<size_t> limit = std::nullopt) {
    return accountChanges({since, limit}, identify(id, reader(), gap, keys.get()), reader(), *steps_, *orphans_);
  }
  Json transaction(const std::string& txId, const std::string& viewerId) {
    const ChainReader from = reader();
    const Owner viewer = owner(viewerId);
    return describeTransaction(from.transactions().find(Hash32::fromHex(txId)).value(), from, &viewer);
  }

  MemoryDisk disk;
  Scheduler scheduler{2};
  std::unique_ptr<chainstate::ChainStore> store;
  std::optional<Keeper> keeper;
  std::unique_ptr<KeyCache> keys = std::make_unique<KeyCache>();

 private:
  std::optional<HistorySteps> steps_{std::in_place};
  pipeline::Progress progress_;
  FrameCache frames_;
  std::optional<Orphans> orphans_{std::in_place};
};

/// Grows `chain` by `depth` blocks, and returns a fork of it as it was that has one block more.
inline Chain forkOff(Chain& chain, size_t depth, const std::function<void(Chain& fork)>& prepare = nullptr) {
  Chain fork = chain;
  chain.forger.limitTo({0});
  chain.grow(depth);
  fork.forger.limitTo({1, 2});
  if (prepare) prepare(fork);
  fork.grow(depth + 1);
  fork.forger.limitTo({0, 1, 2});
  return fork;
}

}  // namespace perdix::test
