#include "cbor/writer.hpp"
#include "consensus/core_tip.hpp"
#include "consensus/election.hpp"
#include "consensus/header_batch.hpp"
#include "crypto/hash.hpp"
#include "ledger/ledger.hpp"
#include "support/node_folder.hpp"

namespace perdix::consensus {
namespace {

constexpr u64 kByronEpochSlots = 21600;

/// The hint of a header whose proofs hold, and otherwise one of the right size.
Bytes hintFor(const Header& header, const Nonce& epochNonce) {
  Bytes joined;
  for (const auto& hint : crypto::makeVrfHints(vrfClaimsOf(header, epochNonce)))
    append(joined, hint.value_or(crypto::VrfHint{}));
  return joined;
}

/// Runs headers through both halves of Ouroboros, and returns the first rule broken, which hints must not change.
std::string verdictOn(std::span<const Header> headers, State& state, const ledger::State& ledger,
                      const Genesis& genesis) {
  return test::ruleBrokenBy([&] {
    HeaderBatch batch(genesis, crypto::SignatureBatch::Mode::Cofactored);
    HeaderBatch hinted(genesis, crypto::SignatureBatch::Mode::Cofactored);
    for (const Header& header : headers) {
      const Claim claim = applyHeader(state, header, ledger, genesis);
      batch.add(header, claim);
      hinted.add(header, claim, hintFor(header, state.nonces.active));
    }
    const auto failure = batch.verify(), hintedFailure = hinted.verify();
    CHECK_FALSE(hinted.wrongHint());
    REQUIRE(failure.has_value() == hintedFailure.has_value());
    if (!failure || !hintedFailure) return;
    CHECK(failure->header == hintedFailure->header);
    CHECK(std::string(failure->violation.rule()) == hintedFailure->violation.rule());
    throw failure->violation;
  });
}

ledger::State ledgerIn(Era era, const ledger::PoolDistribution& leaders) {
  ledger::State ledger;
  ledger.era = era;
  ledger.params.maxBlockHeaderSize = 1100;
  ledger.params.maxBlockBodySize = ~u64{0};
  ledger.params.version.major = 10;
  ledger.leaders = std::make_shared<ledger::PoolDistribution>(leaders);
  return ledger;
}

std::vector<Header> headersOf(ByteView stream) {
  std::vector<Header> headers;
  for (cbor::Reader reader(stream); !reader.atEnd();) headers.push_back(decodeHeader(reader.skip(), kByronEpochSlots));
  return headers;
}

/// Mainnet's epoch 222, in which d was 0.6, with the stake that db-sync recorded.
struct ShelleyRun {
  Bytes stream = test::sharedFile("mainnet/shelley.blocks.zst");
  std::vector<Header> headers = headersOf(stream);
  Genesis genesis = parseGenesis(test::sharedNetwork("mainnet-epoch0"));
  ledger::State ledger = ledgerWithStakeOf(Epoch{220});

  ledger::State ledgerWithStakeOf(Epoch snapshot) const {
    static const auto files = test::sharedArchive("ground-truth/mainnet-stake-and-rewards.tar.zst");
    ledger::PoolDistribution leaders;
    std::string_view csv = asText(files.at(format("spdd.mainnet.{}.csv", snapshot)));
    for (size_t line = csv.find('\n') + 1; line != 0 && line + 57 < csv.size(); line = csv.find('\n', line) + 1) {
      const Lovelace stake{std::stoull(std::string(csv.substr(line + 57, 20)))};
      leaders.pools[PoolId::fromHex(csv.substr(line, 56))].stake = stake;
      leaders.totalStake += stake;
    }
    // The file has no VRF keys.
    for (const Header& header : headers) {
      const auto pool = leaders.pools.find(header.praos.issuer);
      if (pool != leaders.pools.end()) pool->second.vrfKeyHash = crypto::blake2b256(header.praos.vrfKey);
    }
    ledger::State result = ledgerIn(Era::Shelley, leaders);
    result.epoch = Epoch{222};
    result.calendar = genesis.calendar;
    result.calendar.shelleyStart = Epoch{208};
    result.params.decentralisation = {3, 5};
    result.delegates = genesis.delegates;
    return result;
  }
  std::string verdict(std::span<const Header> some, const ledger::State& against) const {
    State state{
        .nonces = {Epoch{222}, Hash32::fromHex("171625aef5357dfccfeaeedecd5de49f71fb6e05953f2799d3ff84419dbef0ac")}};
    return verdictOn(some, state, against, genesis);
  }
};

}  // namespace

TEST_CASE("the Praos header vectors") {
  NEEDS_SHARED_DATA();
  const std::map<std::string, std::string> rules = {
      {"OpCertKesPeriodTooOld", "KESAfterEndOCERT"},
      {"OpCertKesPeriodTooLarge", "KESBeforeStartOCERT"},
      {"InvalidSignature", "InvalidSignatureOCERT"},
      {"InvalidKesSignature", "InvalidKesSignatureOCERT"},
      {"SequenceNumberTooSmall", "CounterTooSmallOCERT"},
      {"SequenceNumberTooFarAhead", "CounterOverIncrementedOCERT"},
      {"InsufficientLeaderStake", "VRFLeaderValueTooBig"},
      {"UnknownPool", "VRFKeyUnknown"},
      {"PoolError", "VRFKeyUnknown"},
      {"KnownLeaderVrf", "VRFKeyWrongVRFKey"},
      {"VrfProof(TryFromSliceError)", "malformed"},
      {"VrfProof(MalformedProof", "VRFKeyBadProof"},
      {"VrfProof(InvalidProof", "VRFKeyBadProof"},
      {"VrfProof(ProofMismatch", "VRFKeyBadProof"},
  };
  const Json vectors = Json::parse(asText(test::sharedFile("conformance/praos-headers.json.zst")));
  CHECK(vectors.items().size() == 107);
  for (const Json& vector : vectors.items()) {
    CAPTURE(vector["title"].string());
    const Json& context = vector["context"];
    const Json& outcome = vector["expected"];
    const std::string expected = outcome.kind() == Json::Kind::String ? ""
                                 : outcome.find("error")              ? rules.at(outcome["error"].string())
                                                                      : "malformed";

    const Bytes item = cbor::Writer().array(2).uint(7).array(5).raw(fromHex(vector["header"].string())).take();
    if (expected == "malformed") {
      CHECK_THROWS_AS(decodeHeader(item, kByronEpochSlots), FormatError);
      continue;
    }
    const Header header = decodeHeader(item, kByronEpochSlots);
    Genesis genesis;
    const auto [significand, exponent] = Decimal::parse(context["activeSlotCoeff"].digits());
    genesis.activeSlotCoefficient.numerator = static_cast<u64>(significand);
    for (int i = exponent; i < 0; ++i) genesis.activeSlotCoefficient.denominator *= 10;
    genesis.maxKesEvolutions = context["praosMaxKESEvo"].unsignedInteger();
    genesis.slotsPerKesPeriod = context["praosSlotsPerKESPeriod"].unsignedInteger();
    State state{.nonces = {Epoch{0}, Hash32::fromHex(context["nonce"].string())}};
    for (const auto& [pool, counter] : context["ocertCounters"].members())
      state.counters[PoolId::fromHex(pool)] = counter.unsignedInteger();
    // The issuer holds all of the stake, unless the vector's title says that the ledger does not know it.
    ledger::PoolDistribution leaders{.totalStake = Lovelace{1}};
    if (!vector["title"].string().starts_with("ledger "))
      leaders.pools[header.praos.issuer] = {Lovelace{1}, Hash32::fromHex(context["vrfVKeyHash"].string())};
    const std::string verdict = verdictOn({&header, 1}, state, ledgerIn(Era::Conway, leaders), genesis);

    // Four headers break a KES rule as well, which the Haskell node checks first. Each defect must be seen.
    const CertifiedVrf& vrf = header.praos.leaderVrf;
    if (expected == "VRFKeyBadProof") {
      CHECK(verdict == "InvalidKesSignatureOCERT");
      const Hash32 input = vrfInputs(header.era, header.slot, state.nonces.active).leader;
      CHECK(bool(crypto::verifyVrf(header.praos.vrfKey, input, vrf.proof) != vrf.output));
    } else if (expected == "VRFLeaderValueTooBig") {
      CHECK(verdict == "KESAfterEndOCERT");
      const auto [numerator, denominator] = genesis.activeSlotCoefficient;
      CHECK(!LeaderThreshold(numerator, denominator).elects(leaderValue(header.era, vrf.output), 1, 1));
    } else {
      CHECK(verdict == expected);
    }
  }
}

TEST_CASE(
    "mainnet's Shelley run follows the overlay schedule, and meets the threshold with its own epoch's stake only") {
  NEEDS_SHARED_DATA();
  const ShelleyRun run;
  std::vector<Header> byPools = run.headers;
  std::erase_if(byPools, [&](const Header& header) { return ledger::isOverlaySlot(run.ledger, header.slot); });
  CHECK(byPools.size() == 594);
  CHECK(run.verdict(run.headers, run.ledger) == "");
  CHECK(run.verdict(byPools, run.ledgerWithStakeOf(Epoch{221})) == "VRFLeaderValueTooBig");

  const auto overlay =
      std::ranges::find_if(run.headers, [&](const Header& h) { return ledger::isOverlaySlot(run.ledger, h.slot); });
  const auto verdictAfter = [&](const std::function<void(Header&)>& change) {
    Header header = *overlay;
    change(header);
    return run.verdict({&header, 1}, run.ledger);
  };
  CHECK(verdictAfter([&](Header& h) { h.praos.issuer = byPools[0].praos.issuer; }) == "WrongGenesisColdKeyOVERLAY");
  CHECK(verdictAfter([](Header& h) { h.praos.vrfKey[0] ^= 1; }) == "WrongGenesisVRFKeyOVERLAY");
  CHECK(verdictAfter([&](Header& h) {
          h.slot += 1;
          while (!ledger::isOverlaySlot(run.ledger, h.slot)) h.slot += 1;
        }) == "NotActiveSlotOVERLAY");
  CHECK(verdictAfter([](Header& h) { h.praos.nonceVrf->output[0] ^= 1; }) == "VRFKeyBadNonce");
  CHECK(verdictAfter([](Header& h) { h.praos.leaderVrf.output[0] ^= 1; }) == "VRFKeyBadLeaderValue");
  CHECK(verdictAfter([](Header& h) { h.era = Era::Allegra; }) == "HardForkEnvelopeErrWrongEra");
}

TEST_CASE("each envelope rule") {
  const Genesis genesis{.byronHash = Hash32{{9}}, .network = 1, .calendar = {.byronEpochSlots = 30}};
  const Tip parent{Slot{10}, 5, Hash32{{1}}};
  const auto link = [&](const Header& header, const std::optional<Tip>& tip) {
    return test::ruleBrokenBy([&] { checkLink(header, tip, genesis); });
  };
  CHECK(link({.previous = parent.hash, .slot = Slot{11}, .height = 6}, parent) == "");
  CHECK(link({.previous = Hash32{{2}}, .slot = Slot{11}, .height = 6}, parent) == "UnexpectedPrevHash");
  CHECK(link({.previous = parent.hash, .slot = Slot{11}, .height = 5}, parent) == "UnexpectedBlockNo");
  CHECK(link({.previous = parent.hash, .slot = Slot{10}, .height = 6}, parent) == "UnexpectedSlotNo");
  CHECK(link({}, std::nullopt) == "");
  CHECK(link({.era = Era::Byron}, std::nullopt) == "UnexpectedPrevHash");
  CHECK(link({.era = Era::Byron, .previous = genesis.byronHash, .boundary = true}, std::nullopt) == "");
  CHECK(link({.era = Era::Byron, .previous = parent.hash, .slot = Slot{11}, .height = 5, .boundary = true}, parent) ==
        "");
  CHECK(link({.era = Era::Byron, .previous = parent.hash, .slot = Slot{10}, .height = 6},
             Tip{Slot{10}, 5, parent.hash, true}) == "");
  const Header lateBoundary{
      .era = Era::Byron, .previous = parent.hash, .slot = Slot{60}, .height = 5, .boundary = true};
  CHECK(link(lateBoundary, parent) == "OutsideForecastRange");
  CHECK(link(lateBoundary, Tip{Slot{30}, 4, parent.hash, true}) == "OutsideForecastRange");

  const Bytes bytes(100);
  const ProtocolParams params{.maxBlockBodySize = 50, .maxBlockHeaderSize = 99, .version = {10}};
  const auto limits = [&](const Header& header) {
    return test::ruleBrokenBy([&] { checkHeaderLimits(header, params, genesis); });
  };
  CHECK(limits({.raw = ByteView(bytes).first(99), .praos = {.bodySize = 50, .version = {11}}}) == "");
  CHECK(limits({.raw = bytes}) == "HeaderSizeTooLarge");
  CHECK(limits({.praos = {.bodySize = 51}}) == "BlockSizeTooLarge");
  CHECK(limits({.praos = {.version = {12}}}) == "HeaderProtVerTooHigh");

  Block block{.bodyParts = {bytes}};
  block.header.praos = {.bodySize = 99, .bodyHash = crypto::blake2b256(crypto::blake2b256(bytes))};
  CHECK(test::ruleBrokenBy([&] { checkBody(block); }) == "WrongBlockBodySizeBBODY");
}

TEST_CASE("extra entropy counts only under Transitional Praos") {
  const Hash32 a{{1}};
  const Hash32 b{{2}};
  const Hash32 entropy{{3}};
  Nonces transitional{.candidate = a, .lastEpochParent = b};
  Nonces praos = transitional;
  transitional.enterEpoch(Epoch{1}, Era::Mary, entropy);
  praos.enterEpoch(Epoch{1}, Era::Babbage, entropy);
  CHECK(praos.active.value() == crypto::blake2b256({a, b}));
  CHECK(transitional.active.value() == crypto::blake2b256({*praos.active, entropy}));
}

TEST_CASE("the core tip advances on a majority of trusted stake, and never on stake from a later snapshot") {
  const auto electorate = [](std::initializer_list<Lovelace> stakes) {
    auto result = std::make_shared<Electorate>();
    for (const Lovelace stake : stakes) {
      result->pools.pools[PoolId{{static_cast<u8>(result->pools.pools.size())}}].stake = stake;
      result->pools.totalStake += stake;
    }
    return result;
  };
  const auto by = [](u8 pool) { return Header{.praos = {.issuer = PoolId{{pool}}}}; };
  const auto honest = electorate({Lovelace{10}, Lovelace{40}, Lovelace{50}});
  const auto seized = electorate({Lovelace{1000}, Lovelace{40}, Lovelace{50}});

  CoreTip tip(0, honest);
  tip.observe(1, by(2), honest);
  for (u64 block = 2; block < 20; ++block) tip.observe(block, by(0), seized);
  tip.observe(20, by(1), seized);
  CHECK(tip.block() == 0);  // Exactly half.
  tip.observe(21, by(2), seized);
  CHECK(tip.block() == 1);
  CHECK(tip.vouchedBy() == 21);
  tip.observe(22, by(0), seized);
  CHECK(tip.block() == 1);
}

}  // namespace perdix::consensus
