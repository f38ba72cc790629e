#include "api/status.hpp"

#include "query/names.hpp"

namespace perdix::api {
namespace {

/// Adds those of a state's blocks that lie in these slots.
void addRanges(Json& ranges, const chainstate::Summary& summary, chain::Slot from, std::optional<chain::Slot> last) {
  if (!summary.position.tip) return;
  const auto add = [&](chain::Slot to) {
    to = std::min(to, last.value_or(to));
    if (from > to) return;
    ranges.push(Json::object(
        {{"validation", query::validationName(summary.validationAt(to))}, {"fromSlot", from}, {"toSlot", to}}));
    from = to + 1;
  };
  if (summary.consensusThrough) add(*summary.consensusThrough);
  add(summary.position.tip->slot);
}

/// `proven` is the proof's, if this is a front. The slots that neither has checked are in no range.
Json validationRanges(const chainstate::Summary& summary, const chainstate::Summary* proven) {
  Json ranges = Json::array();
  if (proven) addRanges(ranges, *proven, chain::Slot{0}, summary.startsAfter.value().slot);
  addRanges(ranges, summary, summary.startsAfter ? summary.startsAfter->slot + 1 : chain::Slot{0}, std::nullopt);
  return ranges;
}

Json describeMark(const std::optional<chainstate::Finality::SlotAndHeight>& mark) {
  return mark ? Json::object({{"slot", mark->slot}, {"height", mark->height}}) : Json();
}

Json describeDensity(const chainstate::Summary& summary, const chain::Genesis& genesis) {
  const chainstate::Position& position = summary.position;
  // A front knows of no block before the snapshot's.
  const u64 known = chain::slotAfter(position.tip) - chain::slotOrZero(summary.startsAfter);
  const u64 slots = std::min(consensus::densityWindow(position.era, genesis), known);
  const auto [numerator, denominator] = genesis.activeSlotCoefficient;
  const u64 expected = isByron(position.era) ? slots : static_cast<u64>(u128{slots} * numerator / denominator);
  return Json::object({{"blocks", position.finality.density}, {"expected", expected}});
}

struct StorageSizes {
  u64 chain = 0;
  u64 ledger = 0;
  u64 indices = 0;
  u64 restorePoints = 0;
};

void addStorage(StorageSizes& sizes, const proof::ChainState& state, const chainstate::StoredChain& stored) {
  const u64 length = stored.summary.archiveLength();
  sizes.chain += length - std::min(length, state.store->archive().start());
  if (state.keeper) sizes.indices += state.keeper->bytes();
  std::set<u64> counted;
  for (const auto& segment : stored.tables.segments) {
    counted.insert(segment->info().id);
    u64 ledger = 0;
    for (const store::Table& table : {index::kUtxo, index::kAccounts, index::kLedger, index::kConsensus})
      ledger += segment->sizeOf(table);
    sizes.ledger += ledger;
    sizes.indices += segment->info().size() - ledger;
  }
  for (const chainstate::RestorePoint& point : stored.restorePoints) {
    for (const store::SegmentInfo& info : point.tables)
      sizes.restorePoints += counted.insert(info.id).second ? info.size() : 0;
  }
}

Json describeReport(const chainstate::Disproof& report) {
  const auto textOrNull = [](const std::optional<std::string>& text) { return text ? Json(*text) : Json(); };
  Json parts = Json::array();
  for (const chainstate::Disproof::Part& part : report.parts) {
    Json first = Json::array();
    for (const auto& [key, claimed, actual] : part.first)
      first.push(Json::object({{"key", key}, {"claimed", textOrNull(claimed)}, {"actual", textOrNull(actual)}}));
    parts.push(Json::object({{"part", part.name}, {"count", part.count}, {"first", first}}));
  }
  return Json::object({{"reason", report.reason == chainstate::Disproof::Reason::Ledger ? "ledger" : "block"},
                       {"summary", report.summary},
                       {"parts", parts}});
}

}  // namespace

const char* keepingName(chainstate::Keeping keeping) {
  return keeping == chainstate::Keeping::Archive ? "archive" : "wallet";
}

Json describeStart(const std::optional<chainstate::Start>& start) {
  if (!start) return {};
  constexpr const char* states[] = {"provisional", "proven", "disproven"};
  const chainstate::Voucher& voucher = start->voucher;
  Json json = Json::object({
      {"slot", start->block.slot},
      {"height", start->block.height},
      {"hash", toHex(start->block.hash)},
      {"time", start->time},
      {"digest", toHex(start->digest)},
      {"state", states[static_cast<size_t>(start->state)]},
      {"provenToSlot", start->provenToSlot},
      {"voucher", Json::object({{"kind", chainstate::Voucher::kKindNames.at(static_cast<size_t>(voucher.kind))},
                                {"name", voucher.name},
                                {"digestGiven", voucher.digestGiven}})},
  });
  if (start->report) json.add("report", describeReport(*start->report));
  return json;
}

Json describeStatus(Context& context, bool ofProof) {
  const proof::ChainState& state = context.store.state(ofProof);
  chainstate::ChainStore& store = *state.store;
  const std::shared_ptr<const chainstate::StoredChain> stored = store.replica().committed();
  const chainstate::Summary& summary = stored->summary;
  const chainstate::Position& position = summary.position;
  const auto& tip = position.tip;
  const auto& rollback = summary.rollback;
  const std::optional<std::string> damage = store.damage();
  const auto checkpoints = store.checkpoints();
  const proof::ChainState* proof = ofProof ? nullptr : context.store.states().proof();
  const std::shared_ptr<const chainstate::StoredChain> proven = proof ? proof->store->replica().committed() : nullptr;
  StorageSizes sizes;
  addStorage(sizes, state, *stored);
  if (proof) addStorage(sizes, *proof, *proven);
  Json refused = Json::array();
  for (const chainstate::Refusal& refusal : summary.refused) refused.push(describeRefusal(refusal));
  Json network = describeNetwork(store.genesis());
  network.add("byronEpochSlots", store.genesis().calendar.byronEpochSlots);

  return Json::object({
      {"network", network},
      {"tip", tip ? Json::object({{"slot", tip->slot}, {"height", tip->height}, {"hash", toHex(tip->hash)}}) : Json()},
      {"tipTime", tip ? Json(static_cast<chain::UnixTime>(position.calendar.timeOf(tip->slot))) : Json()},
      {"coreTip", describeMark(position.finality.coreTip)},
      {"immutableTip", describeMark(position.finality.immutableTip)},
      {"securityParam", store.genesis().securityParam},
      {"density", describeDensity(summary, store.genesis())},
      {"rollback", rollback ? Json::object({{"blocks", rollback->blocks},
                                            {"toSlot", rollback->toSlot ? Json(*rollback->toSlot) : Json()}})
                            : Json()},
      {"checkpoints", checkpoints->blocks.size()},
      {"checkpointsHash", checkpoints->file ? Json(toHex(*checkpoints->file)) : Json()},
      {"keeping", keepingName(store.keeping())},
      {"damage", damage ? Json(*damage) : Json()},
      {"setBack", store.isSetBack()},
      {"start", describeStart(context.store.states().start())},
      {"epoch", position.epoch},
      {"era", toText(position.era)},
      {"validation", proof ? Json() : Json(query::validationName(summary.validationAt(chain::Slot{0})))},
      {"ranges", validationRanges(summary, proven ? &proven->summary : nullptr)},
      {"threads", context.scheduler.threads()},
      {"blocks", position.blocks},
      {"transactions", position.transactions},
      {"utxos", position.utxos},
      {"utxoLovelace", toText(position.utxoLovelace)},
      {"verified", Json::object({{"vrfProofs", summary.verified.vrfProofs},
                                 {"headerSignatures", summary.verified.headerSignatures},
                                 {"witnesses", summary.verified.witnesses},
                                 {"scripts", summary.verified.scripts}})},
      {"chainBytes", position.chainBytes},
      {"storeBytes", sizes.chain + sizes.ledger + sizes.indices + sizes.restorePoints},
      {"storage", Json::object({{"chain", sizes.chain},
                                {"ledger", sizes.ledger},
                                {"indices", sizes.indices},
                                {"restorePoints", sizes.restorePoints}})},
      {"refused", refused},
  });
}

}  // namespace perdix::api
