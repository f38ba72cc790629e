// The parameters are near mainnet's, but blocks grow to hold the planned traffic.
#include "forge/network.hpp"

#include <ctime>

#include "base/json.hpp"
#include "chain/address_text.hpp"
#include "chain/genesis/field.hpp"
#include "crypto/hash.hpp"

namespace perdix::forge {
namespace {

constexpr Lovelace kGenesisFunds = 30'000'000'000 * kAda;
constexpr Lovelace kVoucherValue = 1'000'000 * kAda;

/// Short enough for keys to evolve, and certificates to be renewed, within a few epochs.
constexpr u64 kKesPeriodsPerEpoch = 16;

u64 maxBodySize(const Plan& plan) { return 90'112 + 1000 * plan.txsPerBlock; }

Json jsonOf(const Ratio& ratio) {
  return Json::object({{"numerator", ratio.numerator}, {"denominator", ratio.denominator}});
}

Json jsonOf(const std::vector<i64>& costModel) {
  Json costs = Json::array();
  for (const i64 cost : costModel) costs.push(cost);
  return costs;
}

constexpr std::string_view kBase64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
constexpr std::string_view kBase64ForUrls = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

std::string toBase64(ByteView bytes, std::string_view digits) {
  std::string text;
  for (size_t bit = 0; bit < 8 * bytes.size(); bit += 6) {
    const size_t at = bit / 8;
    const unsigned pair = bytes[at] << 8 | (at + 1 < bytes.size() ? bytes[at + 1] : 0);
    text += digits[pair >> (10 - bit % 8) & 63];
  }
  text.resize((text.size() + 3) / 4 * 4, '=');
  return text;
}

std::string isoTime(u64 seconds) {
  const auto time = static_cast<std::time_t>(seconds);
  std::tm parts{};
  gmtime_r(&time, &parts);
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%Y-%m-%dT%H:%M:%SZ", &parts)};
}

Json byronParams(const Plan& plan) {
  Json params = Json::parse(R"({
    "scriptVersion": 0, "maxHeaderSize": "2000000", "maxTxSize": "4096", "maxProposalSize": "700",
    "mpcThd": "20000000000000", "heavyDelThd": "300000000000", "updateVoteThd": "1000000000000",
    "updateProposalThd": "100000000000000", "updateImplicit": "10000", "unlockStakeEpoch": "18446744073709551615",
    "softforkRule": {"initThd": "900000000000000", "minThd": "600000000000000", "thdDecrement": "50000000000000"},
    "txFeePolicy": {"summand": "155381000000000", "multiplier": "43946000000"}})");
  params.add("slotDuration", toText(plan.calendar().byronSlotMillis));
  params.add("maxBlockSize", toText(maxBodySize(plan)));
  return params;
}

Json byronFile(const Plan& plan, const Keys& keys) {
  Json stakeholders = Json::object();
  Json delegations = Json::object();
  for (size_t number = 0; number < kGenesisKeys; ++number) {
    const ByronDelegation delegation = keys.byronDelegation(number);
    const std::string id = toHex(hashOf(delegation.issuer));
    stakeholders.add(id, 1);
    delegations.add(id, Json::object({{"omega", delegation.epoch},
                                      {"issuerPk", toBase64(delegation.issuer, kBase64)},
                                      {"delegatePk", toBase64(delegation.delegate, kBase64)},
                                      {"cert", toHex(delegation.signature)}}));
  }
  Json vouchers = Json::object();
  for (const Key& key : keys.vouchers) {
    vouchers.add(toBase64(key.secret.publicKey(), kBase64ForUrls), toText(kVoucherValue));
  }
  Json balances = Json::object();
  if (plan.fromByron) {
    const std::string share = toText(kGenesisFunds.number() / plan.genesisOutputs);
    for (const Key& key : keys.payments) balances.add(encodeBase58(key.byronAddress()), share);
  }

  Json file = Json::object({
      {"startTime", plan.startTime},
      {"protocolConsts", Json::object({{"k", plan.securityParam}, {"protocolMagic", kNetworkMagic}})},
      {"blockVersionData", byronParams(plan)},
      {"bootStakeholders", stakeholders},
      {"heavyDelegation", delegations},
      {"avvmDistr", vouchers},
  });
  file.add("nonAvvmBalances", std::move(balances));
  return file;
}

Json shelleyParams(const Plan& plan) {
  Json params = Json::parse(R"({
    "minFeeA": 44, "minFeeB": 155381, "maxTxSize": 16384, "maxBlockHeaderSize": 1100, "keyDeposit": 2000000,
    "poolDeposit": 500000000, "eMax": 18, "a0": 0.3, "rho": 0.003, "tau": 0.2, "minUTxOValue": 1000000,
    "extraEntropy": {"tag": "NeutralNonce"}})");
  params.add("maxBlockBodySize", maxBodySize(plan));
  params.add("nOpt", plan.pools);
  params.add("minPoolCost", kPoolCost.number());
  params.add("decentralisationParam", plan.fromByron ? 1 : 0);
  params.add("protocolVersion", Json::object({{"major", plan.fromByron ? 2 : kLatestProtocol}, {"minor", 0}}));
  return params;
}

Json genesisPool(const Issuer& pool, const Key& owner, const PoolTerms& terms) {
  Json owners = Json::array();
  owners.push(toHex(owner.hash));
  const Json credential = Json::object({{"keyHash", toHex(owner.hash)}});
  Json json = Json::object({{"publicKey", toHex(pool.cold.hash)},
                            {"vrf", toHex(pool.vrfKeyHash())},
                            {"pledge", terms.pledge.number()},
                            {"cost", terms.cost.number()},
                            {"margin", jsonOf(terms.margin)},
                            {"rewardAccount", Json::object({{"network", "Testnet"}, {"credential", credential}})},
                            {"owners", owners},
                            {"relays", Json::array()}});
  if (!terms.metadataHash.empty()) {
    json.add("metadata", Json::object({{"url", terms.metadataUrl}, {"hash", terms.metadataHash}}));
  }
  return json;
}

Json genesisStaking(const Plan& plan, const Keys& keys) {
  Json pools = Json::object();
  for (size_t pool = 0; pool < plan.pools; ++pool) {
    const PoolTerms terms = pool < plan.poolTerms.size() ? plan.poolTerms[pool] : PoolTerms{};
    pools.add(toHex(keys.pools[pool].cold.hash), genesisPool(keys.pools[pool], keys.accounts[pool], terms));
  }
  Json stake = Json::object();
  for (size_t account = 0; account < plan.accounts; ++account) {
    stake.add(toHex(keys.accounts[account].hash), toHex(keys.poolOf(account).cold.hash));
  }
  return Json::object({{"pools", pools}, {"stake", stake}});
}

Json shelleyFile(const Plan& plan, const Keys& keys) {
  Json delegates = Json::object();
  for (size_t number = 0; number < kGenesisKeys; ++number) {
    const Issuer& delegate = keys.delegates[number];
    delegates.add(toHex(keys.genesis[number].hash),
                  Json::object({{"delegate", toHex(delegate.cold.hash)}, {"vrf", toHex(delegate.vrfKeyHash())}}));
  }
  const Calendar calendar = plan.calendar();
  Json file = Json::object({
      {"networkId", "Testnet"},
      {"networkMagic", kNetworkMagic},
      {"systemStart", isoTime(plan.startTime)},
      {"securityParam", plan.securityParam},
      {"activeSlotsCoeff", jsonOf(plan.activeSlotCoefficient)},
      {"epochLength", calendar.epochSlots},
      {"slotLength", calendar.slotMillis / 1000},
      {"slotsPerKESPeriod", calendar.epochSlots / kKesPeriodsPerEpoch},
      {"maxKESEvolutions", 62},
      {"updateQuorum", kUpdateQuorum},
      {"maxLovelaceSupply", kMaxSupply.number()},
      {"protocolParams", shelleyParams(plan)},
      {"genDelegs", delegates},
  });

  Json funds = Json::object();
  if (!plan.fromByron) {
    for (size_t payment = 0; payment < plan.genesisOutputs; ++payment) {
      funds.add(toHex(keys.baseAddress(payment)), kGenesisFunds.number() / plan.genesisOutputs);
    }
    file.add("staking", genesisStaking(plan, keys));
  }
  file.add("initialFunds", std::move(funds));
  return file;
}

Json alonzoFile(const Plan& plan) {
  Json file = Json::parse(R"({
    "lovelacePerUTxOWord": 34482, "executionPrices": {"prSteps": 0.0000721, "prMem": 0.0577},
    "maxTxExUnits": {"exUnitsMem": 10000000, "exUnitsSteps": 10000000000},
    "maxBlockExUnits": {"exUnitsMem": 50000000, "exUnitsSteps": 40000000000},
    "maxValueSize": 5000, "collateralPercentage": 150, "maxCollateralInputs": 3})");
  Json models = Json::object();
  if (!plan.costModels[0].empty()) models.add("PlutusV1", jsonOf(plan.costModels[0]));
  if (!plan.costModels[1].empty()) models.add("PlutusV2", jsonOf(plan.costModels[1]));
  file.add("costModels", std::move(models));
  return file;
}

Json conwayFile(const Plan& plan, const Keys& keys) {
  Json file = Json::parse(R"({
    "poolVotingThresholds": {"motionNoConfidence": 0.51, "committeeNormal": 0.51, "committeeNoConfidence": 0.51,
      "hardForkInitiation": 0.51, "ppSecurityGroup": 0.51},
    "dRepVotingThresholds": {"motionNoConfidence": 0.67, "committeeNormal": 0.67, "committeeNoConfidence": 0.6,
      "updateToConstitution": 0.75, "hardForkInitiation": 0.6, "ppNetworkGroup": 0.67, "ppEconomicGroup": 0.67,
      "ppTechnicalGroup": 0.67, "ppGovGroup": 0.75, "treasuryWithdrawal": 0.67},
    "committeeMinSize": 1, "committeeMaxTermLength": 146, "govActionLifetime": 6, "govActionDeposit": 1000000000,
    "dRepDeposit": 500000000, "dRepActivity": 20, "minFeeRefScriptCostPerByte": 15})");
  file.add("plutusV3CostModel", jsonOf(plan.costModels[2]));
  const Json anchor = Json::object({{"url", ""}, {"dataHash", toHex(Hash32{})}});
  file.add("constitution", Json::object({{"anchor", anchor}}));
  const Json members = Json::object({{"keyHash-" + toHex(keys.committeeCold.hash), 1'000'000}});
  file.add("committee", Json::object({{"members", members}, {"threshold", jsonOf(Ratio{2, 3})}}));
  return file;
}

NetworkFiles writeFiles(const Plan& plan, const Keys& keys) {
  // Byron's hash is of its canonical form, so that is the form written.
  NetworkFiles files{.genesis = {{"byron", genesis_files::canonicalJson(byronFile(plan, keys))},
                                 {"shelley", shelleyFile(plan, keys).dump()},
                                 {"alonzo", alonzoFile(plan).dump()},
                                 {"conway", conwayFile(plan, keys).dump()}}};
  // Mainnet's share of the last k blocks for one key, 0.22, rounds down too far where k is small.
  Json config = Json::parse(R"({"Protocol": "Cardano", "RequiresNetworkMagic": "RequiresMagic",
    "PBftSignatureThreshold": 0.5})");
  const auto pin = [&config](std::string_view era, std::string_view name, std::string_view text) {
    config.add(format("{}GenesisFile", era), name);
    config.add(format("{}GenesisHash", era), toHex(crypto::blake2b256(asBytes(text))));
  };
  pin("Byron", "byron-genesis.json", files.file("byron"));
  pin("Shelley", "shelley-genesis.json", files.file("shelley"));
  pin("Alonzo", "alonzo-genesis.json", files.file("alonzo"));
  pin("Conway", "conway-genesis.json", files.file("conway"));
  if (!plan.fromByron) {
    for (const Era era : {Era::Shelley, Era::Allegra, Era::Mary, Era::Alonzo, Era::Babbage, Era::Conway}) {
      config.add(format("Test{}HardForkAtEpoch", era), 0);
    }
  }
  files.config = config.dump();
  return files;
}

Plan checked(Plan plan) {
  plan.check();
  return plan;
}

}  // namespace

Network::Network(Plan chosen)
    : plan(checked(std::move(chosen))), keys(plan), files(writeFiles(plan, keys)), genesis(parseGenesis(files)) {}

}  // namespace perdix::forge
