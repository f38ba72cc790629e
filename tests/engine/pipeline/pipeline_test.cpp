#include "cbor/writer.hpp"
#include "chainstate/chunk.hpp"
#include "crypto/hash.hpp"
#include "pipeline/harness.hpp"
#include "proof/proof.hpp"
#include "support/node_folder.hpp"

namespace perdix::test {
namespace {

using chainstate::Validation;

constexpr size_t kSmallWindow = 20'000;

void checkTip(const TestStore& store, const Json& expected) {
  const auto tip = store.summary().position.tip;
  REQUIRE(tip);
  CHECK(tip->slot == expected["tip"]["slot"].unsignedInteger());
  CHECK(toHex(tip->hash) == expected["tip"]["hash"].string());
}

/// All that the store knows, but for where its frames lie.
Bytes knowledge(const TestStore& store) {
  using namespace index;
  Bytes all;
  for (const auto& table : {kUtxo, kAccounts, kLedger, kCredits, kConsensus, kMentions, kHoldings, kDeposits, kBlocks,
                            kOpenings, kTallies}) {
    codec::write(all, store.entries(table));
  }
  return all;
}

const Bytes& soundKnowledge() {
  static const Bytes expected = [] {
    const NodeFolder sound = refusalFolder("sound");
    TestStore store(sound.network, 1);
    REQUIRE(!store.sync(sound.chunks));
    checkTip(store, refusalCases()["sound"]);
    return knowledge(store);
  }();
  return expected;
}

}  // namespace

TEST_CASE("the store is the same whatever the threads, the windows and the stops on the way") {
  NEEDS_SHARED_DATA();
  const NodeFolder sound = refusalFolder("sound");
  TestStore store(sound.network, 8);
  for (const chain::Slot stop : {Slot{499}, Slot{500}, Slot{1290}}) {
    CHECK(!store.sync(sound.chunks, {.toSlot = stop, .windowSize = kSmallWindow}));
    CHECK(store.summary().position.tip->slot <= stop);
    store.reopen();
  }
  CHECK(!store.sync(sound.chunks, {.windowSize = kSmallWindow}));
  CHECK(bool(knowledge(store) == soundKnowledge()));
}

TEST_CASE("windows share a commit, unless they come slowly or are young enough to be rolled back") {
  NEEDS_SHARED_DATA();
  const NodeFolder sound = refusalFolder("sound");
  const auto commitsOf = [&](bool young, chain::UnixTime timePerBlock) {
    TestStore store(sound.network);
    size_t commits = 0;
    store.store->replica().onChange = [&commits] { ++commits; };
    chain::UnixTime now = kFarFuture;
    if (young) now = static_cast<chain::UnixTime>(store.summary().position.calendar.timeOf(Slot{10'000}));
    pipeline::Round round(*store.store, store.scheduler, store.progress, {.pipeline = {.windowSize = kSmallWindow}});
    for (const Bytes& chunk : sound.chunks) {
      chainstate::cutIntoFrames(
          chunk, [&](ByteView block) { CHECK(round.offerBlocks("a block", copyOf(block), now += timePerBlock)); });
    }
    CHECK(!round.finish());
    CHECK(bool(knowledge(store) == soundKnowledge()));
    return commits;
  };
  const size_t shared = commitsOf(false, 0);
  CHECK(shared > 1);
  CHECK(commitsOf(true, 0) > 2 * shared);
  CHECK(commitsOf(false, 5'000) > 2 * shared);
}

TEST_CASE("a failure found at any stage leaves the tip at the block's parent, from where a sound chain goes on") {
  NEEDS_SHARED_DATA();
  const std::pair<const char*, const char*> cases[] = {{"body-hash-wrong", "InvalidBodyHashBBODY"},
                                                       {"double-spend-in-block", "BadInputsUTxO"},
                                                       {"vrf-proof-forged", "VRFKeyBadProof"},
                                                       {"witness-forged", "InvalidWitnessesUTXOW"},
                                                       {"tip-witness-torsion", "InvalidWitnessesUTXOW"}};
  for (const auto& [name, rule] : cases) {
    CAPTURE(std::string(name));
    const NodeFolder folder = refusalFolder(name);
    TestStore store(folder.network);
    const auto refusal = store.sync(folder.chunks, {.windowSize = kSmallWindow});
    REQUIRE(refusal);
    CHECK(refusal->rule == rule);
    CHECK(refusal->slot == refusalCases()[name]["badSlot"].unsignedInteger());
    checkTip(store, refusalCases()[name]);
    CHECK(store.summary().refused.size() == 1);

    CHECK(!store.sync(refusalFolder("sound").chunks));
    CHECK(store.summary().refused.empty());
    CHECK(bool(knowledge(store) == soundKnowledge()));
  }
}

TEST_CASE("a block from the future is refused until its time has come") {
  NEEDS_SHARED_DATA();
  const NodeFolder sound = refusalFolder("sound");
  TestStore store(sound.network);
  const auto now = static_cast<chain::UnixTime>(store.summary().position.calendar.timeOf(Slot{100}));
  const auto refusal = store.sync(sound.chunks, {}, now);
  REQUIRE(refusal);
  CHECK(refusal->rule == "BlockFromFuture");
  CHECK(refusal->slot > 102);
  CHECK(store.summary().position.tip->slot <= 102);
}

TEST_CASE("a block stuffed with empty transactions is refused as it is parsed") {
  NEEDS_SHARED_DATA();
  const NodeFolder sound = refusalFolder("sound");
  constexpr size_t kTxs = 1000;
  cbor::Writer block;
  block.array(2).uint(7).array(5).raw(chain::decodeHeader(sound.chunks[0], 1).raw).array(kTxs);
  for (size_t i = 0; i < kTxs; ++i) block.raw(fromHex("a3008001800200"));
  block.array(kTxs).raw(Bytes(kTxs, 0xa0)).map(0).array(0);
  const auto refusal = TestStore(sound.network).sync(std::array<Bytes, 1>{block.take()});
  REQUIRE(refusal);
  CHECK(refusal->message == "more transactions than can each have an input");
}

TEST_CASE("a disk that fails at any point loses nothing that was committed") {
  NEEDS_SHARED_DATA();
  const NodeFolder sound = refusalFolder("sound");
  TestStore store(sound.network);
  size_t failures = 0;
  for (size_t changes = 3; store.summary().position.blocks < 390; changes += 7) {
    const u64 committed = store.summary().position.blocks;
    store.disk.changesLeft = changes;
    try {
      store.sync(sound.chunks, {.windowSize = kSmallWindow});
    } catch (const Error& error) {
      CHECK(error.fault() == Fault::Storage);
      ++failures;
    }
    store.store.reset();
    store.disk.recover(changes % 2 == 0);
    store.reopen();
    REQUIRE(store.summary().position.blocks >= committed);
  }
  CHECK(failures > 3);
  CHECK(bool(knowledge(store) == soundKnowledge()));
}

TEST_CASE("a chunk that is stored but not wholly applied is not needed again") {
  NEEDS_SHARED_DATA();
  const NodeFolder sound = refusalFolder("sound");
  TestStore store(sound.network);
  Bytes stream;
  for (const Bytes& chunk : sound.chunks) append(stream, chunk);
  const Bytes chunk = chainstate::packChunk(stream, {}, store.scheduler).chunk;
  const Hash32 hash = crypto::blake2b256(chunk);
  {
    pipeline::Round round(*store.store, store.scheduler, store.progress, {.pipeline = {.toSlot = Slot{700}}});
    round.offerChunk("all", hash, chunk, kFarFuture);
    round.finish();
  }
  store.reopen();
  const size_t archiveSize = store.disk.files.at("chain-0").current.size();
  pipeline::Round round(*store.store, store.scheduler, store.progress, {});
  REQUIRE(round.held().size() == 1);
  round.offerHeld("all", hash, kFarFuture);
  CHECK(!round.finish());
  CHECK(store.disk.files.at("chain-0").current.size() == archiveSize);
  CHECK(bool(knowledge(store) == soundKnowledge()));
}

TEST_CASE("a store at consensus says how far that goes, and can be raised to full") {
  NEEDS_SHARED_DATA();
  const NodeFolder sound = refusalFolder("sound");
  TestStore store(sound.network);
  CHECK(!store.sync(sound.chunks, {.validation = Validation::Consensus}));
  const chainstate::Summary before = store.summary();
  REQUIRE(before.consensusThrough);
  CHECK(*before.consensusThrough < before.position.tip->slot);
  CHECK(before.verified.scripts == 0);
  CHECK(bool(knowledge(store) == soundKnowledge()));

  const size_t files = store.disk.files.size();
  CHECK(!proof::Proof(store.scheduler, store.progress).raise(*store.store));
  CHECK(!store.summary().consensusThrough);
  CHECK(store.summary().verified.scripts > 0);
  CHECK(store.disk.files.size() == files);
}

}  // namespace perdix::test
