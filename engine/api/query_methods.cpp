// The methods that read the committed store.
#include "api/methods.hpp"
#include "wallet/balance.hpp"
#include "wallet/chain_view.hpp"
#include "wallet/history.hpp"
#include "wallet/transaction_view.hpp"

namespace perdix::api {
namespace {

using wallet::ChainReader;

constexpr u64 kLargestPage = 1000;

ChainReader readerFor(const Call& call) { return {call.context.store(), call.context.frames}; }

wallet::Owner ownerIn(const Call& call, const Json& id, const ChainReader& reader) {
  const Json* gap = call.params.find("gap");
  return wallet::identify(id.string(), reader, gap ? gap->unsignedInteger() : wallet::kDefaultGap);
}

Json epochs(Call& call) {
  const Json* only = call.params.find("only");
  const Json* pools = call.params.find("pools");
  return wallet::describeEpochs(readerFor(call), only ? std::optional(only->unsignedInteger()) : std::nullopt,
                                !pools || pools->boolean());
}

Json search(Call& call) {
  ChainReader reader = readerFor(call);
  return wallet::search(call.params["text"].string(), reader);
}

Json balance(Call& call) {
  const ChainReader reader = readerFor(call);
  return wallet::balanceOf(ownerIn(call, call.params["id"], reader), reader);
}

Json history(Call& call) {
  ChainReader reader = readerFor(call);
  const wallet::Owner owner = ownerIn(call, call.params["id"], reader);
  Json result = wallet::balanceOf(owner, reader);
  result.add("transactions", wallet::wholeHistory(owner, reader));
  return result;
}

Json historyPage(Call& call) {
  ChainReader reader = readerFor(call);
  std::optional<index::Ref> before;
  if (const Json* cursor = call.params.find("cursor"))
    before = {std::min(cursor->unsignedInteger(), index::Ref::kLimit)};
  const auto limit = static_cast<size_t>(std::clamp<u64>(call.params["limit"].unsignedInteger(), 1, kLargestPage));
  return wallet::historyPage(ownerIn(call, call.params["id"], reader), reader, before, limit);
}

Json transaction(Call& call) {
  ChainReader reader = readerFor(call);
  const auto stored = reader.findTx(Hash32::fromHex(call.params["id"].string()));
  if (!stored) return {};
  std::optional<wallet::Owner> viewer;
  if (const Json* id = call.params.find("viewer")) viewer = ownerIn(call, *id, reader);
  return wallet::describeTransaction(*stored, reader, viewer ? &*viewer : nullptr);
}

Json block(Call& call) {
  ChainReader reader = readerFor(call);
  const Json* hash = call.params.find("hash");
  const auto stored = hash ? wallet::blockByHash(Hash32::fromHex(hash->string()), reader)
                           : wallet::blockByHeight(call.params["height"].unsignedInteger(), reader);
  return stored ? wallet::describeBlock(stored->block, reader) : Json();
}

using enum Method::Lane;
constexpr Method kQueryMethods[] = {
    {"epochs", Pool, epochs},   {"search", Pool, search},           {"balance", Pool, balance},
    {"history", Pool, history}, {"historyPage", Pool, historyPage}, {"transaction", Pool, transaction},
    {"block", Pool, block},
};

}  // namespace

std::span<const Method> queryMethods() { return kQueryMethods; }

}  // namespace perdix::api
