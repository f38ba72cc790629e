// The methods for the IDs whose transactions a `wallet` store keeps.
#include "api/methods.hpp"
#include "wallet/kept/recheck.hpp"

namespace perdix::api {
namespace {

wallet::Keeper& keeperOf(const Call& call) {
  call.context.store().expectNotSetBack();
  if (call.context.store().keeping() == sync::Keeping::Wallet) return *call.context.keeper;
  throw Error(Fault::Input, "This store is an archive: it has the history of every ID, and watches none.");
}

Json describeWatch(const wallet::Watch& watch, const wallet::Standing& standing, const sync::Snapshot& chain) {
  const auto missingBefore = standing.of(watch.id()).missingBefore();
  Json json = Json::object({{"id", watch.id()}, {"missingBefore", missingBefore ? Json(*missingBefore) : Json()}});
  if (!missingBefore && wallet::needsRecheck(watch, standing, chain)) json.add("mayLackTransactions", true);
  return json;
}

Json describeWanted(const std::optional<wallet::Stretch>& wanted) {
  if (!wanted) return {};
  const wallet::Mark& after = wanted->after;
  return Json::object(
      {{"after", after.offset == 0 ? Json() : Json::object({{"slot", after.slot}, {"hash", toHex(after.hash)}})},
       {"toSlot", wanted->until.slot}});
}

Json watched(Call& call) {
  Json list = Json::array();
  if (call.context.store().keeping() == sync::Keeping::Archive)
    return Json::object({{"watched", list}, {"wanted", Json()}});
  const auto [chain, kept] = keeperOf(call).view();
  const wallet::Standing standing = kept->standingOn(*chain);
  for (const wallet::Watch& watch : *kept->watches) list.push(describeWatch(watch, standing, *chain));
  return Json::object(
      {{"watched", list}, {"wanted", describeWanted(wallet::wantedFor(*kept->watches, standing, *chain))}});
}

Json watch(Call& call) {
  wallet::Keeper& keeper = keeperOf(call);
  const wallet::Owner owner = ownerIn(call, call.params["id"], readerFor(call));
  keeper.watch(owner);
  const auto [chain, kept] = keeper.view();
  return describeWatch(*std::ranges::find(*kept->watches, owner.id, &wallet::Watch::id), kept->standingOn(*chain),
                       *chain);
}

Json unwatch(Call& call) {
  wallet::Keeper& keeper = keeperOf(call);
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
    {"watched", Pool, watched},
    {"rescan", Driver, rescan},
};

}  // namespace

std::span<const Method> watchMethods() { return kWatchMethods; }

}  // namespace perdix::api
