// Snapshots that the Haskell node wrote, compared with our own ledger at the same block. The other layouts are made
// from them by the changes that the node's source shows.
#include "snapshot/node/node_files.hpp"

namespace perdix::test {
namespace {

using cbor::Writer;

/// The blocks in the slots after `from`, up to `to`.
Bytes blocksBetween(const std::string& chain, std::optional<u64> from, u64 to) {
  Bytes blocks;
  for (const std::string& name : sharedFolder("chains/" + chain + "/immutable")) {
    if (name.ends_with(".chunk")) append(blocks, sharedFile(format("chains/{}/immutable/{}", chain, name)));
  }
  if (chain == "conway-devnet") append(blocks, sharedFile("chains/conway-devnet/after-immutable.blocks"));
  Bytes wanted;
  for (cbor::Reader in(blocks); !in.atEnd();) {
    const ByteView block = in.skip();
    const u64 slot = chain::decodeHeader(block, 1).slot.number();
    if (slot > from && slot <= to) append(wanted, block);
  }
  return wanted;
}

void syncBetween(TestStore& store, const std::string& chain, std::optional<u64> from, u64 to) {
  REQUIRE(!store.sync(std::array{blocksBetween(chain, from, to)}));
  REQUIRE(store.summary().position.tip->slot == to);
}

constexpr u64 kLastSlot = 259174;

const std::map<u64, EditableLedger>& ourDevnet() {
  static const auto ledgers = [] {
    std::map<u64, EditableLedger> bySlot;
    TestStore store(sharedNetwork("conway-devnet"));
    std::optional<u64> from;
    for (const u64 slot : {u64{86392}, u64{172786}, kLastSlot}) {
      syncBetween(store, "conway-devnet", std::exchange(from, slot), slot);
      bySlot.emplace(slot, ledgerOf(store));
    }
    return bySlot;
  }();
  return ledgers;
}

std::string differencesAtLast(const NodeFiles& files) { return differencesFrom(ourDevnet().at(kLastSlot), files); }

TEST_CASE("node snapshots: the devnet's three mean the same as our ledger") {
  NEEDS_SHARED_DATA();
  for (const auto& [slot, ours] : ourDevnet()) CHECK(differencesFrom(ours, folderOf(devnetState(slot))) == "");
  CHECK(!ourDevnet().at(kLastSlot).parts[indexOf(Part::Rewards)].empty());
  CHECK_SAYS(differencesAtLast(folderOf(devnetState(172786))), "pots");
}

TEST_CASE("node snapshots: the sparse chain's folder means the same, in any order and in pieces of any size") {
  NEEDS_SHARED_DATA();
  TestStore store(sharedNetwork("conway-sparse"));
  syncBetween(store, "conway-sparse", std::nullopt, 86354);
  const EditableLedger ours(ledgerOf(store));
  NodeFiles files;
  for (const char* name : {"meta", "state", "tables/tvar"})
    files.emplace_back(snapshot::node::fileNamed(name).value(), sparseFile(name));
  size_t piece = 1;
  do {
    CHECK(differencesFrom(ours, files, store.store->genesis(), piece) == "");
    piece *= 7;
  } while (std::ranges::next_permutation(files).found);
}

TEST_CASE("node snapshots: a store that starts from one goes on to the node's next") {
  NEEDS_SHARED_DATA();
  TestStore store(sharedNetwork("conway-devnet"));
  startFrom(store, [](auto& sink) { readNodeFiles(folderOf(devnetState(172786)), devnetGenesis(), sink); });
  syncBetween(store, "conway-devnet", 172786, kLastSlot);
  CHECK(differencesFrom(ledgerOf(store), folderOf(devnetState(kLastSlot))) == "");
}

/// Rewrites each entry of a map, whose key stays.
Bytes mapValues(Item map, const std::function<void(Writer&, Item key, Item value)>& write) {
  Writer out;
  out.map(map.entries().size());
  for (const auto& [key, value] : map.entries()) write(out.raw(key.raw), key, value);
  return out.take();
}

Bytes credentialOf(Item rewardAccount) {
  return Writer().array(2).uint(0).bytes(rewardAccount.reader().bytes().subspan(1)).take();
}

enum Layout : u8 { Node106, Node107, WithBlsKeys };

/// The devnet's pools have no metadata. From node 10.6, they and their accounts hold the deposits that the genesis file
/// states, although they paid none.
void upgradeCertificateState(Bytes& state, Layout layout) {
  const Bytes pools = mapValues(epochStateIn(state)[1][0][1][0], [&](Writer& out, Item, Item pool) {
    out.array(9 + layout).raw(pool[1].raw);
    if (layout == WithBlsKeys) out.array(0);
    out.raw(pool[2].raw).raw(pool[3].raw).raw(pool[4].raw);
    layout == Node106 ? out.raw(pool[5].raw) : out.raw(credentialOf(pool[5]));
    out.raw(pool[6].raw).raw(pool[7].raw).array(0).uint(500'000'000);
    if (layout != Node106) out.tag(258).array(0);
  });
  replaceItem(state, epochStateIn(state)[1][0][1], Writer().array(4).map(0).raw(pools).map(0).map(0).view());
  const Item accounts = epochStateIn(state)[1][0][2][0];
  replaceItem(state, accounts, mapValues(accounts[0], [](Writer& out, Item, Item account) {
                out.array(4).raw(account[0][0][0].raw).uint(2'000'000).raw(account[2][0].raw).null();
              }));
}

/// Each of the devnet's pools has one delegator, with a fifth of the stake, and no owner.
void upgradeStakeSnapshot(Bytes& state, size_t stage, Layout layout) {
  const Item old = epochStateIn(state)[2][stage];
  const Item stake = old[0].entries().front().second;
  const Bytes delegators =
      mapValues(old[1], [&](Writer& out, Item, Item pool) { out.array(2).raw(stake.raw).raw(pool.raw); });
  const Bytes pools = mapValues(old[2], [&](Writer& out, Item, Item pool) {
    out.array(9 + layout).raw(stake.raw).tag(30).array(2).uint(1).uint(5).tag(258).array(0).uint(0).raw(pool[1].raw);
    if (layout == WithBlsKeys) out.array(0);
    out.raw(pool[2].raw).raw(pool[3].raw).raw(pool[4].raw).uint(1).raw(credentialOf(pool[5]));
  });
  replaceItem(state, old, Writer().array(2).raw(delegators).raw(pools).view());
}

Bytes upgraded(Layout layout) {
  Bytes state = devnetState(kLastSlot);
  upgradeCertificateState(state, layout);
  if (layout == Node106) return state;
  for (size_t stage = 0; stage < 3; ++stage) upgradeStakeSnapshot(state, stage, layout);
  const Item praos = Item{state}[1][1][1][6][1][1];
  Writer nonces;
  nonces.array(8);
  for (const size_t field : {0, 1, 2, 3, 4, 2, 5, 6}) nonces.raw(praos[field].raw);
  replaceItem(state, praos, nonces.view());
  if (layout == Node107) {
    const Item ledger = ledgerIn(state);
    replaceItem(state, ledger, Writer().array(4).raw(ledger.raw.subspan(1)).array(0).view());
  }
  return state;
}

TEST_CASE("node snapshots: the layouts of later nodes mean the same") {
  NEEDS_SHARED_DATA();
  CHECK(differencesAtLast(folderOf(upgraded(Node106))) == "");
  for (const Layout layout : {Node107, WithBlsKeys})
    CHECK(differencesAtLast(folderOf(upgraded(layout), sparseFile("tables/tvar"), File::Tables)) == "");

  Bytes state = upgraded(Node107);
  replaceItem(state, epochStateIn(state)[2][0][1].entries().front().second[0], Writer().uint(5).view());
  CHECK_SAYS(refusalOf(folderOf(state)), "is not that of its delegators");
}

TEST_CASE("node snapshots: the name of the tables decides how an output's index is read") {
  NEEDS_SHARED_DATA();
  Bytes tables = sparseFile("tables/tvar");
  const ByteView firstKey = Item{tables}[0].entries().front().first.raw;
  tables[static_cast<size_t>(&firstKey.back() - tables.data())] = 1;
  CHECK_SAYS(differencesAtLast(folderOf(devnetState(kLastSlot), tables, File::Tvar)), "#256:");
  CHECK_SAYS(differencesAtLast(folderOf(devnetState(kLastSlot), tables, File::Tables)), "#1:");
}

TEST_CASE("node snapshots: only the unpaid deposits of the genesis file are taken away") {
  NEEDS_SHARED_DATA();
  const auto firstAccount = [](const Bytes& state) { return epochStateIn(state)[1][0][2][0].entries().front().second; };
  Bytes state = upgraded(Node106);
  replaceItem(state, firstAccount(state)[1], Writer().uint(7).view());
  CHECK_SAYS(differencesAtLast(folderOf(state)), "accounts");

  // Under an earlier node, a genesis account holds a deposit only if it has registered again and paid it.
  state = devnetState(kLastSlot);
  replaceItem(state, epochStateIn(state)[1][0][2][0][0].entries().front().second[0][0][1],
              Writer().uint(2'000'000).view());
  CHECK_SAYS(differencesAtLast(folderOf(state)), "accounts");
}

TEST_CASE("node snapshots: a transaction's outputs may come in the order of their little-endian bytes") {
  NEEDS_SHARED_DATA();
  const Bytes real = sparseFile("tables/tvar");
  const auto indicesRead = [&real](const std::vector<u16>& indices) {
    Writer tables;
    tables.array(1).begin(cbor::Type::Map);
    for (const u16 index : indices) {
      Bytes key(32);
      key.insert(key.end(), {static_cast<u8>(index), static_cast<u8>(index >> 8)});
      tables.bytes(key).raw(Item{real}[0].entries().front().second.raw);
    }
    snapshot::RowsInMemory rows;
    readNodeFiles(folderOf(devnetState(kLastSlot), tables.end().take()), devnetGenesis(), rows);
    std::vector<u64> found;
    for (ByteView rest = rows.rowsOf(Part::Outputs); !rest.empty();)
      found.push_back(readBigEndian(snapshot::takeRow(rest).key.last(2)));
    return found;
  };
  CHECK(indicesRead({0, 256, 1, 257, 2}) == std::vector<u64>{0, 1, 2, 256, 257});
  CHECK_SAYS(failureOf([&] { indicesRead({1, 256, 1}); }), "repeated or misplaced");
}

TEST_CASE("node snapshots: one file holds its outputs, in MemPack or in CBOR") {
  NEEDS_SHARED_DATA();
  Bytes state = devnetState(kLastSlot);
  const Bytes tables = sparseFile("tables/tvar");
  replaceItem(state, epochStateIn(state)[1][1][0], Item{tables}[0].raw);
  CHECK(differencesAtLast({{File::Whole, state}}) == "");

  Writer outputs;
  outputs.map(devnetGenesis().initialFunds.size());
  std::map<chain::OutRef, Bytes> funds;
  for (const auto& [ref, output] : devnetGenesis().initialFunds) funds[ref] = output;
  for (const auto& [ref, output] : funds) outputs.array(2).bytes(ref.tx).uint(ref.index).raw(output);
  replaceItem(state, epochStateIn(state)[1][1][0], outputs.view());
  const Item stake = epochStateIn(state)[1][1][4];
  replaceItem(state, stake, Writer().array(2).raw(stake.raw).map(0).view());
  FixedBytes<4> checksum;
  writeBigEndian(checksum, crc32(state));
  CHECK(differencesAtLast({{File::Whole, state}, {File::Checksum, copyOf(asBytes(toHex(checksum) + "\n"))}}) == "");
  CHECK_SAYS(refusalOf({{File::Whole, state}, {File::Checksum, copyOf(asBytes("0000002a"))}}), "checksum should be 42");
}

/// The node's finished rewards, as they stood when it had dealt with `done` of the members.
Bytes withUnfinishedRewards(size_t done, size_t inputs, u64 extraForFirstMember = 0) {
  Bytes state = devnetState(kLastSlot);
  const Item update = rewardsIn(state)[0][1];
  Writer leaders;
  Writer members;
  leaders.begin(cbor::Type::Map);
  members.begin(cbor::Type::Map);
  for (const auto& [account, rewards] : update[2].entries()) {
    const Item reward = rewards[0];
    if (reward[0].uint() == 1) {
      leaders.raw(account.raw).raw(rewards.raw);
    } else if (done > 0) {
      --done;
      members.raw(account.raw).array(3).uint(0).raw(reward[1].raw);
      members.uint(reward[2].uint() + std::exchange(extraForFirstMember, 0));
    }
  }
  // The rate of monetary expansion is 3 in 1000, and the pools made all the blocks expected of them.
  const u64 fromReserves = epochStateIn(state)[0][1].uint() / 1000 * 3;
  Writer out;
  out.array(1).array(3).uint(0);
  out.array(8).uint(0).array(2).uint(10).uint(0).array(2).map(0).uint(0).uint(fromReserves).raw(update[4][1].raw);
  out.raw(update[0].raw).raw(update[4][0].raw).raw(leaders.end().view());
  out.array(4).uint(1).array(inputs);
  if (inputs == 5) out.raw(epochStateIn(state)[2][2][1].raw);
  out.tag(258).array(0).uint(1).array(2).uint(10).uint(0).map(0);
  out.raw(epochStateIn(state)[2][2][0].raw).array(2).raw(members.end().view()).map(0);
  replaceItem(state, rewardsIn(state), out.view());
  return state;
}

TEST_CASE("node snapshots: rewards that the node has only begun are completed") {
  NEEDS_SHARED_DATA();
  CHECK(differencesAtLast(folderOf(withUnfinishedRewards(0, 5))) == "");
  CHECK(differencesAtLast(folderOf(withUnfinishedRewards(3, 4))) == "");
  CHECK_SAYS(refusalOf(folderOf(withUnfinishedRewards(3, 4, 1))), "do not follow from its stake");

  Bytes state = devnetState(kLastSlot);
  replaceItem(state, rewardsIn(state)[0][1][1], Writer().uint(1).view());
  CHECK_SAYS(refusalOf(folderOf(state)), "rewards in progress do not add up");
  replaceItem(state, rewardsIn(state), Writer().array(0).view());
  CHECK_SAYS(differencesAtLast(folderOf(state)), "reward pot : absent");
}

TEST_CASE("node snapshots: where DReps' lists and the accounts disagree, both are kept") {
  NEEDS_SHARED_DATA();
  Bytes state = upgraded(Node106);
  const auto accounts = [&state] { return epochStateIn(state)[1][0][2][0].entries(); };
  const Bytes drep = Writer().array(2).uint(0).bytes(Hash28{}).take();
  // Accounts 0 and 1 choose the DRep, which lists accounts 1 and 2.
  for (const size_t account : {0, 1}) replaceItem(state, accounts()[account].second[3], drep);
  Writer dreps;
  dreps.map(1).raw(drep).array(4).uint(9).array(0).uint(0);
  dreps.tag(258).array(2).raw(accounts()[1].first.raw).raw(accounts()[2].first.raw);
  replaceItem(state, epochStateIn(state)[1][0][0][0], dreps.view());

  snapshot::RowsInMemory rows;
  readNodeFiles(folderOf(state), devnetGenesis(), rows);
  const auto onlyAccountIn = [&rows](Part part) {
    ByteView rest = rows.rowsOf(part);
    const ByteView key = snapshot::takeRow(rest).key;
    CHECK(rest.empty());
    return Hash28::from(key.last(sizeof(Hash28)));
  };
  CHECK(onlyAccountIn(Part::UnlistedDelegators) == accounts()[0].first[1].fixed<Hash28>());
  CHECK(onlyAccountIn(Part::LingeringDelegators) == accounts()[2].first[1].fixed<Hash28>());
}

}  // namespace
}  // namespace perdix::test
