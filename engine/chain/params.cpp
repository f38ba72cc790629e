#include "chain/params.hpp"

#include "chain/decoder.hpp"
#include "chain/param_text.hpp"

namespace perdix::chain {
namespace {

using Params = ProtocolParams;
using CostModels = decltype(Params::costModels);

template <class T>
u64 readUpTo(Decoder& in) {
  return in.uintAs<T>();
}

/// For the parameters that had no bound when Conway was first released.
template <class T>
u64 readNarrowed(Decoder& in) {
  if (!in.has(feature::kRetiredEncodings)) return in.uintAs<T>();
  const u64 value = in.uint();
  if (value != static_cast<T>(value)) in.retiredEncoding = "a parameter that is out of range";
  return value;
}

template <size_t N>
std::array<Ratio, N> readThresholds(Decoder& in) {
  std::array<Ratio, N> thresholds;
  const cbor::Items record = in.record(N);
  for (Ratio& threshold : thresholds) threshold = readUnitRatio(in);
  in.endRecord(record);
  return thresholds;
}

/// Before Conway, only the first two languages are known, each with a fixed number of parameters.
CostModels readCostModels(Decoder& in) {
  constexpr size_t kLegacySizes[] = {166, 175};
  CostModels models;
  in.each(in.map(), [&] {
    const u8 language = in.uintAs<u8>();
    std::vector<i64> model = in.list([](Decoder& item) { return item.int64(); });
    if (!in.has(feature::kOpenCostModels) &&
        (language >= std::size(kLegacySizes) || model.size() != kLegacySizes[language])) {
      malformed("{} has no cost model of {} parameters for Plutus V{}", in.era(), model.size(), language + 1);
    }
    in.requireDistinct(models.insert_or_assign(language, std::move(model)).second, "cost models");
  });
  return models;
}

/// Calls `visit` with the member that a key sets, and with its reader. The prices are two members.
void visitParam(ParamKey key, auto visit) {
  switch (key) {
    case ParamKey::MinFeeA: return visit(&Params::minFeeA, readLovelace);
    case ParamKey::MinFeeB: return visit(&Params::minFeeB, readLovelace);
    case ParamKey::MaxBlockBodySize: return visit(&Params::maxBlockBodySize, readUpTo<u32>);
    case ParamKey::MaxTxSize: return visit(&Params::maxTxSize, readUpTo<u32>);
    case ParamKey::MaxBlockHeaderSize: return visit(&Params::maxBlockHeaderSize, readUpTo<u16>);
    case ParamKey::KeyDeposit: return visit(&Params::keyDeposit, readLovelace);
    case ParamKey::PoolDeposit: return visit(&Params::poolDeposit, readLovelace);
    case ParamKey::MaxRetirementEpochs: return visit(&Params::maxRetirementEpochs, readUpTo<u32>);
    case ParamKey::OptimalPoolCount: return visit(&Params::optimalPoolCount, readNarrowed<u16>);
    case ParamKey::PledgeInfluence: return visit(&Params::pledgeInfluence, readRatio);
    case ParamKey::MonetaryExpansion: return visit(&Params::monetaryExpansion, readUnitRatio);
    case ParamKey::TreasuryCut: return visit(&Params::treasuryCut, readUnitRatio);
    case ParamKey::Decentralisation: return visit(&Params::decentralisation, readUnitRatio);
    case ParamKey::ExtraEntropy: return visit(&Params::extraEntropy, readNonce);
    case ParamKey::Version: return visit(&Params::version, readNextVersion);
    case ParamKey::MinUtxoValue: return visit(&Params::minUtxoValue, readLovelace);
    case ParamKey::MinPoolCost: return visit(&Params::minPoolCost, readLovelace);
    case ParamKey::CoinsPerUtxoUnit: return visit(&Params::coinsPerUtxoUnit, readLovelace);
    case ParamKey::CostModels: return visit(&Params::costModels, readCostModels);
    case ParamKey::Prices: visit(&Params::memoryPrice, readRatio); return visit(&Params::stepPrice, readRatio);
    case ParamKey::MaxTxExUnits: return visit(&Params::maxTxExUnits, readExUnits);
    case ParamKey::MaxBlockExUnits: return visit(&Params::maxBlockExUnits, readExUnits);
    case ParamKey::MaxValueSize: return visit(&Params::maxValueSize, readNarrowed<u32>);
    case ParamKey::CollateralPercentage: return visit(&Params::collateralPercentage, readNarrowed<u16>);
    case ParamKey::MaxCollateralInputs: return visit(&Params::maxCollateralInputs, readNarrowed<u16>);
    case ParamKey::PoolThresholds: return visit(&Params::poolThresholds, readThresholds<5>);
    case ParamKey::DRepThresholds: return visit(&Params::drepThresholds, readThresholds<10>);
    case ParamKey::CommitteeMinSize: return visit(&Params::committeeMinSize, readNarrowed<u16>);
    case ParamKey::CommitteeMaxTerm: return visit(&Params::committeeMaxTerm, readUpTo<u32>);
    case ParamKey::GovActionLifetime: return visit(&Params::govActionLifetime, readUpTo<u32>);
    case ParamKey::GovActionDeposit: return visit(&Params::govActionDeposit, readLovelace);
    case ParamKey::DRepDeposit: return visit(&Params::drepDeposit, readLovelace);
    case ParamKey::DRepActivity: return visit(&Params::drepActivity, readUpTo<u32>);
    case ParamKey::RefScriptCostPerByte: return visit(&Params::refScriptCostPerByte, readRatio);
  }
}

u64 knownKeys(Era era) {
  using enum ParamKey;
  const auto range = [](ParamKey first, ParamKey last) { return 2 * bitOf(last) - bitOf(first); };
  u64 known = range(MinFeeA, TreasuryCut) | bitOf(MinPoolCost);
  if (has(era, feature::kTransitionalPraos)) known |= range(Decentralisation, ExtraEntropy);
  if (has(era, feature::kGenesisKeyUpdates)) known |= bitOf(Version);
  if (has(era, feature::kMinUtxoValue)) known |= bitOf(MinUtxoValue);
  if (has(era, feature::kPlutus)) known |= range(CoinsPerUtxoUnit, MaxCollateralInputs);
  if (has(era, feature::kGovernance)) known |= range(PoolThresholds, DRepActivity);
  if (has(era, feature::kReferenceScriptCosts)) known |= bitOf(RefScriptCostPerByte);
  return known;
}

void replace(auto& value, const auto& newValue) { value = newValue; }
void replace(CostModels& models, const CostModels& newModels) {
  for (const auto& [language, model] : newModels) models[language] = model;
}

/// Appends a value to a list with commas.
struct ValueList {
  std::string text;

  void operator()(const std::string& part) { text += (text.empty() ? "" : ", ") + part; }
  void operator()(u64 number) { (*this)(std::to_string(number)); }
  void operator()(Lovelace amount) { (*this)(amount.number()); }
  void operator()(Ratio ratio) { (*this)(format("{}/{}", ratio.numerator, ratio.denominator)); }
  void operator()(const ExUnits& units) { (*this)(format("{} memory, {} steps", units.memory, units.steps)); }
  void operator()(const ProtocolVersion& version) { (*this)(format("{}.{}", version.major, version.minor)); }
  void operator()(const Nonce& nonce) { (*this)(nonce ? toHex(*nonce) : std::string("neutral")); }
  template <size_t N>
  void operator()(const std::array<Ratio, N>& ratios) {
    for (const Ratio ratio : ratios) (*this)(ratio);
  }
  void operator()(const CostModels& models) {
    for (const auto& [language, model] : models) (*this)(format("Plutus V{} ({} costs)", language + 1U, model.size()));
  }
};

}  // namespace

std::string paramText(ParamKey key, const ProtocolParams& params) {
  ValueList list;
  visitParam(key, [&](auto member, auto) { list(params.*member); });
  return list.text;
}

Nonce readNonce(Decoder& in) {
  constexpr u8 kSizes[] = {1, 2};
  const auto [kind, record] = in.choice("nonce", kSizes);
  const Nonce nonce = kind == 0 ? Nonce() : readHash32(in);
  in.endRecord(record);
  return nonce;
}

void ParamUpdate::applyTo(ProtocolParams& params) const {
  for (u8 number = 0; number <= static_cast<u8>(ParamKey::RefScriptCostPerByte); ++number) {
    const auto key = static_cast<ParamKey>(number);
    if (has(key)) visitParam(key, [&](auto member, auto) { replace(params.*member, values.*member); });
  }
}

ParamUpdate readParamUpdate(Decoder& in) {
  ParamUpdate update;
  update.keys = in.fields("a parameter update", knownKeys(in.era()), 0, [&](u64 number) {
    const auto key = static_cast<ParamKey>(number);
    const cbor::Items record = key == ParamKey::Prices ? in.record(2) : cbor::Items{true, 0};
    visitParam(key, [&](auto member, auto read) { update.values.*member = read(in); });
    in.endRecord(record);
  });
  return update;
}

ParamUpdate decodeParamUpdate(ByteView cbor, Era era) { return decodeWhole(cbor, era, readParamUpdate); }

UpdateProposal readUpdateProposal(Decoder& in) {
  const cbor::Items record = in.record(2);
  UpdateProposal proposal{in.mapOf("proposers", readHash28, readParamUpdate), in.epoch()};
  in.endRecord(record);
  return proposal;
}

}  // namespace perdix::chain
