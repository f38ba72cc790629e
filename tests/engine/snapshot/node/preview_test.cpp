// The parts of a real snapshot of preview in epoch 1259, from Mithril's ancillary archive.
#include "chain/address.hpp"
#include "snapshot/node/ancillary_manifest.hpp"
#include "snapshot/node/node_files.hpp"
#include "snapshot/node/sections.hpp"

namespace perdix::test {
namespace {

namespace node = snapshot::node;
using chain::Lovelace;

const Bytes& previewPart(const std::string& name) {
  static const auto files = sharedArchive("ground-truth/preview-state-e1259.tar.zst");
  return files.at("preview-state-e1259/preview_" + name);
}

Json previewRow(const std::string& path) {
  const Json rows = Json::parse(asText(sharedFile("ground-truth/" + path)));
  return *std::ranges::find(rows.items(), u64{1259}, [](const Json& row) { return row["epoch_no"].unsignedInteger(); });
}

struct Preview {
  void read(void (*section)(node::Reading&), const std::string& name) {
    section(reading);
    reading.stream.feed(previewPart(name));
    reading.stream.finish();
  }

  template <Part P>
  auto rowsOf(Part part = P) const {
    std::map<snapshot::KeyOf<P>, snapshot::ValueOf<P>> decoded;
    for (ByteView rest = rows.rowsOf(part); !rest.empty();) {
      const auto [key, value] = snapshot::takeRow(rest);
      decoded.insert(snapshot::decodeRow<P>(key, value, part));
    }
    return decoded;
  }

  const chain::Genesis genesis = chain::parseGenesis(sharedNetwork("preview"));
  Scheduler scheduler{1};
  snapshot::RowsInMemory rows;
  node::Reading reading{genesis, scheduler, rows, node::ItemStream("state")};
};

TEST_CASE("node snapshots: preview's totals agree with each other and with db-sync's") {
  NEEDS_SHARED_DATA();
  Preview preview;
  preview.read(node::readCertificateState, "certstate_e1259.cbor");
  preview.read(node::readGovernanceState, "govstate_e1259.cbor");
  preview.read(node::readStakeSnapshots, "snapshots_e1259.cbor");
  const ledger::State& ledger = preview.reading.ledger;
  const ledger::governance::State& governance = ledger.governance;
  const auto accounts = preview.rowsOf<Part::Accounts>();
  CHECK(accounts.size() == 38630);
  CHECK(ledger.pools.size() == 664);
  CHECK(governance.dreps.size() == 8796);
  CHECK(governance.proposals.size() == 2);
  CHECK(governance.votes.size() == 4);
  CHECK(governance.ratification.expired == std::set{governance.proposals.begin()->first});
  CHECK(governance.committee->members.size() == 8);
  CHECK(governance.hotCredentials.size() == 8);
  CHECK(governance.delegatorErrors.lingering.size() == 0);
  CHECK(governance.delegatorErrors.unlisted.size() == 0);
  CHECK(ledger.params == chain::decodeWhole(previewPart("pparams_e1259.cbor"), chain::Era::Conway, node::readParams));
  CHECK(ledger.protocol() == 10);
  CHECK(ledger.params.minPoolCost == 170'000'000);
  CHECK(ledger.params.drepActivity == 31);

  const Json pots = previewRow("pots/preview.json");
  CHECK(ledger.snapshots.fees == pots["fees"].unsignedInteger());
  Lovelace deposits;
  for (const auto& [credential, account] : accounts) {
    deposits += account.deposit;
    if (account.pool) CHECK(ledger.pools.contains(*account.pool));
  }
  for (const auto& [id, pool] : ledger.pools) deposits += pool.deposit;
  CHECK(deposits == pots["deposits"].unsignedInteger());

  // The count of votes has its own copy of each pool's stake, to which it adds the deposits of proposals.
  auto mark = preview.rowsOf<Part::MarkPools>();
  for (const auto& [id, open] : governance.proposals) {
    if (const auto pool = accounts.at(open.proposal.returnAccount.credential).pool)
      mark.at(*pool).stake += open.proposal.deposit;
  }
  const auto counted = Item{previewPart("govstate_e1259.cbor")}[6][0][3].entries();
  CHECK(std::ranges::count_if(mark, [](const auto& pool) { return pool.second.delegatorCount > 0; }) == counted.size());
  for (const auto& [id, stake] : counted) CHECK(mark.at(id.fixed<Hash28>()).stake == stake.uint());

  for (const auto stage : {snapshot::Stage::Mark, snapshot::Stage::Set, snapshot::Stage::Go}) {
    Lovelace stated;
    Lovelace inPools;
    Lovelace delegated;
    for (const auto& [account, stake] :
         Item{previewPart("snapshots_e1259.cbor")}[static_cast<size_t>(stage)][0].entries())
      stated += Lovelace{stake.uint()};
    for (const auto& [id, pool] : preview.rowsOf<Part::MarkPools>(poolsOf(stage))) inPools += pool.stake;
    for (const auto& [key, row] : preview.rowsOf<Part::MarkDelegators>(delegatorsOf(stage))) delegated += row.stake;
    CHECK(inPools == stated);
    CHECK(delegated == stated);
  }

  // The parts have no treasury, reserves or whole UTxO set, so db-sync's pots only bound the stake and the rewards.
  Lovelace outsidePots = preview.genesis.maxSupply;
  for (const char* pot : {"reserves", "treasury", "fees", "deposits"})
    outsidePots -= Lovelace{pots[pot].unsignedInteger()};
  Lovelace staked;
  Lovelace rewards;
  for (const auto& [id, pool] : mark) staked += pool.stake;
  for (const auto& [credential, account] : accounts) rewards += account.rewards;
  CHECK(rewards > 0);
  CHECK(std::max(staked, rewards) < outsidePots);

  // The count of votes also has its own copies of the proposals and the DReps, as they stood at the epoch's start.
  const Item counting = Item{previewPart("govstate_e1259.cbor")}[6][0];
  CHECK(counting[0].items().size() == governance.proposals.size());
  size_t unchanged = 0;
  for (const auto& [key, drep] : counting[2].entries()) {
    const auto ours = governance.dreps.find(chain::decodeWhole(key.raw, chain::Era::Conway, chain::readCredential));
    if (ours != governance.dreps.end() && ours->second.deposit == drep[2].uint()) ++unchanged;
  }
  CHECK(unchanged == counting[2].entries().size());

  chain::Decoder praos(previewPart("praos_e1259.cbor"), chain::Era::Conway);
  CHECK(node::readPraosState(praos, preview.reading.consensus) == 108794365);
  CHECK(praos.atEnd());
  CHECK(preview.reading.consensus.counters.size() == 456);
  CHECK(toHex(preview.reading.consensus.nonces.active.value()).starts_with("f778d4"));
}

TEST_CASE("node snapshots: the start of preview's tables holds sound outputs") {
  NEEDS_SHARED_DATA();
  const auto readTvar = [](node::Reading& reading) { node::readTablesFile(reading, node::IndexOrder::LittleEndian); };
  CHECK_SAYS(failureOf([&] { Preview().read(readTvar, "tvar_head_64k.bin"); }), "it ends after 65536 bytes");

  // The map has no stated length, so it can be closed after its last whole entry.
  const ByteView head = previewPart("tvar_head_64k.bin");
  cbor::Reader entries(head.subspan(2));
  for (int item = 0; item < 2 * 400; ++item) entries.skip();
  Preview preview;
  readTvar(preview.reading);
  preview.reading.stream.feed(cbor::Writer().raw(head.first(2)).raw(entries.since(&head[2])).end().view());
  preview.reading.stream.finish();
  const auto outputs = preview.rowsOf<Part::Outputs>();
  REQUIRE(outputs.size() == 400);
  CHECK(toText(outputs.begin()->first) == "00000c339a7d28e08060a69e3d9adf16846382f59a4d321f8b9580ffdb597c0b#1");
  for (const auto& [ref, output] : outputs) {
    CHECK(chain::Address::parse(output.address).network == 0);
    CHECK(output.lovelace > 800'000);
  }
}

TEST_CASE("Mithril's manifest verifies under the pinned key, and only as it was signed") {
  NEEDS_SHARED_DATA();
  const auto published = sharedArchive("mithril/devnet-responses.tar.zst");
  for (const auto& [network, folder] : std::map<std::string, std::string>{
           {"mainnet", "release-mainnet"}, {"preprod", "release-preprod"}, {"preview", "pre-release-preview"}}) {
    const std::string_view hex = asText(published.at("verification-keys/" + folder + "/ancillary.vkey"));
    const Json numbers = Json::parse(asText(fromHex(hex.substr(0, hex.find('\n')))));
    Bytes key;
    for (const Json& number : numbers.items()) key.push_back(static_cast<u8>(number.unsignedInteger()));
    CHECK(node::ancillaryKey(network).value() == Hash32::from(key));
  }
  CHECK(!node::ancillaryKey("private"));

  const std::string text(asText(previewPart("manifest_e1259.json")));
  const node::AncillaryManifest manifest(text, *node::ancillaryKey("preview"));
  CHECK(manifest.files().size() == 9);
  const auto hash = Hash32::fromHex("be5269a40904c12bd1c008090805fbe19525289c181438e4f7c33df13e29e79c");
  CHECK(failureOf([&] { manifest.expectFile("ledger/108794365/state", hash); }) == "nothing");
  CHECK_SAYS(failureOf([&] { manifest.expectFile("ledger/108793468/state", hash); }), "is not the file");
  CHECK_SAYS(failureOf([&] { manifest.expectFile("ledger/1/state", hash); }), "does not list");

  const auto refusal = [](const std::string& changed, const char* network = "preview") {
    return failureOf([&] { node::AncillaryManifest(changed, *node::ancillaryKey(network)).files(); });
  };
  CHECK_SAYS(refusal(text, "mainnet"), "not signed with this network's key");
  CHECK_SAYS(refusal(std::string(text).replace(text.find("be52"), 1, "a")), "was changed");
  CHECK_SAYS(refusal(text.substr(0, text.find(",\"signature\"")) + "}"), "is not signed");
  CHECK_SAYS(refusal(text.substr(0, 100)), "is damaged");
  CHECK_SAYS(refusal(std::string(size_t{2} << 20, ' ')), "too large");
}

}  // namespace
}  // namespace perdix::test
