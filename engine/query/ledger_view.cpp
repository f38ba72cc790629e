#include "query/ledger_view.hpp"

#include <atomic>

#include "chain/byron/genesis.hpp"
#include "chainstate/working_state.hpp"
#include "ledger/byron/byron.hpp"
#include "ledger/persistence.hpp"
#include "query/names.hpp"
#include "query/transaction_parts.hpp"
#include "rules/phase1/fees.hpp"
#include "rules/phase1/outputs.hpp"

namespace perdix::query {
namespace {

using ledger::RecordKind;

Json describeLink(const std::string& url, ByteView hash) { return Json::object({{"url", url}, {"hash", toHex(hash)}}); }

/// Of equals, the first stays first.
Json byFallingStake(std::vector<std::pair<Lovelace, Json>> rows) {
  std::ranges::stable_sort(rows, std::greater(), [](const auto& row) { return row.first; });
  Json sorted = Json::array();
  for (auto& [stake, row] : rows) sorted.push(std::move(row));
  return sorted;
}

Json describeStart(Json json, Epoch epoch, const BlockReader& reader) {
  const Slot first = reader.calendar().firstSlot(epoch);
  json.add("firstSlot", first);
  json.add("startTime", reader.timeOf(first));
  return json;
}

/// Byron's rules, as nearly as Shelley's parameters can say them. Its fees are rounded up.
ProtocolParams paramsOfByron(const ledger::State& state) {
  constexpr u64 kBillion = 1'000'000'000;
  const ledger::byron::TxParams byron = ledger::byron::txParams(state);
  return {.minFeeA = Lovelace{(byron.feeMultiplier + kBillion - 1) / kBillion},
          .minFeeB = Lovelace{(byron.feeSummand + kBillion - 1) / kBillion},
          .maxTxSize = byron.maxTxSize,
          .decentralisation = {1, 1},
          .version = state.params.version};
}

/// Those that a wallet needs in order to build a transaction.
Json describeFeatures(const ProtocolParams& params, Era era) {
  return Json::object({{"coinsPerUtxoByte", has(era, feature::kCoinsPerUtxoByte)},
                       {"taggedSets", has(era, feature::kTaggedSets)},
                       {"referenceScriptCosts", has(era, feature::kReferenceScriptCosts)},
                       {"governance", has(era, feature::kGovernance)},
                       {"withdrawalsNeedDRep", params.has(feature::kFullGovernance)}});
}

void addParams(Json& json, const ProtocolParams& params, Era era) {
  json.add("protocol", Json::object({{"major", params.version.major}, {"minor", params.version.minor}}));
  json.add("features", describeFeatures(params, era));
  json.add("decentralisation", describeRatio(params.decentralisation));
  json.add("optimalPoolCount", params.optimalPoolCount);
  json.add("minFeeA", toText(params.minFeeA));
  json.add("minFeeB", toText(params.minFeeB));
  json.add("refScriptCostPerByte", describeRatio(params.refScriptCostPerByte));
  json.add("refScriptTierBytes", rules::kTierBytes);
  json.add("refScriptTierGrowth", describeRatio(rules::kTierGrowth));
  json.add("maxTxSize", params.maxTxSize);
  json.add("maxValueSize", params.maxValueSize);
  json.add("keyDeposit", toText(params.keyDeposit));
  json.add("poolDeposit", toText(params.poolDeposit));
  json.add("drepDeposit", toText(params.drepDeposit));
  json.add("govActionDeposit", toText(params.govActionDeposit));
  json.add("coinsPerUtxoByte", toText(has(era, feature::kCoinsPerUtxoByte) ? params.coinsPerUtxoUnit : Lovelace{}));
  json.add("utxoEntryBytes", rules::kEntryBytes);
  json.add("collateralPercentage", params.collateralPercentage);
  json.add("maxCollateralInputs", params.maxCollateralInputs);
  json.add("prices",
           Json::object({{"memory", describeRatio(params.memoryPrice)}, {"steps", describeRatio(params.stepPrice)}}));
  json.add("maxTxExecutionUnits", describeUnits(params.maxTxExUnits));
  Json models = Json::object();
  for (const auto& [language, costs] : params.costModels) {
    Json model = Json::array();
    for (const i64 cost : costs) model.push(std::to_string(cost));
    models.add(format("PlutusV{}", language + 1U), std::move(model));
  }
  json.add("costModels", std::move(models));
}

}  // namespace

Json describeQuotient(u128 dividend, Lovelace whole) {
  const u64 divisor = whole.number();
  constexpr u64 kScale = 1'000'000'000'000;
  if (divisor == 0) return 0;
  const auto fraction = static_cast<u64>(dividend % divisor * kScale / divisor);
  return Json::parse(format("{}.{}", dividend / divisor, toText(kScale + fraction).substr(1)));
}

Json describeRatio(Ratio ratio) {
  return Json::object({{"numerator", toText(ratio.numerator)}, {"denominator", toText(ratio.denominator)}});
}

std::map<Era, Epoch> EraStarts::of(const BlockReader& reader) {
  const chainstate::Position& tip = reader.summary().position;
  const std::optional<Bytes> tally = reader.tables().find(index::kTallies, index::epochKey(tip.epoch));
  const std::optional<consensus::Tip>& snapshot = reader.summary().startsAfter;
  Epoch first = snapshot ? tip.calendar.epochOf(snapshot->slot) : Epoch{0};
  const std::tuple key{tip.era, tip.epoch, tally ? codec::decode<index::EpochTally>(*tally).nonce : Nonce(), first};
  const std::scoped_lock lock(mutex_);
  if (foundFor_ == key) return starts_;

  std::map<Era, Epoch> starts{{Era::Byron, Epoch{0}}};
  if (tip.calendar.shelleyStart) starts[successor(Era::Byron)] = *tip.calendar.shelleyStart;
  for (Era era = first == 0 ? Era::Byron : reader.opening(snapshot->slot).era; era != tip.era;) {
    era = successor(era);
    for (Epoch last = tip.epoch; first < last;) {
      const Epoch middle = first + (last - first) / 2;
      reader.opening(tip.calendar.firstSlot(middle)).era < era ? first = middle + 1 : last = middle;
    }
    starts[era] = first;
  }
  foundFor_ = key;
  return starts_ = std::move(starts);
}

Json describeParameters(const BlockReader& reader, Scheduler& scheduler, EraStarts& eraStarts) {
  const ledger::State state = ledger::restoreSmallParts(chainstate::StoredRecords(reader.tables(), scheduler));
  const Genesis& genesis = reader.genesis();
  const Calendar& calendar = reader.calendar();
  const bool byron = isByron(state.era);
  const std::optional<consensus::Tip>& tip = reader.summary().position.tip;

  Json eras = Json::array();
  for (const auto& [era, start] : eraStarts.of(reader))
    eras.push(describeStart(Json::object({{"era", toText(era)}, {"epoch", start}}), start, reader));
  const Json epoch = Json::object({{"number", state.epoch},
                                   {"slots", byron ? calendar.byronEpochSlots : calendar.epochSlots},
                                   {"slotMs", byron ? calendar.byronSlotMillis : calendar.slotMillis}});
  Json json = Json::object(
      {{"networkId", genesis.network},
       {"magic", genesis.networkMagic},
       {"genesisHash", toHex(genesis.byronHash)},
       {"startTime", calendar.systemStart},
       {"era", toText(state.era)},
       {"tip", tip ? Json::object({{"slot", tip->slot}, {"hash", toHex(tip->hash)}, {"height", tip->height}}) : Json()},
       {"epoch", describeStart(epoch, state.epoch, reader)},
       {"eras", std::move(eras)},
       {"securityParam", byron ? genesis.byron->securityParam : genesis.securityParam},
       {"activeSlotCoefficient", describeRatio(byron ? Ratio{1, 1} : genesis.activeSlotCoefficient)}});
  addParams(json, byron ? paramsOfByron(state) : state.params, state.era);
  return json;
}

Json describePools(const BlockReader& reader, Scheduler& scheduler) {
  const chainstate::StoredRecords records(reader.tables(), scheduler);
  ledger::State state = ledger::restoreSmallParts(records);
  ledger::restoreEntries(RecordKind::Pool, state.pools, records);
  ledger::restoreEntries(RecordKind::BlocksMade, state.blocksMade, records);
  ledger::restoreEntries(RecordKind::PreviousBlocksMade, state.previousBlocksMade, records);
  const auto mark = codec::decode<ledger::StakeSnapshot>(records.record(ledger::recordKey(RecordKind::Mark)));
  const Lovelace delegated = mark.totalStake();
  const Lovelace circulating = reader.genesis().maxSupply - state.pots.reserves;

  std::vector<std::pair<Lovelace, Json>> rows;
  for (const auto& [id, pool] : state.pools) {
    const auto found = std::ranges::lower_bound(mark.pools, id, {}, [](const auto& entry) { return entry.params.id; });
    const auto marked = found != mark.pools.end() && found->params.id == id ? *found : ledger::StakeSnapshot::Pool();
    const auto count = [&id](const ledger::BlocksMade& made) { return made.contains(id) ? made.at(id) : 0; };
    const PoolParams& params = pool.futureParams ? *pool.futureParams : pool.params;
    Json row = Json::object(
        {{"id", poolName(id)},
         {"pledge", toText(params.pledge)},
         {"cost", toText(params.cost)},
         {"margin", describeRatio(params.margin)},
         {"stake", toText(marked.stake)},
         {"ownerStake", toText(marked.ownerStake)},
         {"delegators", marked.delegatorCount},
         {"share", describeQuotient(u128{marked.stake}, delegated)},
         {"saturation", describeQuotient(u128{marked.stake} * state.params.optimalPoolCount, circulating)},
         {"blocks",
          Json::object({{"thisEpoch", count(state.blocksMade)}, {"lastEpoch", count(state.previousBlocksMade)}})},
         {"retiring", pool.retiring ? Json(*pool.retiring) : Json()},
         {"metadata", params.metadataHash.empty() ? Json() : describeLink(params.metadataUrl, params.metadataHash)}});
    rows.emplace_back(marked.stake, std::move(row));
  }
  return byFallingStake(std::move(rows));
}

Json describeDRep(const Credential& credential, const ledger::State& state) {
  const ledger::governance::DRepState& drep = state.governance.dreps.at(credential);
  const Epoch expiry = drep.expiry + state.governance.dormantEpochs;
  return Json::object({{"id", governanceName(GovernanceRole::DRep, credential)},
                       {"hash", toHex(credential.hash)},
                       {"script", credential.isScript()},
                       {"deposit", toText(drep.deposit)},
                       {"expiry", expiry},
                       {"active", state.epoch <= expiry},
                       {"anchor", drep.anchor ? describeLink(drep.anchor->url, drep.anchor->hash) : Json()}});
}

Json describeDReps(const BlockReader& reader, Scheduler& scheduler) {
  const chainstate::StoredRecords records(reader.tables(), scheduler);
  ledger::State state = ledger::restoreSmallParts(records);
  ledger::governance::State& governance = state.governance;
  ledger::restoreEntries(RecordKind::DRep, governance.dreps, records);
  if (governance.dreps.empty()) return Json::array();

  std::map<Credential, AtomicLovelace> stake;
  for (const auto& [credential, drep] : governance.dreps) stake.try_emplace(credential);
  records.forEachAccount([&stake](const Credential&, const ledger::Account& account) {
    const auto drep = account.registered && account.drep ? account.drep->credential() : std::nullopt;
    const auto sum = drep ? stake.find(*drep) : stake.end();
    if (sum != stake.end()) sum->second += account.utxoStake + account.rewards;
  });

  std::vector<std::pair<Lovelace, Json>> rows;
  for (const auto& [credential, drep] : governance.dreps) {
    const Lovelace delegated = stake.at(credential).load();
    Json row = describeDRep(credential, state);
    row.add("stake", toText(delegated));
    rows.emplace_back(delegated, std::move(row));
  }
  return byFallingStake(std::move(rows));
}

}  // namespace perdix::query
