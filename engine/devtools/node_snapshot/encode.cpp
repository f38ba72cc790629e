#include "devtools/node_snapshot/encode.hpp"

#include "chain/address.hpp"

namespace perdix::snapshot::node {
namespace {

void encodeVersion(cbor::Writer& out, const ProtocolVersion& version) {
  out.array(2).uint(version.major).uint(version.minor);
}

void encodeUnits(cbor::Writer& out, const ExUnits& units) { out.array(2).uint(units.memory).uint(units.steps); }

void encodeRatios(cbor::Writer& out, std::span<const Ratio> ratios) {
  out.array(ratios.size());
  for (const Ratio& ratio : ratios) encode(out, ratio);
}

void encodeCostModels(cbor::Writer& out, const ProtocolParams& params) {
  writeCounted(out, cbor::Type::Map, params.costModels.size(), [&] {
    for (const auto& model : params.costModels) {
      writeCounted(out.uint(model.first), cbor::Type::Array, model.second.size(), [&] {
        for (const i64 cost : model.second) out.integer(cost);
      });
    }
  });
}

/// In the order of their keys, without those that Conway dropped.
std::vector<ParamKey> conwayParamKeys() {
  using enum ParamKey;
  std::vector<ParamKey> keys;
  for (u8 number = 0; number <= static_cast<u8>(RefScriptCostPerByte); ++number) {
    const auto key = static_cast<ParamKey>(number);
    if (key != Decentralisation && key != ExtraEntropy && key != MinUtxoValue) keys.push_back(key);
  }
  return keys;
}

void encodeParam(cbor::Writer& out, ParamKey key, const ProtocolParams& p) {
  using enum ParamKey;
  switch (key) {
    case MinFeeA: return encode(out, p.minFeeA);
    case MinFeeB: return encode(out, p.minFeeB);
    case MaxBlockBodySize: return encode(out, p.maxBlockBodySize);
    case MaxTxSize: return encode(out, p.maxTxSize);
    case MaxBlockHeaderSize: return encode(out, p.maxBlockHeaderSize);
    case KeyDeposit: return encode(out, p.keyDeposit);
    case PoolDeposit: return encode(out, p.poolDeposit);
    case MaxRetirementEpochs: return encode(out, p.maxRetirementEpochs);
    case OptimalPoolCount: return encode(out, p.optimalPoolCount);
    case PledgeInfluence: return encode(out, p.pledgeInfluence);
    case MonetaryExpansion: return encode(out, p.monetaryExpansion);
    case TreasuryCut: return encode(out, p.treasuryCut);
    case Version: return encodeVersion(out, p.version);
    case MinPoolCost: return encode(out, p.minPoolCost);
    case CoinsPerUtxoUnit: return encode(out, p.coinsPerUtxoUnit);
    case CostModels: return encodeCostModels(out, p);
    case Prices: return encodeRatios(out, std::array{p.memoryPrice, p.stepPrice});
    case MaxTxExUnits: return encodeUnits(out, p.maxTxExUnits);
    case MaxBlockExUnits: return encodeUnits(out, p.maxBlockExUnits);
    case MaxValueSize: return encode(out, p.maxValueSize);
    case CollateralPercentage: return encode(out, p.collateralPercentage);
    case MaxCollateralInputs: return encode(out, p.maxCollateralInputs);
    case PoolThresholds: return encodeRatios(out, p.poolThresholds);
    case DRepThresholds: return encodeRatios(out, p.drepThresholds);
    case CommitteeMinSize: return encode(out, p.committeeMinSize);
    case CommitteeMaxTerm: return encode(out, p.committeeMaxTerm);
    case GovActionLifetime: return encode(out, p.govActionLifetime);
    case GovActionDeposit: return encode(out, p.govActionDeposit);
    case DRepDeposit: return encode(out, p.drepDeposit);
    case DRepActivity: return encode(out, p.drepActivity);
    case RefScriptCostPerByte: return encode(out, p.refScriptCostPerByte);
    default: throw std::logic_error("Conway has no such parameter");
  }
}

void encodeParamUpdate(cbor::Writer& out, const ParamUpdate& update) {
  std::vector<ParamKey> keys = conwayParamKeys();
  std::erase_if(keys, [&update](ParamKey key) { return !update.has(key); });
  out.map(keys.size());
  for (const ParamKey key : keys) encodeParam(out.uint(static_cast<u8>(key)), key, update.values);
}

void encodeAction(cbor::Writer& out, const Proposal& proposal) {
  const auto open = [&](size_t fields) -> cbor::Writer& { return out.array(1 + fields).uint(proposal.action.index()); };
  const auto openWithParent = [&](size_t fields) { encodeNullable(open(1 + fields), proposal.parent); };
  if (const auto* change = std::get_if<action::ParameterChange>(&proposal.action)) {
    openWithParent(2);
    encodeParamUpdate(out, change->update);
    encodeNullable(out, proposal.guardrails);
  } else if (const auto* fork = std::get_if<action::HardFork>(&proposal.action)) {
    openWithParent(1);
    encodeVersion(out, fork->version);
  } else if (const auto* withdrawals = std::get_if<action::TreasuryWithdrawals>(&proposal.action)) {
    encodeMap(open(2), withdrawals->amounts);
    encodeNullable(out, proposal.guardrails);
  } else if (const auto* committee = std::get_if<action::UpdateCommittee>(&proposal.action)) {
    openWithParent(3);
    encodeSet(out, committee->removed);
    encodeMap(out, committee->added);
    encode(out, committee->threshold);
  } else if (const auto* replacement = std::get_if<action::NewConstitution>(&proposal.action)) {
    openWithParent(1);
    encode(out, replacement->constitution);
  } else if (std::holds_alternative<action::NoConfidence>(proposal.action)) {
    openWithParent(0);
  } else {
    open(0);
  }
}

}  // namespace

void encode(cbor::Writer& out, const Ratio& ratio) {
  out.tag(30).array(2).uint(ratio.numerator).uint(ratio.denominator);
}

void encode(cbor::Writer& out, const Credential& credential) {
  out.array(2).uint(credential.isScript() ? 1 : 0).bytes(credential.hash);
}

void encode(cbor::Writer& out, const RewardAccount& account) { out.bytes(toBytes(account)); }

void encode(cbor::Writer& out, const DRep& drep) {
  if (const std::optional<Credential> credential = drep.credential()) return encode(out, *credential);
  out.array(1).uint(static_cast<u8>(drep.kind));
}

void encode(cbor::Writer& out, const Anchor& anchor) { out.array(2).text(anchor.url).bytes(anchor.hash); }

void encode(cbor::Writer& out, const ActionId& id) { out.array(2).bytes(id.tx).uint(id.index); }

void encode(cbor::Writer& out, const GenesisDelegate& delegate) {
  out.array(2).bytes(delegate.key).bytes(delegate.vrfKeyHash);
}

void encode(cbor::Writer& out, const Constitution& constitution) {
  encode(out.array(2), constitution.anchor);
  encodeNullable(out, constitution.guardrails);
}

void encode(cbor::Writer& out, const Committee& committee) {
  encodeMap(out.array(2), committee.members);
  encode(out, committee.threshold);
}

void encode(cbor::Writer& out, const Proposal& proposal) {
  encode(out.array(4).uint(proposal.deposit), proposal.returnAccount);
  encodeAction(out, proposal);
  encode(out, proposal.anchor);
}

void encode(cbor::Writer& out, const ProtocolParams& params) {
  const std::vector<ParamKey> keys = conwayParamKeys();
  out.array(keys.size());
  for (const ParamKey key : keys) encodeParam(out, key, params);
}

}  // namespace perdix::snapshot::node
