#include "query/transaction_view.hpp"

#include <limits>
#include "chain/stand_in.hpp"

#include "query/account_transaction.hpp"
#include "query/chain_view.hpp"
#include "query/governance_parts.hpp"
#include "query/history.hpp"
#include "query/transaction_parts.hpp"
#include "query/value.hpp"

namespace perdix::query {
namespace {

using Outputs = std::map<OutRef, StoredOutput>;

/// What a transaction spends, and what its scripts can see. A `wallet` store may lack those of strangers.
Outputs outputsNamedBy(const StoredTx& stored, const ChainReader& reader) {
  const Tx& tx = *stored.tx;
  std::vector<Use> uses;
  for (const auto* named : {&tx.inputs, &tx.collateral, &tx.referenceInputs}) {
    if (named != &tx.spent() && tx.witnesses.redeemers.empty()) continue;
    for (const OutRef& ref : *named) uses.push_back({ref, stored.ref});
  }
  Outputs outputs = reader.findOutputs(uses);
  for (const Use& use : uses) {
    if (reader.transactions().all() && !outputs.contains(use.output)) throwLostOutput(use.output);
  }
  return outputs;
}

/// Empty unless all are known.
std::optional<std::vector<Output>> pick(const std::vector<OutRef>& refs, const Outputs& known) {
  std::vector<Output> outputs;
  for (const OutRef& ref : refs) {
    if (!known.contains(ref)) return std::nullopt;
    outputs.push_back(known.at(ref).output);
  }
  return outputs;
}

/// The store does not keep what scripts used, so they are run again, under their epoch's parameters.
std::optional<Json> describeScripts(const StoredTx& stored, const Outputs& known, const ChainReader& reader) {
  const Tx& tx = *stored.tx;
  if (tx.witnesses.redeemers.empty()) return Json::array();
  const auto inputs = pick(tx.inputs, known);
  const auto collateral = pick(tx.collateral, known);
  const auto references = pick(tx.referenceInputs, known);
  if (!inputs || !collateral || !references) return std::nullopt;

  const Slot slot = stored.header().slot;
  const rules::Environment environment{reader.genesis(), reader.calendar(), reader.opening(slot).params};
  const ledger::TxEffects effects;
  const rules::TxContext context{environment, tx, {*inputs, *collateral, *references}, effects, slot, Slot::max()};

  return describeScriptRuns(rules::runScripts(context, rules::scriptsOf(context)));
}

void addInputs(Json& json, const Tx& tx, const Outputs& known, const Genesis& genesis, const Owner* viewer) {
  Json inputs = Json::array();
  Json unknown = Json::array();
  const Datums datums = datumsOf(tx);
  for (const OutRef& ref : tx.spent()) {
    if (const auto spent = known.find(ref); spent != known.end()) {
      Json input = describeOutput(ref, spent->second.output, genesis, viewer);
      input.add("fromGenesis", spent->second.fromGenesis);
      addDatum(input, spent->second.output, datums);
      inputs.push(std::move(input));
    } else {
      unknown.push(describeOutRef(ref));
    }
  }
  json.add("inputs", std::move(inputs));
  if (!unknown.items().empty()) json.add("unknownInputs", std::move(unknown));
}

/// Without `spenders`, it does not say what became of them.
void addOutputs(Json& json, const Tx& tx, const std::map<u16, TxId>* spenders, const ChainReader& reader,
                const Owner* viewer) {
  const Datums datums = datumsOf(tx);
  Json outputs = Json::array();
  forEachProduced(tx, [&](const OutRef& ref, const Output& made) {
    Json output = describeOutput(ref, made, reader.genesis(), viewer);
    addDatum(output, made, datums);
    if (spenders) {
      const bool named = spenders->contains(ref.index);
      output.add("spentBy", named ? Json(toHex(spenders->at(ref.index))) : Json());
      if (!named && !reader.transactions().all() && !reader.tables().find(index::kUtxo, index::keyOf(ref)))
        output.add("spentElsewhere", true);
    }
    outputs.push(std::move(output));
  });
  json.add("outputs", std::move(outputs));
}

/// An input that is not known is a stranger's only where the viewer's history is kept.
bool knowsInputsOf(const Owner& viewer, const StoredTx& stored, const Outputs& known, const ChainReader& reader) {
  const std::optional<Reach> reach = reader.transactions().reachOf(viewer);
  return (reach && stored.ref >= reach->from) || pick(stored.tx->spent(), known);
}

/// What else it did, which for a failed script is nothing.
void addEffects(Json& json, const StoredTx& stored, const ChainReader& reader, const Owner* viewer) {
  const Tx nothing;
  const Tx& tx = stored.tx->valid ? *stored.tx : nothing;
  const auto record = stored.tx->valid ? reader.tables().find(index::kDeposits, keyOf(stored.ref)) : std::nullopt;
  const auto [deposits, refunds] = record ? codec::decode<index::DepositRecord>(*record) : index::DepositRecord();
  Json certificates = Json::array();
  for (const Certificate& certificate : tx.certificates) {
    certificates.push(describeCertificate(certificate, reader.genesis()));
  }
  json.add("deposits", toText(deposits));
  json.add("refunds", toText(refunds));
  json.add("donation", toText(tx.donation));
  json.add("withdrawals", describeWithdrawals(tx, viewer));
  json.add("mint", Value::of({}, tx.mint).assetsJson());
  json.add("certificates", std::move(certificates));
  if (!tx.votes.empty()) json.add("votes", describeVotes(tx, viewer));
  if (!tx.proposals.empty()) json.add("proposals", describeProposals(tx, viewer));
}

/// All but its bytes, what its scripts used, and what it changed for the viewer.
Json describeParts(const StoredTx& stored, const Outputs& known, const std::map<u16, TxId>* spenders,
                   const ChainReader& reader, const Owner* viewer) {
  const Tx& tx = *stored.tx;
  const BriefHeader& header = stored.header();
  Json json = describePlace(header, reader);
  json.add("id", toHex(tx.id));
  json.add("block", Json::object({{"hash", toHex(header.hash)}, {"height", header.height}}));
  json.add("size", lacksWitnesses(tx) ? Json() : Json(tx.size));
  if (lacksWitnesses(tx)) json.add("withoutWitnesses", true);
  json.add("valid", tx.valid);
  if (!isByron(tx.era)) json.add("stated", describeStated(tx, reader.genesis()));
  if (tx.validFrom) json.add("validFromSlot", *tx.validFrom);
  if (const auto expiry = firstInvalidSlot(tx)) json.add("expiresSlot", *expiry);
  addMetadata(json, tx);
  addInputs(json, tx, known, reader.genesis(), viewer);
  addOutputs(json, tx, spenders, reader, viewer);
  json.add("fee", feeOf(tx, known));
  addEffects(json, stored, reader, viewer);
  return json;
}

}  // namespace

Json feeOf(const Tx& tx, const Outputs& known) {
  if (tx.valid && !isByron(tx.era)) return toText(tx.fee);
  const auto spent = pick(tx.spent(), known);
  if (!spent) return tx.totalCollateral ? Json(toText(*tx.totalCollateral)) : Json();
  i128 surplus = 0;
  for (const Output& input : *spent) surplus += input.lovelace;
  for (const Output& output : tx.produced()) surplus -= output.lovelace;
  return toText(surplus);
}

Json describeContents(const StoredTx& stored, const Outputs& known, const ChainReader& reader) {
  return describeParts(stored, known, nullptr, reader, nullptr);
}

Json describeTransaction(const StoredTx& stored, const ChainReader& reader, const Owner* viewer) {
  const Tx& tx = *stored.tx;
  const Outputs known = outputsNamedBy(stored, reader);
  const std::map<u16, TxId> spenders = reader.transactions().spendersOf(tx.id);
  Json json = describeParts(stored, known, &spenders, reader, viewer);
  if (!isByron(tx.era) && !lacksWitnesses(tx)) json.add("cbor", toHex(encodeAlone(tx)));
  const std::optional<Json> scripts = describeScripts(stored, known, reader);
  json.add("scripts", scripts.value_or(Json::array()));
  if (!scripts) json.add("unknownScripts", tx.witnesses.redeemers.size());
  if (viewer && knowsInputsOf(*viewer, stored, known, reader)) {
    if (auto change = historyEntry(*viewer, reader, stored, known))
      json.add("change", accountTransaction(std::move(*change), *viewer, reader, stored, known));
  }
  return json;
}

}  // namespace perdix::query
