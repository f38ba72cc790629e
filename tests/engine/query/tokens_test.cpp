#include "index/tokens.hpp"

#include "query/holder.hpp"
#include "query/token_holders.hpp"
#include "query/token_mints.hpp"

namespace perdix::test {
namespace {

/// A native script that anyone satisfies: all of nothing.
const Bytes kOpenScript = fromHex("820180");
const Hash28 kPolicy = crypto::blake2b224({Bytes{0}, kOpenScript});
const TokenId kReference{kPolicy, fromHex("000643b04142")};
const TokenId kPlain{kPolicy, fromHex("4142")};

/// Keeps both tokens in one output, which each transaction spends and makes again.
struct Minter {
  TreeKey key = Holder().key(0);
  Bytes address = Holder::enterprise(key);
  OutRef held;
  Lovelace lovelace = 10 * kAda;
  u64 quantity = 0;

  explicit Minter(Chain& chain) : held{pay(chain, {address}), 0} {}

  static void writeTokens(cbor::Writer& out, u64 each) {
    out.map(1).bytes(kPolicy).map(2).bytes(kPlain.name).uint(each).bytes(kReference.name).uint(each);
  }

  /// With `name`, the transaction has CIP-25 metadata whose entry for the plain token is that one letter.
  TxId move(Chain& chain, u64 minted, std::string_view name = "") {
    cbor::Writer metadata;
    metadata.map(1).uint(721).map(1).text(toHex(kPolicy)).map(1).text("AB").text(name);
    lovelace -= kAda;
    quantity += minted;
    cbor::Writer body;
    body.map(3 + (name.empty() ? 0 : 1) + (minted > 0 ? 1 : 0)).uint(0).raw(Spend::encode({held}));
    writeTokens(body.uint(1).array(1).array(2).bytes(address).array(2).uint(lovelace), quantity);
    body.uint(2).uint(kAda);
    if (!name.empty()) body.uint(7).bytes(crypto::blake2b256(metadata.view()));
    if (minted > 0) writeTokens(body.uint(9), minted);
    held = {crypto::blake2b256(body.view()), 0};

    cbor::Writer tx;
    tx.array(4).raw(body.view()).map(minted > 0 ? 2 : 1);
    tx.uint(0).array(1).array(2).bytes(key.key()).bytes(key.witness(held.tx).signature);
    if (minted > 0) tx.uint(1).array(1).raw(kOpenScript);
    tx.boolean(true);
    chain.forger.submit((name.empty() ? tx.null() : tx.raw(metadata.view())).take());
    chain.grow(1);
    return held.tx;
  }
};

/// The transaction of each output that holds the token, in one string.
std::string holdersOf(Store& store, const TokenId& token) {
  std::string ids;
  for (const Json answer = describeHolders({&token, 1}, store.reader()); const Json& it : answer.items()[0].items())
    ids += it["tx"].string();
  return ids;
}

std::string mintOf(Store& store, std::optional<TxId> seenIn = std::nullopt) {
  const SoughtMint sought{kPlain, seenIn};
  return describeMints({&sought, 1}, store.reader()).dump();
}

std::string expectedMint(bool complete, const TxId& id, const std::string& metadata, bool latest) {
  Json mints = Json::array();
  mints.push(Json::object({{"tx", toHex(id)}, {"metadata", metadata}, {"latest", latest}}));
  return Json::object({{"complete", complete}, {"mints", std::move(mints)}}).dump();
}

size_t holderEntries(const store::Tables& tables) {
  size_t entries = 0;
  tables.scanPrefix(index::kTokenHolders, {}, [&](const store::Entry& entry) { entries += entry.value.size() > 1; });
  return entries;
}

/// Makes a store like one that release 0.1.0 wrote.
void forgetTokenIndex(Store& store) {
  chainstate::Replica& replica = store.store->replica();
  chainstate::StoredChain next = *replica.committed();
  store::Batch batch;
  next.tables.scanPrefix(index::kTokenHolders, {},
                         [&](const store::Entry& entry) { batch.erase(index::kTokenHolders, entry.key); });
  next.tables.scanPrefix(index::kMentions, kPlain.label().prefix(),
                         [&](const store::Entry& entry) { batch.erase(index::kMentions, entry.key); });
  next.tables = replica.database().extend(std::move(next.tables), {&batch, 1}, store.scheduler);
  replica.commit(std::move(next));
}

}  // namespace

TEST_CASE("tokens: a holder is found in both modes, indexed or not, and follows a rollback") {
  Scheduler scheduler{2};
  Chain chain{{kSmallTown, scheduler}};
  Minter minter(chain);
  const TxId minted = minter.move(chain, 1);
  Chain fork = chain;
  chain.forger.limitTo({0});
  const TxId moved = minter.move(chain, 0);
  fork.forger.limitTo({1, 2});
  fork.grow(3);

  for (const Keeping keeping : {Keeping::Archive, Keeping::Wallet}) {
    Store store(chain, keeping);
    store.sync(chain);
    CHECK(holdersOf(store, kReference) == toHex(moved));
    CHECK(holdersOf(store, kPlain) == toHex(moved));
    CHECK(holdersOf(store, {kPolicy, fromHex("000643b04143")}).empty());
    CHECK(holderEntries(store.reader().tables()) == 1);
    store.sync(fork, chain.blocks.size() - 1);
    CHECK(holdersOf(store, kReference) == toHex(minted));
    CHECK(holderEntries(store.reader().tables()) == 1);
  }
}

TEST_CASE("tokens: the latest mint's metadata counts, and that of a transaction which mints nothing does not") {
  Scheduler scheduler{2};
  Chain chain{{kSmallTown, scheduler}};
  Minter minter(chain);
  minter.move(chain, 1, "a");
  const TxId second = minter.move(chain, 1, "b");
  minter.move(chain, 1);
  minter.move(chain, 0, "c");

  Store archive(chain, Keeping::Archive);
  archive.sync(chain);
  CHECK(mintOf(archive) == expectedMint(true, second, "6162", true));

  Store watching(chain, Keeping::Wallet);
  watching.watch(toText(Address::parse(minter.address)));
  watching.sync(chain);
  CHECK(mintOf(watching) == expectedMint(false, second, "6162", false));

  Store stranger(chain, Keeping::Wallet);
  stranger.sync(chain);
  CHECK(mintOf(stranger) == R"({"complete":false,"mints":[null]})");
}

TEST_CASE("tokens: a store without the index answers by a scan, and gets the index with its next block") {
  Scheduler scheduler{2};
  Chain chain{{kSmallTown, scheduler}};
  Minter minter(chain);
  const TxId minted = minter.move(chain, 1, "a");
  const TxId moved = minter.move(chain, 0);
  Store store(chain, Keeping::Archive);
  store.sync(chain);
  forgetTokenIndex(store);
  CHECK(holdersOf(store, kReference) == toHex(moved));

  SUBCASE("the next block leaves the token alone") { chain.grow(1); }
  SUBCASE("the next block moves it") { minter.move(chain, 0); }
  store.sync(chain);
  CHECK(bool(index::tokenIndexOf(store.reader().tables()) == index::TokenIndex::AddedLater));
  CHECK(holderEntries(store.reader().tables()) == 1);
  CHECK(holdersOf(store, kReference) == toHex(minter.held.tx));
  CHECK(mintOf(store, minter.held.tx) == expectedMint(false, minted, "6161", false));
}

TEST_CASE("tokens: every token of ADA Handle's policies is indexed") {
  for (const char* policy : {"f0ff48bbb7bbe9d59a40f1ce90e9e9d0ff5002ec48f232b49ca0fb9a",
                             "6c32db33a422e0bc2cb535bb850b5a6e9a9572222056d6ddc9cbc26e"}) {
    cbor::Writer output;
    output.array(2).bytes(Bytes(29, 0x60)).array(2).uint(kAda).map(2).bytes(fromHex(policy));
    output.map(2).bytes(asBytes("ann")).uint(1).bytes(fromHex("000de140626f62")).uint(1);
    output.bytes(kPolicy).map(1).bytes(asBytes("ann")).uint(1);
    index::UtxoChanges changes(index::Indexing::Everything);
    changes.add({}, decodeStoredOutput(output.view()));
    MemoryDisk disk;
    Scheduler scheduler{1};
    store::Database database{disk, index::kSchema};
    CHECK(holderEntries(database.extend({}, {&changes.batch, 1}, scheduler)) == 2);
  }
}

}  // namespace perdix::test
