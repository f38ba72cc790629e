// The methods that read the committed store.
#include "api/methods.hpp"
#include "query/account_changes.hpp"
#include "query/balance.hpp"
#include "query/byron_outputs.hpp"
#include "query/chain_view.hpp"
#include "query/history.hpp"
#include "query/transaction_batch.hpp"
#include "query/transaction_view.hpp"
#include "watch/recheck.hpp"

namespace perdix::api {
namespace {

using query::ChainReader;

constexpr u64 kLargestPage = 1000;
constexpr u64 kLargestStep = 5000;

/// Where history is missing, that says more than this doubt does.
bool isInDoubt(const Call& call, const query::Owner& owner, const ChainReader& reader) {
  if (reader.transactions().all() || query::reachOf(owner, reader).missingBefore) return false;
  const auto [chain, kept] = call.context.store.keeper->view();
  return watch::mayLackTransactions(owner, *kept->watches, kept->coverageOn(*chain), *chain);
}

query::StepRequest stepIn(const Call& call, const query::Owner& owner, const ChainReader& reader) {
  query::StepRequest request{.inDoubt = isInDoubt(call, owner, reader),
                             .memoryBudget = call.context.store.memoryBudget};
  // The proof's record has the digest, and the front's does not.
  if (const auto start = reader.summary().startsAfter ? call.context.store.states().start() : std::nullopt)
    request.snapshot = start->digest;
  if (const Json* since = call.params.find("since")) request.since = since->string();
  if (const Json* limit = call.params.find("limit"))
    request.limit = static_cast<size_t>(std::clamp<u64>(limit->unsignedInteger(), 1, kLargestStep));
  return request;
}

Json withReach(Json answer, const Call& call, const query::Owner& owner, const ChainReader& reader) {
  if (const auto missingBefore = query::reachOf(owner, reader).missingBefore)
    answer.add("missingBefore", *missingBefore);
  if (isInDoubt(call, owner, reader)) answer.add("mayLackTransactions", true);
  return answer;
}

/// With the tip for which it holds, which is null before the first block.
Json datedBalance(const query::Owner& owner, const ChainReader& reader) {
  Json balance = query::balanceOf(owner, reader);
  const std::optional<consensus::Tip>& tip = reader.summary().position.tip;
  Json asOf;
  if (tip) {
    asOf = Json::object(
        {{"slot", tip->slot}, {"height", tip->height}, {"hash", toHex(tip->hash)}, {"time", reader.timeOf(tip->slot)}});
    if (reader.summary().startsAfter) asOf.add("provisional", true);
  }
  balance.add("asOf", std::move(asOf));
  return balance;
}

Json epochs(Call& call) {
  const Json* only = call.params.find("only");
  const Json* pools = call.params.find("pools");
  return query::describeEpochs(readerFor(call),
                               only ? std::optional<chain::Epoch>(only->unsignedInteger()) : std::nullopt,
                               !pools || pools->boolean());
}

Json search(Call& call) {
  const ChainReader reader = readerFor(call);
  return query::search(call.params["text"].string(), reader);
}

Json balance(Call& call) {
  const ChainReader reader = readerFor(call);
  return datedBalance(ownerIn(call, call.params["id"], reader), reader);
}

/// With a `limit` it is one step, and only the last step has the balance.
Json history(Call& call) {
  const ChainReader reader = readerFor(call);
  const query::Owner owner = ownerIn(call, call.params["id"], reader);
  QueryCaches& caches = call.context.caches;
  const query::StepRequest request = stepIn(call, owner, reader);
  const query::HistoryCursor start =
      caches.steps.start(query::ChangesCursor::read(request.since).history, request, owner, reader, caches.orphans)
          .cursor;
  Json entries = Json::array();
  const query::ChangesCursor end{caches.steps.step(
      start, request, owner, reader, [&](Json entry, const auto&...) { entries.push(std::move(entry)); })};
  const bool isLast = query::reachesTip(end.history, reader);
  Json result = isLast ? datedBalance(owner, reader) : Json::object({{"next", end.text()}});
  result.add("transactions", std::move(entries));
  if (request.limit) result.add("kept", start.transactions());
  return isLast ? withReach(std::move(result), call, owner, reader) : std::move(result);
}

Json historyPage(Call& call) {
  const ChainReader reader = readerFor(call);
  std::optional<index::Ref> before;
  if (const Json* cursor = call.params.find("cursor"))
    before = {std::min(cursor->unsignedInteger(), index::Ref::kLimit)};
  const auto limit = static_cast<size_t>(std::clamp<u64>(call.params["limit"].unsignedInteger(), 1, kLargestPage));
  const query::Owner owner = ownerIn(call, call.params["id"], reader);
  const Json* explain = call.params.find("explain");
  Json page = query::historyPage(owner, reader, before, limit, explain && explain->boolean());
  if (Json lost = before ? Json::array() : call.context.caches.orphans.of(owner, reader); !lost.items().empty())
    page.add("rolledBack", std::move(lost));
  return withReach(std::move(page), call, owner, reader);
}

Json accountChanges(Call& call) {
  const ChainReader reader = readerFor(call);
  const query::Owner owner = ownerIn(call, call.params["id"], reader);
  const query::StepRequest request = stepIn(call, owner, reader);
  Json changes = query::accountChanges(request, owner, reader, call.context.caches.steps, call.context.caches.orphans);
  if (request.inDoubt) changes.add("mayLackTransactions", true);
  return changes;
}

Json transaction(Call& call) {
  const ChainReader reader = readerFor(call);
  const auto stored = query::transactionById(Hash32::fromHex(call.params["id"].string()), reader);
  if (!stored) return {};
  std::optional<query::Owner> viewer;
  if (const Json* id = call.params.find("viewer")) viewer = ownerIn(call, *id, reader);
  return query::describeTransaction(*stored, reader, viewer ? &*viewer : nullptr);
}

Json transactionContents(Call& call) {
  std::vector<chain::TxId> ids;
  for (const Json& id : call.params["ids"].items()) ids.push_back(Hash32::fromHex(id.string()));
  if (ids.size() > kLargestPage) throw Error(Fault::Input, format("Ask for at most {} transactions.", kLargestPage));
  return query::describeContentsOf(ids, readerFor(call));
}

Json block(Call& call) {
  const ChainReader reader = readerFor(call);
  const Json* hash = call.params.find("hash");
  const auto record = hash ? query::blockByHash(Hash32::fromHex(hash->string()), reader)
                           : query::blockByHeight(call.params["height"].unsignedInteger(), reader);
  return record ? query::describeBlock(reader.blockAt(record->ref)->block, reader) : Json();
}

Json byronOutputs(Call& call) {
  const Json* cursor = call.params.find("cursor");
  return query::byronOutputs(query::PathMask::fromHex(call.params["mask"].string()),
                             cursor ? fromHex(cursor->string()) : Bytes(), readerFor(call));
}

using enum Method::Lane;
constexpr Method kQueryMethods[] = {
    {"epochs", Pool, epochs},
    {"search", Pool, search},
    {"balance", Pool, balance},
    {"history", Pool, history},
    {"historyPage", Pool, historyPage},
    {"transaction", Pool, transaction},
    {"transactionContents", Pool, transactionContents},
    {"block", Pool, block},
    {"accountChanges", Pool, accountChanges},
    {"byronOutputs", Pool, byronOutputs},
};

}  // namespace

ChainReader readerFor(const Call& call) {
  Context& context = call.context;
  chainstate::ChainStore& store = context.store.chain();
  store.expectNotSetBack();
  return context.store.keeper ? context.store.keeper->reader(context.caches.frames)
                              : ChainReader(store, context.caches.frames, &context.scheduler);
}

query::Owner ownerIn(const Call& call, const Json& id, const ChainReader& reader) {
  const Json* gap = call.params.find("gap");
  const Json* quick = call.params.find("quick");
  return query::identify(id.string(), reader, gap ? gap->unsignedInteger() : query::kDefaultGap,
                         &call.context.caches.keys, quick && quick->boolean());
}

std::span<const Method> queryMethods() { return kQueryMethods; }

}  // namespace perdix::api
