// The methods for the IDs whose transactions a `wallet` store keeps.
#include "api/methods.hpp"
#include "proof/proof.hpp"
#include "watch/recheck.hpp"

namespace perdix::api {
namespace {

watch::Keeper& keeperOf(const Call& call) {
  call.state().store->expectNotSetBack();
  if (call.ofProof()) proof::alignWatches(call.context.store.states());
  if (call.state().keeper) return *call.state().keeper;
  throw Error(Fault::Input, "This store is an archive: it has the history of every ID, and watches none.");
}

Json describeWatch(const watch::Watch& watch, const watch::ChainCoverage& covered,
                   const chainstate::StoredChain& chain) {
  const auto missingBefore = covered.of(watch.id()).missingBefore();
  Json json = Json::object({{"id", watch.id()}, {"missingBefore", missingBefore ? Json(*missingBefore) : Json()}});
  if (!missingBefore && watch::needsRecheck(watch, covered, chain)) json.add("mayLackTransactions", true);
  return json;
}

Json describeWanted(const std::optional<watch::Stretch>& wanted) {
  if (!wanted) return {};
  const query::ChainPoint& after = wanted->after;
  return Json::object(
      {{"after", after.offset == 0 ? Json() : Json::object({{"slot", after.slot}, {"hash", toHex(after.hash)}})},
       {"toSlot", wanted->until.slot}});
}

Json watched(Call& call) {
  Json list = Json::array();
  if (call.context.store.chain().keeping() == chainstate::Keeping::Archive)
    return Json::object({{"watched", list}, {"wanted", Json()}});
  const auto [chain, kept] = keeperOf(call).view();
  const watch::ChainCoverage covered = kept->coverageOn(*chain);
  for (const watch::Watch& watch : *kept->watches) list.push(describeWatch(watch, covered, *chain));
  return Json::object(
      {{"watched", list}, {"wanted", describeWanted(watch::wantedFor(*kept->watches, covered, *chain))}});
}

Json watch(Call& call) {
  watch::Keeper& keeper = keeperOf(call);
  const query::Owner owner = ownerIn(call, call.params["id"], readerFor(call));
  keeper.watch(owner);
  const auto [chain, kept] = keeper.view();
  return describeWatch(*std::ranges::find(*kept->watches, owner.id, &watch::Watch::id), kept->coverageOn(*chain),
                       *chain);
}

Json unwatch(Call& call) {
  watch::Keeper& keeper = keeperOf(call);
  const std::string id = ownerIn(call, call.params["id"], readerFor(call)).id;
  if (!keeper.unwatch(id)) throw Error(Fault::Input, "This ID is not among those that the store watches.");
  return Json::object();
}

Json rescan(Call& call) {
  keeperOf(call).rescan(call.params["name"].string(), std::move(call.input));
  return Json::object({{"wanted", watched(call)["wanted"]}});
}

using enum Method::Lane;
constexpr Method kWatchMethods[] = {
    {"watch", Driver, watch},
    {"unwatch", Driver, unwatch},
    {"watched", Pool, watched, "proof"},
    {"rescan", EitherDriver, rescan},
};

}  // namespace

std::span<const Method> watchMethods() { return kWatchMethods; }

}  // namespace perdix::api
