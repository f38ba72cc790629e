// Syncs of forged chains. The forger shares our ledger, so these show that the pipeline agrees with the plainest use of
// that ledger, and what each level of validation lets through. They do not show that the rules are right.
#include "base/codec.hpp"
#include "forge/forger.hpp"
#include "pipeline/harness.hpp"
#include "proof/proof.hpp"

namespace perdix::test {
namespace {

using chainstate::Validation;
using forge::Draft;
using forge::ForgedBlock;
using forge::Forger;

/// Each pool has one account and a fifth of the stake, which no payment moves.
const forge::Plan kFivePools{.pools = 5,
                             .accounts = 5,
                             .genesisOutputs = 20,
                             .securityParam = 4,
                             .activeSlotCoefficient = {3, 4},
                             .txsPerBlock = 0};

struct Branch {
  Forger forger;
  std::vector<Bytes> blocks;

  void growTo(chain::Slot end) {
    while (auto block = forger.next(end)) blocks.push_back(std::move(block->item));
  }
  void growToEpoch(chain::Epoch epoch) { growTo(forger.firstSlot(epoch)); }
  /// Adds one block, which starts with this transaction.
  ForgedBlock growWith(const Draft& draft) {
    forger.submit(draft);
    ForgedBlock block = forger.next(forger.slot() + 1000).value();
    blocks.push_back(block.item);
    return block;
  }
  Hash32 tip() const { return forger.state().consensus.tip.value().hash; }
};

Hash32 tipOf(const TestStore& store) { return store.summary().position.tip.value().hash; }

void checkRefusedAt(const std::optional<chainstate::Refusal>& refusal, const ForgedBlock& block) {
  REQUIRE(refusal);
  CHECK(refusal->rule == "MissingVKeyWitnessesUTXOW");
  CHECK(refusal->slot == block.slot);
  CHECK(refusal->tx.value() == block.txs.front());
}

}  // namespace

TEST_CASE("a chain that crosses every hard fork syncs in full, and ends in its forger's state") {
  Scheduler scheduler(2);
  Branch chain{{{.securityParam = 4, .activeSlotCoefficient = {3, 4}, .txsPerBlock = 1, .fromByron = true}, scheduler}};
  chain.growToEpoch(Epoch{14});
  const forge::ChainState& forged = chain.forger.state();
  REQUIRE(forged.ledger.protocol() == chain::kLatestProtocol);

  TestStore store(chain.forger.network().files);
  if (const auto refusal = store.sync(chain.blocks)) FAIL(refusal->rule, " in ", refusal->slot, ": ", refusal->message);
  CHECK(!store.summary().consensusThrough);
  CHECK(tipOf(store) == chain.tip());

  chainstate::Replica& replica = store.store->replica();
  const chainstate::WorkingState synced(replica, store.store->genesis(), scheduler, replica.committed().get());
  CHECK(synced.position.utxos == forged.utxo.size());
  CHECK(synced.position.utxoLovelace == forged.utxo.total());
  CHECK(codec::encode(synced.ledger.pots) == codec::encode(forged.ledger.pots));
  CHECK(codec::encode(*synced.ledger.leaders) == codec::encode(*forged.ledger.leaders));
}

TEST_CASE("at consensus, a minority pool cannot vouch for the unsigned transaction that made it the majority") {
  Scheduler scheduler(2);
  Branch honest{{kFivePools, scheduler}};
  honest.growTo(honest.forger.firstSlot(Epoch{1}) + 10);
  const forge::Keys& keys = honest.forger.network().keys;
  const auto hasMajority = [&keys](const Branch& branch) {
    const ledger::PoolDistribution& leaders = *branch.forger.state().ledger.leaders;
    return leaders.pools.at(keys.pools[0].cold.hash).stake > leaders.totalStake / 2;
  };
  REQUIRE(!hasMajority(honest));

  // With its witnesses the same fork is valid, so that their absence is all there is to refuse.
  for (const bool witnessed : {false, true}) {
    CAPTURE(witnessed);
    Draft takeover{.witnessed = witnessed};
    for (size_t account = 1; account < 5; ++account) takeover.delegateStake(keys.accounts[account], keys.pools[0]);
    Branch fork = honest;
    fork.forger.limitTo({0});
    const ForgedBlock block = fork.growWith(takeover);
    fork.growToEpoch(Epoch{6});
    REQUIRE(hasMajority(fork));

    TestStore store(fork.forger.network().files);
    const auto refusal = store.sync(fork.blocks, {.validation = Validation::Consensus});
    if (witnessed) {
      CHECK(!refusal);
    } else {
      checkRefusedAt(refusal, block);
    }
    CHECK(tipOf(store) == (witnessed ? fork : honest).tip());
  }
}

TEST_CASE("an unsigned transaction that the majority builds on passes at consensus, and nowhere else") {
  Scheduler scheduler(2);
  Branch chain{{kFivePools, scheduler}};
  chain.growTo(chain.forger.firstSlot(Epoch{1}) + 10);
  const Hash32 parent = chain.tip();
  const Bytes thief = chain.forger.network().keys.enterpriseAddress(0);
  const ForgedBlock block = chain.growWith({.payments = {{thief, 1000 * forge::kAda}}, .witnessed = false});
  chain.growToEpoch(Epoch{3});

  TestStore full(chain.forger.network().files);
  checkRefusedAt(full.sync(chain.blocks), block);
  CHECK(tipOf(full) == parent);

  TestStore store(chain.forger.network().files);
  REQUIRE(!store.sync(chain.blocks, {.validation = Validation::Consensus}));
  CHECK(tipOf(store) == chain.tip());
  CHECK(store.summary().validationAt(block.slot) == Validation::Consensus);

  checkRefusedAt(proof::Proof(store.scheduler, store.progress).raise(*store.store), block);
  CHECK(tipOf(store) == parent);
  CHECK(!store.summary().consensusThrough);
}

}  // namespace perdix::test
