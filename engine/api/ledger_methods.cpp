// The methods that read the committed ledger state.
#include "api/methods.hpp"
#include "query/document_links.hpp"
#include "query/governance_view.hpp"
#include "query/held_deposits.hpp"
#include "query/outputs_page.hpp"
#include "query/pool_returns.hpp"
#include "query/script_budgets.hpp"
#include "query/token_holders.hpp"
#include "query/token_mints.hpp"
#include "query/transaction_check.hpp"

namespace perdix::api {
namespace {

Json ledgerParameters(Call& call) {
  return query::describeParameters(readerFor(call), call.context.scheduler, call.context.caches.eraStarts);
}

Json ledgerPools(Call& call) { return query::describePools(readerFor(call), call.context.scheduler); }

Json ledgerDReps(Call& call) { return query::describeDReps(readerFor(call), call.context.scheduler); }

Json governanceActions(Call& call) {
  const Json* tallies = call.params.find("tallies");
  return query::describeActions(readerFor(call), call.context.scheduler, !tallies || tallies->boolean());
}

Json drepRegistration(Call& call) {
  const Bytes hash = fromHex(call.params["hash"].string());
  if (hash.size() != sizeof(chain::KeyHash)) throw Error(Fault::Input, "A DRep's hash has 56 hexadecimal digits.");
  using Kind = chain::Credential::Kind;
  const Json* script = call.params.find("script");
  const chain::Credential drep{script && script->boolean() ? Kind::Script : Kind::Key, chain::KeyHash::from(hash)};
  return query::describeRegistration(drep, readerFor(call), call.context.scheduler);
}

Json documentHashes(Call& call) { return query::describeDocumentHashes(readerFor(call), call.context.scheduler); }

Json poolReturns(Call& call) { return query::describeReturns(readerFor(call)); }

Json poolHistory(Call& call) {
  const Bytes hash = fromHex(call.params["hash"].string());
  if (hash.size() != sizeof(chain::PoolId)) throw Error(Fault::Input, "A pool's id has 56 hexadecimal digits.");
  return query::describePoolHistory(readerFor(call), chain::PoolId::from(hash));
}

Json ledgerDeposits(Call& call) {
  const query::ChainReader reader = readerFor(call);
  return query::heldDeposits(ownerIn(call, call.params["id"], reader), reader, call.context.scheduler);
}

Json tokenHolders(Call& call) {
  std::vector<query::TokenId> tokens;
  for (const Json& asset : call.params["assets"].items()) tokens.push_back(query::TokenId::parse(asset.string()));
  return query::describeHolders(tokens, readerFor(call));
}

Json tokenMints(Call& call) {
  std::vector<query::SoughtMint> sought;
  for (const Json& token : call.params["tokens"].items()) {
    const Json* seenIn = token.find("seenIn");
    sought.push_back({query::TokenId::parse(token["asset"].string()),
                      seenIn ? std::optional(Hash32::fromHex(seenIn->string())) : std::nullopt});
  }
  return query::describeMints(sought, readerFor(call));
}

Json checkTransaction(Call& call) {
  const Json* mayBeUnsigned = call.params.find("unsigned");
  query::CheckRequest request{.cbor = fromHex(call.params["cbor"].string()),
                              .mayBeUnsigned = mayBeUnsigned && mayBeUnsigned->boolean(),
                              .now = call.params["now"].integer()};
  if (const Json* after = call.params.find("after")) {
    for (const Json& cbor : after->items()) request.after.push_back(fromHex(cbor.string()));
  }
  if (const Json* after = call.params.find("afterUnsigned")) {
    for (const Json& cbor : after->items()) request.afterUnsigned.push_back(fromHex(cbor.string()));
  }
  const query::ChainReader reader = readerFor(call);
  if (const Json* viewer = call.params.find("viewer")) request.viewer = ownerIn(call, *viewer, reader);
  return query::checkTransaction(request, reader, call.context.scheduler);
}

Json evaluateTransaction(Call& call) {
  query::BudgetRequest request{.cbor = fromHex(call.params["cbor"].string()), .now = call.params["now"].integer()};
  if (const Json* after = call.params.find("after")) {
    for (const Json& cbor : after->items()) request.after.push_back(fromHex(cbor.string()));
  }
  if (const Json* outputs = call.params.find("outputs")) {
    for (const Json& output : outputs->items()) {
      const chain::OutRef ref{Hash32::fromHex(output["tx"].string()),
                              static_cast<u16>(output["index"].unsignedInteger())};
      request.outputs[ref] = fromHex(output["cbor"].string());
    }
  }
  return query::evaluateTransaction(std::move(request), readerFor(call), call.context.scheduler);
}

Json unspentOutputs(Call& call) {
  constexpr u64 kDefaultLimit = 100;
  const Json* cursor = call.params.find("cursor");
  const Json* limit = call.params.find("limit");
  const query::ChainReader reader = readerFor(call);
  return query::outputsPage(ownerIn(call, call.params["id"], reader), cursor ? fromHex(cursor->string()) : Bytes(),
                            limit ? limit->unsignedInteger() : kDefaultLimit, reader);
}

constexpr Method kLedgerMethods[] = {
    {"evaluateTransaction", Method::Lane::Pool, evaluateTransaction},
    {"outputs", Method::Lane::Pool, unspentOutputs},
    {"parameters", Method::Lane::Pool, ledgerParameters},
    {"pools", Method::Lane::Pool, ledgerPools},
    {"dreps", Method::Lane::Pool, ledgerDReps},
    {"documentHashes", Method::Lane::Pool, documentHashes},
    {"poolReturns", Method::Lane::Pool, poolReturns},
    {"poolHistory", Method::Lane::Pool, poolHistory},
    {"deposits", Method::Lane::Pool, ledgerDeposits},
    {"tokenHolders", Method::Lane::Pool, tokenHolders},
    {"tokenMints", Method::Lane::Pool, tokenMints},
    {"checkTransaction", Method::Lane::Pool, checkTransaction},
    {"governanceActions", Method::Lane::Pool, governanceActions},
    {"drepRegistration", Method::Lane::Pool, drepRegistration},
};

}  // namespace

std::span<const Method> ledgerMethods() { return kLedgerMethods; }

}  // namespace perdix::api
