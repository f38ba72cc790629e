#include "query/holder.hpp"
#include "query/message.hpp"

namespace perdix::test {
namespace {

forge::Plan quietTown() {
  forge::Plan plan = kSmallTown;
  plan.txsPerBlock = 0;
  return plan;
}

std::string pathOf(const Json& key) {
  return format("{}/{}/{}", key["purpose"].digits(), key["role"].digits(), key["index"].digits());
}

/// Of each of a transaction's outputs that the book has, by its index.
std::map<u64, std::string> pathsIn(const Book& book, const TxId& tx) {
  std::map<u64, std::string> paths;
  for (const auto& [name, output] : book.outputs) {
    if (output["tx"].string() == toHex(tx)) paths[output["index"].unsignedInteger()] = pathOf(output["key"]);
  }
  return paths;
}

/// A Byron address whose root need not fit it.
Bytes byronWith(const Hash28& root, u32 magic) {
  const Bytes payload = cbor::Writer().array(3).bytes(root).raw(ByronAddress::attributesFor(magic)).uint(0).take();
  u32 crc = ~0U;
  for (const u8 byte : payload) {
    crc ^= byte;
    for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ (crc & 1) * 0xedb88320;
  }
  return cbor::Writer().array(2).tag(24).bytes(payload).uint(~crc).take();
}

/// Shelley's kinds, which state no amount: 0 registers and 1 deregisters.
Bytes plainCertificates(const std::vector<std::pair<u8, TreeKey>>& list) {
  cbor::Writer out;
  out.array(list.size());
  for (const auto& [kind, key] : list) out.array(2).uint(kind).array(2).uint(0).bytes(key.hash());
  return out.take();
}

std::string fieldsOf(const Json& tx, std::initializer_list<const char*> fields) {
  std::string text;
  for (const char* field : fields) text += (text.empty() ? "" : " ") + tx[field].string();
  return text;
}

}  // namespace

TEST_CASE("an account's outputs are those that its keys can spend, at addresses of every form") {
  Scheduler scheduler(2);
  Chain chain{{quietTown(), scheduler}};
  const Holder holder;
  const TreeKey stranger(Bytes{9}, {});
  const TreeKey old = holder.icarus.child(1).child(19);
  const Hash28 oldRoot = Address::parse(Holder::byron(old)).payment.hash;
  const TxId paid =
      pay(chain, {holder.base(holder.key(0)), Holder::enterprise(holder.key(20)),
                  concatenated({Bytes{0x40}, holder.key(40).hash(), Bytes{1, 2, 3}}),
                  concatenated({Bytes{0x00}, holder.key(3, 1).hash(), stranger.hash()}), Holder::byron(old),
                  Holder::byron(holder.key(5)),
                  // None of these is its own.
                  holder.base(stranger), holder.base(holder.key(61)),
                  concatenated({Bytes{0x10}, holder.key(0).hash(), holder.stake.hash()}),
                  concatenated({Bytes{0x60}, oldRoot}), Holder::enterprise(old),
                  byronWith(holder.key(0).hash(), forge::kNetworkMagic), byronWith(oldRoot, forge::kNetworkMagic + 1)});

  for (const Keeping keeping : {Keeping::Archive, Keeping::Wallet}) {
    Store store(chain, keeping);
    if (keeping == Keeping::Wallet) {
      CHECK_THROWS_WITH(store.changes(holder.id()), doctest::Contains("only of the IDs that it watches"));
      store.watch(holder.id(), 21);
      store.watch(holder.loneId());
      store.reopen();
    }
    store.sync(chain);
    const Book book = freshBook(store, holder.id());
    std::map<u64, std::string> expected{{0, "1852/0/0"}, {1, "1852/0/20"}, {2, "1852/0/40"}, {3, "1852/1/3"}};
    CHECK(pathsIn(freshBook(store, holder.loneId()), paid) == expected);
    expected.insert({{4, "44/1/19"}, {5, "1852/0/5"}});
    CHECK(pathsIn(book, paid) == expected);
    CHECK(book.keys.size() == 6);
    CHECK(book.last["keys"].items().back()["hash"].string() == toHex(oldRoot));
    CHECK(book.last["unknownAddresses"].integer() == 2);
    CHECK(store.balance(holder.id())["lovelace"].string() == "60000000");

    const Book wider = freshBook(store, holder.id(), 21);
    CHECK(pathsIn(wider, paid).at(7) == "1852/0/61");
    CHECK(wider.last["unknownAddresses"].integer() == 1);
  }
}

TEST_CASE("two keys that are no account's pair are refused, and the reason is named") {
  Scheduler scheduler(2);
  const Chain chain{{quietTown(), scheduler}};
  Store store(chain, Keeping::Archive);
  const std::string lone = Holder().loneId();
  CHECK_THROWS_WITH(store.owner(lone + "+" + lone), doctest::Contains("its two keys are the same"));
  CHECK_THROWS_WITH(store.owner(lone + "+" + chain.ids()[0]), doctest::Contains("only two acct_xvk"));
  CHECK_THROWS_WITH(store.owner(lone + "+"), doctest::Contains("not a usable address or key"));
}

TEST_CASE("a transaction's fee, deposit and refund are those of the ledger, and a failed script costs its collateral") {
  Scheduler scheduler(2);
  Chain chain{{quietTown(), scheduler}};
  const Holder holder;
  const TreeKey key = holder.key(0);
  const TreeKey other(Bytes{9}, {});
  const Bytes mine = holder.base(key);
  const Bytes theirs = Holder::enterprise(other);
  REQUIRE(chain.forger.network().genesis.shelleyParams.keyDeposit == 2 * kAda);

  const TxId paid = pay(chain, {mine, mine, mine, mine, theirs, theirs});
  const std::vector signers{key, other, holder.stake};
  const auto both = [&](u8 kind) {
    return std::map<u64, Bytes>{{4, plainCertificates({{kind, holder.stake}, {kind, other}})}};
  };
  Spend{{{paid, 0}}, {{mine, 5 * kAda}}, signers, {}, both(0)}.addTo(chain);
  Spend{{{paid, 1}, {paid, 4}}, {{mine, 11 * kAda}, {theirs, 12 * kAda}}, signers, {}, both(1)}.addTo(chain);
  Spend{{{paid, 5}}, {{theirs, 5 * kAda}}, signers, {}, both(0)}.addTo(chain);
  const std::map<u64, Bytes> collateral{{4, plainCertificates({{1, holder.stake}})},
                                        {13, Spend::encode({{paid, 3}})},
                                        {16, cbor::Writer().array(2).bytes(mine).uint(7 * kAda).take()}};
  const TxId failed = Spend{{{paid, 2}}, {{theirs, 11 * kAda}}, signers, {}, collateral, false}.addTo(chain);
  // It has no script to fail, which goes unnoticed this deep.
  chain.grow(30);
  Store store(chain, Keeping::Archive);
  store.sync(chain);

  const Book book = freshBook(store, holder.id());
  REQUIRE(book.transactions.size() == 5);
  const auto row = [&](size_t i) {
    return fieldsOf(book.transactions[i], {"funding", "lovelace", "fee", "deposit", "refund"});
  };
  CHECK(row(1) == "own -5000000 1000000 2000000 0");
  CHECK(row(2) == "shared 1000000 1000000 0 2000000");
  CHECK(row(3) == "foreign 0 1000000 2000000 0");
  CHECK(row(4) == "own -3000000 3000000 0 0");
  CHECK(book.transactions[2]["certificates"].dump() == R"([{"action":"Deregister stake"}])");
  CHECK(book.transactions[2]["recipients"].items().at(0).string() == toText(Address::parse(theirs)));
  CHECK(book.transactions[3]["recipients"].items().empty());
  CHECK(book.transactions[4]["certificates"].items().empty());
  CHECK(book.outputs.contains(toHex(paid) + "#2"));
  CHECK(book.outputs.at(toHex(failed) + "#1")["lovelace"].string() == "7000000");
  CHECK(book.last["stake"]["deposit"].string() == "2000000");
  book.checkAddsUp();
}

TEST_CASE("a deposit is the account's only if it returns to the account") {
  Scheduler scheduler(2);
  Chain chain{{quietTown(), scheduler}};
  const Holder holder;
  const TreeKey key = holder.key(0);
  const TreeKey drep = holder.key(0, 3);
  const TreeKey other(Bytes{9}, {});
  const Bytes mine = holder.base(key);
  forge::Draft funds;
  funds.payments.push_back({mine, 10'000 * kAda});
  chain.forger.submit(funds);
  chain.grow(1);

  // The genesis files ask 2 ada for a stake key, 500 for a pool or a DRep, and 1,000 for a proposal.
  OutRef coin{chain.block(0).txs.front().id, 0};
  i64 ada = 10'000;
  const auto spend = [&](i64 change, u64 field, const std::vector<Bytes>& items) {
    cbor::Writer list;
    list.array(items.size());
    for (const Bytes& item : items) list.raw(item);
    ada += change - 1;
    coin.tx = Spend{{coin}, {{mine, ada * kAda}}, {key}, {}, {{field, list.take()}}}.addTo(chain);
  };
  const auto account = [](const TreeKey& of) { return concatenated({Bytes{0xe0}, of.hash()}); };
  const auto stake = [](const TreeKey& of) {
    return cbor::Writer().array(2).uint(0).array(2).uint(0).bytes(of.hash()).take();
  };
  const auto pool = [&](u8 number, const TreeKey& paidTo) {
    cbor::Writer out;
    out.array(10).uint(3).bytes(Hash28{{number}}).bytes(Hash32{{number}}).uint(0).uint(500 * kAda);
    return out.tag(30).array(2).uint(0).uint(1).bytes(account(paidTo)).array(0).array(0).null().take();
  };
  const auto drepJoins = [](const TreeKey& of) {
    return cbor::Writer().array(4).uint(16).array(2).uint(0).bytes(of.hash()).uint(500 * kAda).null().take();
  };
  const auto drepLeaves = [](const TreeKey& of) {
    return cbor::Writer().array(3).uint(17).array(2).uint(0).bytes(of.hash()).uint(500 * kAda).take();
  };
  const auto proposal = [&](const TreeKey& paidTo) {
    cbor::Writer out;
    return out.array(4)
        .uint(1000 * kAda)
        .bytes(account(paidTo))
        .array(1)
        .uint(6)
        .array(2)
        .text("")
        .bytes(Hash32{})
        .take();
  };
  spend(-1002, 4, {stake(other), pool(1, other), drepJoins(other)});
  spend(-1002, 4, {stake(holder.stake), pool(2, holder.stake), drepJoins(drep)});
  spend(-2000, 20, {proposal(other), proposal(holder.stake)});
  spend(-2, 4, {stake(key), pool(2, holder.stake)});
  spend(1000, 4, {drepLeaves(other), drepLeaves(drep)});
  // Witnesses are lacking, which goes unnoticed this deep.
  chain.grow(30);
  Store store(chain, Keeping::Archive);
  store.sync(chain);

  const auto rowsOf = [&](const std::string& id) {
    std::vector<std::string> rows;
    for (const Json& tx : freshBook(store, id).transactions)
      rows.push_back(fieldsOf(tx, {"deposit", "refund"}) + (tx.find("locked") ? " " + tx["locked"].dump() : ""));
    return rows;
  };
  CHECK(rowsOf(holder.id()) ==
        std::vector<std::string>{
            "0 0", "0 0", R"(1002000000 0 {"drep":"500000000","pool":"500000000","stake":"2000000"})",
            R"(1000000000 0 {"proposal":"1000000000"})", "0 0", R"(0 500000000 {"drep":"-500000000"})"});
  CHECK(rowsOf(toText(Address::parse(mine))) ==
        std::vector<std::string>{"0 0", "0 0", R"(2000000 0 {"stake":"2000000"})", "0 0", "0 0", "0 0"});
}

TEST_CASE("unknown addresses are counted again when one output under the stake key gives way to another") {
  Scheduler scheduler(2);
  Chain chain{{quietTown(), scheduler}};
  const Holder holder;
  const TreeKey stranger(Bytes{9}, {});
  const TxId paid = pay(chain, {holder.base(stranger)});
  Store store(chain, Keeping::Archive);
  store.sync(chain);
  Book book{holder.id()};
  book.update(store);
  CHECK(book.last["unknownAddresses"].integer() == 1);

  const Bytes script = concatenated({Bytes{0x10}, stranger.hash(), holder.stake.hash()});
  Spend{{{paid, 0}}, {{script, 9 * kAda}}, {stranger}}.addTo(chain);
  store.sync(chain);
  CHECK_FALSE(book.update(store));
  CHECK(book.last["unknownAddresses"].integer() == 0);
}

TEST_CASE("the fork to Allegra reclaims a voucher, unless it was redeemed") {
  Scheduler scheduler(2);
  forge::Plan plan = kSmallTown;
  plan.txsPerBlock = 1;
  plan.fromByron = true;
  Chain chain{{plan, scheduler}};
  Store store(chain, Keeping::Archive);
  const auto voucher = [&](size_t i) { return toText(Address::parse(chain.keys().vouchers[i].voucherAddress())); };
  Book redeemed{voucher(0)};
  Book left{voucher(1)};
  const auto follow = [&] {
    store.sync(chain);
    for (Book* book : {&redeemed, &left}) {
      book->update(store);
      book->checkAddsUp();
    }
  };
  while (chain.forger.state().ledger.era < Era::Shelley) chain.grow(1);
  follow();
  CHECK(left.last["reclaimed"].isNull());
  while (chain.forger.state().ledger.era < Era::Allegra) chain.grow(1);
  const Epoch allegra = chain.forger.state().ledger.epoch;
  for (int round = 0; round < 2; ++round) {
    chain.grow(1);
    follow();
    CHECK(redeemed.last["reclaimed"].isNull());
    CHECK(left.last["reclaimed"]["lovelace"].integer() == 1'000'000 * kAda);
    CHECK(left.last["reclaimed"]["epoch"].unsignedInteger() == allegra);
  }
}

TEST_CASE("an answer is whole when what came before is void, and only then") {
  Scheduler scheduler(2);
  Chain chain{{quietTown(), scheduler}};
  const Holder holder;
  Store store(chain, Keeping::Archive);
  Book book{holder.id()};
  const auto step = [&](const std::vector<Bytes>& addresses) {
    pay(chain, addresses);
    store.sync(chain);
    const bool whole = book.update(store);
    CHECK(book.dump() == freshBook(store, book.id).dump());
    return whole;
  };
  CHECK(book.update(store));
  step({holder.base(holder.key(0))});
  CHECK_FALSE(step({holder.base(holder.key(30))}));
  CHECK(book.last["unknownAddresses"].integer() == 1);
  CHECK_FALSE(step({holder.base(holder.key(1))}));
  CHECK(book.last["transactions"].items().size() == 1);
  // This brings key 30 within reach.
  CHECK(step({holder.base(holder.key(15))}));
  CHECK(book.unspent() == 40 * kAda);
  CHECK_FALSE(step({holder.base(holder.key(50)), holder.base(holder.key(70))}));
  CHECK_FALSE(book.update(store));
  CHECK(book.last["transactions"].items().empty());

  const std::string cursor = book.last["cursor"].string();
  store.reopen();
  CHECK_FALSE(store.changes(book.id, cursor)["whole"].boolean());
  Store kept(chain, Keeping::Wallet);
  kept.watch(book.id);
  kept.sync(chain);
  CHECK(kept.changes(book.id, cursor)["whole"].boolean());
  Chain other{{quietTown(), scheduler}};
  other.grow(chain.blocks.size() + 9);
  Store twin(other, Keeping::Archive);
  twin.sync(other);
  CHECK(twin.changes(book.id, cursor)["whole"].boolean());
  CHECK(store.changes(book.id, cursor, 21)["whole"].boolean());
  CHECK(store.changes(holder.loneId(), cursor)["whole"].boolean());
  for (const std::string& junk : {std::string("junk"), cursor.substr(2), cursor.substr(0, 40), cursor + "00"})
    CHECK(store.changes(book.id, junk)["whole"].boolean());
}

TEST_CASE("a wallet store has all outputs while history is missing, and a rollback brings back one that was spent") {
  Scheduler scheduler(2);
  Chain chain{{quietTown(), scheduler}};
  const Holder holder;
  const TxId paid = pay(chain, {holder.base(holder.key(0)), holder.base(holder.key(1))});
  Store store(chain, Keeping::Wallet);
  for (int round = 0; round < 4; ++round) {
    chain.grow(10);
    store.sync(chain);
  }
  REQUIRE_THROWS_WITH(store.reader().blockAt({0}), doctest::Contains("dropped"));
  store.watch(holder.id());
  Book book{holder.id()};
  book.update(store);
  CHECK(book.transactions.empty());
  CHECK(!book.last["missingBefore"].isNull());
  CHECK(book.unspent() == 20 * kAda);

  const size_t shared = chain.blocks.size();
  Chain fork = chain;
  fork.forger.limitTo({1, 2});
  fork.grow(3);
  chain.forger.limitTo({0});
  Spend{{{paid, 1}}, {{chain.keys().enterpriseAddress(0), 9 * kAda}}, {holder.key(1)}}.addTo(chain);
  store.sync(chain);
  CHECK_FALSE(book.update(store));
  CHECK(book.unspent() == 10 * kAda);

  store.sync(fork, shared);
  CHECK(book.update(store));
  CHECK(pathsIn(book, paid).at(1) == "1852/0/1");
  CHECK(book.last["rolledBack"].items().size() == 1);

  store.keeper->rescan("a chunk", fork.stream());
  CHECK(book.update(store));
  CHECK(book.last["missingBefore"].isNull());
  book.checkAddsUp();
}

TEST_CASE("without history, funds beyond many emptied keys are found by the stake key, and then followed") {
  Scheduler scheduler(2);
  Chain chain{{quietTown(), scheduler}};
  const Holder holder;
  const TreeKey change = holder.key(600, 1);
  const TxId paid = pay(chain, {holder.base(change), Holder::enterprise(holder.key(700, 1))});
  Store store(chain, Keeping::Wallet);
  store.sync(chain);
  CHECK(store.balance(holder.loneId())["lovelace"].string() == "20000000");

  store.watch(holder.loneId());
  store.reopen();
  Book book{holder.loneId()};
  book.update(store);
  CHECK(book.unspent() == 20 * kAda);
  Spend{{{paid, 0}}, {{chain.keys().enterpriseAddress(0), 9 * kAda}}, {change}}.addTo(chain);
  store.sync(chain);
  CHECK_FALSE(book.update(store));
  CHECK(book.unspent() == 10 * kAda);
  CHECK(book.dump() == freshBook(store, book.id).dump());
}

TEST_CASE("payments to fresh addresses are listed as rolled back, though their keys are unused again") {
  Scheduler scheduler(2);
  Chain chain{{quietTown(), scheduler}};
  const Holder holder;
  chain.grow(2);
  Chain fork = chain;
  fork.forger.limitTo({1, 2});
  fork.grow(3);
  chain.forger.limitTo({0});
  const TxId first = pay(chain, {holder.base(holder.key(19))});
  const TxId second = pay(chain, {holder.base(holder.key(39)), holder.base(holder.key(60))});
  Store store(chain, Keeping::Archive);
  store.sync(chain);
  store.sync(fork, 2);
  const Json changes = store.changes(holder.id());
  CHECK(changes["keys"].items().empty());
  CHECK(changesIn(changes["rolledBack"]) == Changes{toHex(second) + " 10000000", toHex(first) + " 10000000"});
}

TEST_CASE("deltas in turn equal one whole answer, through random forks, in either mode") {
  Scheduler scheduler(2);
  Chain chain{{kSmallTown, scheduler}};
  const Holder holder;
  // So many keys that new blocks are read, in place of a look-up of each key.
  constexpr u32 kWideGap = 300;
  Store archive(chain, Keeping::Archive);
  Store kept(chain, Keeping::Wallet);
  std::vector<Book> books{{holder.id(), kWideGap}};
  for (const std::string& id : chain.ids()) books.push_back({id});
  for (const Book& book : books) kept.watch(book.id, book.gap);
  std::vector<Book> keptBooks = books;

  forge::Random random(Hash32{{5}});
  const auto trade = [&](Chain& on) {
    const TreeKey key = holder.key(kWideGap - 10 + static_cast<u32>(random.below(20)));
    const TreeKey old = holder.icarus.child(0).child(static_cast<u32>(random.below(5)));
    const TxId paid = pay(on, {Holder::enterprise(key), Holder::byron(old), holder.base(key)});
    // It pays a stranger, so only the witness tells that it is the account's.
    Spend spend{{{paid, static_cast<u16>(random.below(2))}}, {{on.keys().enterpriseAddress(0), 9 * kAda}}};
    if (spend.inputs[0].index == 0) spend.signers = {key};
    if (spend.inputs[0].index == 1) spend.byronSigners = {old};
    return spend;
  };
  size_t deltas = 0;
  const auto follow = [&](std::optional<size_t> shared = std::nullopt) {
    for (Store* store : {&archive, &kept}) store->sync(chain, shared);
    for (size_t i = 0; i < books.size(); ++i) {
      CAPTURE(books[i].id);
      const std::vector<Json> before = books[i].transactions;
      const bool whole = books[i].update(archive);
      keptBooks[i].update(kept);
      if (shared) {
        const auto& after = books[i].transactions;
        const bool lostSome = !before.empty() &&
                              (after.size() < before.size() || after[before.size() - 1].dump() != before.back().dump());
        CHECK(whole == lostSome);
        CHECK(books[i].dump() == freshBook(archive, books[i].id, books[i].gap).dump());
      } else if (!whole) {
        ++deltas;
      }
      books[i].checkAddsUp();
      CHECK(books[i].dump() == keptBooks[i].dump());
    }
  };

  pay(chain, {holder.base(holder.key(kWideGap - 1))});
  follow();
  for (int round = 0; round < 4; ++round) {
    const Spend spend = trade(chain);
    chain.grow(random.below(12));
    follow();
    const size_t shared = chain.blocks.size();
    Chain fork = chain;
    chain.forger.limitTo({0});
    spend.addTo(chain);
    follow();
    for (const Book& book : books) CHECK(book.dump() == freshBook(archive, book.id, book.gap).dump());
    if (round % 2 == 0) {
      fork.forger.limitTo({1, 2});
      trade(fork);
      fork.grow(1 + random.below(2));
      chain = std::move(fork);
      follow(shared);
    }
    chain.forger.limitTo({0, 1, 2});
  }
  CHECK(deltas == 8 * books.size());
  CHECK(books[1].last["genesis"]["lovelace"].integer() > 0);
  for (const Book& book : books) {
    Json entries = Json::array();
    for (const Json& tx : book.transactions) entries.push(tx);
    CHECK(changesIn(entries) == replay(chain, identify(book.id, archive.reader(), book.gap)));
  }
}

TEST_CASE("a fork that drops none of an account's transactions changes nothing, also if the store was closed") {
  Scheduler scheduler(2);
  for (const Keeping keeping : {Keeping::Archive, Keeping::Wallet}) {
    Chain chain{{quietTown(), scheduler}};
    const Holder holder;
    Store store(chain, keeping);
    if (keeping == Keeping::Wallet) store.watch(holder.id());
    pay(chain, {holder.base(holder.key(0)), holder.base(holder.key(19))});
    Book book{holder.id()};
    for (const bool reopens : {false, true}) {
      chain.grow(2);
      const size_t shared = chain.blocks.size();
      Chain fork = forkOff(chain, 1);
      store.sync(chain);
      book.update(store);
      store.sync(fork, shared);
      if (reopens) store.reopen();
      CHECK_FALSE(book.update(store));
      for (const char* list : {"transactions", "created", "spent"}) CHECK(book.last[list].items().empty());
      CHECK(book.dump() == freshBook(store, book.id).dump());
      chain = std::move(fork);
    }
  }
}

TEST_CASE("small steps equal one whole answer, whatever blocks and forks come between them") {
  Scheduler scheduler(2);
  Chain chain{{kSmallTown, scheduler}};
  const Holder holder;
  Store archive(chain, Keeping::Archive);
  Store kept(chain, Keeping::Wallet);
  Store late(chain, Keeping::Wallet);
  std::vector<std::pair<Store*, Book>> books;
  const auto begin = [&](Store& store) {
    for (const std::string& id : {holder.id(), chain.ids()[0], chain.ids()[1]}) {
      if (store.keeper) store.watch(id);
      books.emplace_back(&store, Book{id});
    }
  };
  begin(archive);
  begin(kept);

  forge::Random random(Hash32{{7}});
  u32 fresh = 0;
  const auto trade = [&](Chain& on) {
    const TreeKey key = holder.key(fresh++);
    const TxId paid = pay(on, {holder.base(key), holder.base(holder.key(0)), Holder::enterprise(key)});
    Spend{{{paid, 0}}, {{holder.base(holder.key(fresh / 2, 1)), 9 * kAda}}, {key}}.addTo(on);
  };
  size_t rewinds = 0;
  size_t listings = 0;
  const auto step = [&](Store& store, Book& book) {
    const size_t before = book.transactions.size();
    const bool whole = book.update(store, 1 + random.below(3));
    if (!whole && book.last["step"]["kept"].unsignedInteger() < before) ++rewinds;
    if (book.hasMore() && !book.outputs.empty() && !book.last["transactions"].items().empty()) ++listings;
  };
  const auto follow = [&](std::optional<size_t> shared, bool toTheEnd) {
    for (Store* store : {&archive, &kept, &late}) store->sync(chain, shared);
    for (auto& [store, book] : books) {
      CAPTURE(book.id);
      for (u64 left = 1 + random.below(4); left > 0; --left) step(*store, book);
      if (!toTheEnd) continue;
      while (book.hasMore()) step(*store, book);
      CHECK(book.dump() == freshBook(*store, book.id).dump());
    }
  };

  for (int round = 0; round < 8; ++round) {
    trade(chain);
    follow(std::nullopt, round % 3 == 2);
    if (round == 1) begin(late);
    const size_t shared = chain.blocks.size();
    Chain fork = chain;
    chain.forger.limitTo({0});
    pay(chain, {holder.base(holder.key(fresh + 5))});
    follow(std::nullopt, round % 2 == 0);
    fork.forger.limitTo({1, 2});
    trade(fork);
    chain = std::move(fork);
    follow(shared, round % 4 == 3);
    chain.forger.limitTo({0, 1, 2});
  }
  CHECK(rewinds > 0);
  CHECK(listings > 0);
}

TEST_CASE("a message is read from metadata of any era and shape") {
  const auto read = [](const std::string& hex) {
    const Bytes auxiliary = fromHex(hex);
    const auto message = messageOf({.auxiliary = auxiliary});
    return message ? message->dump() : "none";
  };
  const std::string msg = "a11902a2a1636d7367";
  CHECK(read(msg + "8261616162") == R"(["a","b"])");
  CHECK(read("82" + msg + "816161" + "80") == R"(["a"])");
  CHECK(read("d90103a20180"
             "00" +
             msg + "816161") == R"(["a"])");
  CHECK(read(msg + "7f61616162ff") == R"(["ab"])");
  CHECK(read(msg + "8301a04261ff") == "[\"a\xef\xbf\xbd\"]");
  for (const std::string& other : {msg + "01", msg + "80", msg + "82", std::string("a11902a26161"), std::string("80")})
    CHECK(read(other) == "none");
}

}  // namespace perdix::test
