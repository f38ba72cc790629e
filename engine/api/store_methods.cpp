// The methods that open the store, say how it stands, and mend it.
#include "api/methods.hpp"
#include "forks/intersection.hpp"
#include "query/names.hpp"

namespace perdix::api {
namespace {

const char* keepingName(chainstate::Keeping keeping) {
  return keeping == chainstate::Keeping::Archive ? "archive" : "wallet";
}

Json open(Call& call) {
  Context& context = call.context;
  if (const Json* memory = call.params.find("memory")) context.store.memoryBudget = memory->unsignedInteger() << 20;
  if (!context.store.find()) context.store.adopt(proof::ChainStates::open(context.disk, context.scheduler));
  return Json::object({{"exists", context.store.find() != nullptr}});
}

Json create(Call& call) {
  Context& context = call.context;
  open(call);
  const chain::NetworkFiles files = networkFiles(call.params);
  const Json* asked = call.params.find("keeping");
  if (asked && asked->string() != "archive" && asked->string() != "wallet")
    throw Error(Fault::Input, format("A store keeps \"archive\" or \"wallet\", not \"{}\".", asked->string()));
  const auto keeping =
      asked && asked->string() == "wallet" ? chainstate::Keeping::Wallet : chainstate::Keeping::Archive;
  if (!context.store.find()) {
    context.store.adopt(proof::ChainStates::create(context.disk, files, context.scheduler, keeping));
    context.events.committed();
    return Json::object();
  }
  if (asked && keeping != context.store.chain().keeping()) {
    throw Error(Fault::Input, format("This store was made in {} mode, which cannot be changed: sync a new one.",
                                     keepingName(context.store.chain().keeping())));
  }
  context.store.chain().reconfigure(files, context.scheduler);
  return Json::object();
}

Json validationRanges(const chainstate::Summary& summary) {
  Json ranges = Json::array();
  const auto add = [&](chain::Slot from, chain::Slot to) {
    if (from > to) return;
    ranges.push(Json::object(
        {{"validation", query::validationName(summary.validationAt(to))}, {"fromSlot", from}, {"toSlot", to}}));
  };
  if (summary.consensusThrough) add(chain::Slot{0}, *summary.consensusThrough);
  if (summary.position.tip)
    add(summary.consensusThrough ? *summary.consensusThrough + 1 : chain::Slot{0}, summary.position.tip->slot);
  return ranges;
}

Json describeMark(const std::optional<chainstate::Finality::SlotAndHeight>& mark) {
  return mark ? Json::object({{"slot", mark->slot}, {"height", mark->height}}) : Json();
}

Json describeDensity(const chainstate::Position& position, const chain::Genesis& genesis) {
  const u64 slots = std::min(consensus::densityWindow(position.era, genesis), chain::slotAfter(position.tip).number());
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

StorageSizes storageOf(const chainstate::StoredChain& stored, Context& context) {
  const u64 length = stored.summary.archiveLength();
  StorageSizes sizes{length - std::min(length, context.store.chain().archive().start())};
  if (context.store.keeper) sizes.indices = context.store.keeper->bytes();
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
  return sizes;
}

Json status(Call& call) {
  chainstate::ChainStore& store = call.context.store.chain();
  const std::shared_ptr<const chainstate::StoredChain> stored = store.replica().committed();
  const chainstate::Summary& summary = stored->summary;
  const chainstate::Position& position = summary.position;
  const auto& tip = position.tip;
  const auto& rollback = summary.rollback;
  const std::optional<std::string> damage = store.damage();
  const auto checkpoints = store.checkpoints();
  const StorageSizes sizes = storageOf(*stored, call.context);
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
      {"density", describeDensity(position, store.genesis())},
      {"rollback", rollback ? Json::object({{"blocks", rollback->blocks},
                                            {"toSlot", rollback->toSlot ? Json(*rollback->toSlot) : Json()}})
                            : Json()},
      {"checkpoints", checkpoints->blocks.size()},
      {"checkpointsHash", checkpoints->file ? Json(toHex(*checkpoints->file)) : Json()},
      {"keeping", keepingName(store.keeping())},
      {"damage", damage ? Json(*damage) : Json()},
      {"setBack", store.isSetBack()},
      {"start", Json()},
      {"epoch", position.epoch},
      {"era", toText(position.era)},
      {"validation", query::validationName(summary.validationAt(chain::Slot{0}))},
      {"ranges", validationRanges(summary)},
      {"threads", call.context.scheduler.threads()},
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

Json wantedBy(const repair::Mender& mender) {
  Json wanted = Json::array();
  for (const auto& [after, toSlot] : mender.wanted())
    wanted.push(Json::object({{"after", describePoint(after)}, {"toSlot", toSlot}}));
  return wanted;
}

Json syncMend(Call& call) {
  Context& context = call.context;
  const pipeline::Job job = context.jobs.beginMending();
  if (context.store.keeper) context.store.keeper->mend();
  const repair::Mender& mender = context.jobs.mender.emplace(job, call.params["now"].integer());
  const std::optional<std::string> found = mender.found();
  return Json::object({{"found", found ? Json(*found) : Json()}, {"wanted", wantedBy(mender)}});
}

Json syncPatch(Call& call) {
  std::optional<repair::Mender>& mender = call.context.jobs.mender;
  if (!mender) throw Error(Fault::Input, "Nothing is being mended.");
  call.context.jobs.begin();
  mender->patch(call.params["name"].string(), call.input);
  return Json::object({{"wanted", wantedBy(*mender)}});
}

using enum Method::Lane;
constexpr Method kStoreMethods[] = {
    {"open", Driver, open},         {"create", Driver, create},       {"status", Pool, status},
    {"syncMend", Driver, syncMend}, {"syncPatch", Driver, syncPatch},
};

}  // namespace

std::span<const Method> storeMethods() { return kStoreMethods; }

}  // namespace perdix::api
