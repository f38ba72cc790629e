#include "wallet/transaction_view.hpp"

#include <limits>

#include "rules/rules.hpp"
#include "wallet/chain_view.hpp"
#include "wallet/history.hpp"
#include "wallet/names.hpp"
#include "wallet/value.hpp"

namespace perdix::wallet {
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

Json describeOutput(const OutRef& ref, const Output& output, const Genesis& genesis, const Owner* viewer) {
  const Address address = Address::parse(output.address);
  Json json = Json::object({{"tx", toHex(ref.tx)},
                            {"index", ref.index},
                            {"address", toText(address)},
                            {"lovelace", toText(output.lovelace)},
                            {"assets", Value::of(output).assetsJson()}});
  if (address.stake) json.add("stakeAddress", stakeName(*address.stake, genesis));
  if (viewer) json.add("own", viewer->owns(output.address));
  return json;
}

struct CertificateDescriber {
  const Genesis& genesis;

  static Json entry(const char* action, std::string subject) {
    return Json::object({{"action", action}, {"subject", std::move(subject)}});
  }
  static Json drep(const char* action, const Credential& c) {
    return entry(action, governanceName(GovernanceRole::DRep, c));
  }
  static Json member(const char* action, const Credential& c) {
    return entry(action, governanceName(GovernanceRole::CommitteeCold, c));
  }

  Json operator()(const cert::Stake& c) const {
    const char* action = !c.pool && !c.drep ? "Register stake" : c.registers ? "Register and delegate" : "Delegate";
    Json json = entry(action, stakeName(c.account, genesis));
    if (c.pool) json.add("pool", poolName(*c.pool));
    if (c.drep) json.add("drep", drepName(*c.drep));
    return json;
  }
  Json operator()(const cert::Deregister& c) const { return entry("Deregister stake", stakeName(c.account, genesis)); }
  Json operator()(const cert::RegisterPool& c) const { return entry("Register or update pool", poolName(c.params.id)); }
  Json operator()(const cert::RetirePool& c) const { return entry("Retire pool", poolName(c.pool)); }
  Json operator()(const cert::GenesisDelegation& c) const { return entry("Delegate genesis key", toHex(c.genesisKey)); }
  Json operator()(const cert::InstantRewards& c) const {
    return entry("Instant rewards", c.fromTreasury ? "treasury" : "reserves");
  }
  Json operator()(const cert::AuthorizeHotKey& c) const { return member("Authorise committee hot key", c.cold); }
  Json operator()(const cert::ResignCommittee& c) const { return member("Resign from committee", c.cold); }
  Json operator()(const cert::RegisterDRep& c) const { return drep("Register DRep", c.drep); }
  Json operator()(const cert::DeregisterDRep& c) const { return drep("Deregister DRep", c.drep); }
  Json operator()(const cert::UpdateDRep& c) const { return drep("Update DRep", c.drep); }
};

/// The store does not keep what scripts used, so they are run again, under their epoch's parameters.
std::optional<Json> describeScripts(const StoredTx& stored, const Outputs& known, const ChainReader& reader) {
  Json scripts = Json::array();
  const Tx& tx = *stored.tx;
  if (tx.witnesses.redeemers.empty()) return scripts;
  const auto inputs = pick(tx.inputs, known);
  const auto collateral = pick(tx.collateral, known);
  const auto references = pick(tx.referenceInputs, known);
  if (!inputs || !collateral || !references) return std::nullopt;

  const Slot slot = stored.header().slot;
  const rules::Environment environment{reader.genesis(), reader.calendar(), reader.opening(slot).params};
  const ledger::TxEffects effects;
  const rules::TxContext context{environment, tx,   {*inputs, *collateral, *references},
                                 effects,     slot, std::numeric_limits<Slot>::max()};

  constexpr const char* purposes[] = {"spend", "mint", "certify", "withdraw", "vote", "propose"};
  const auto units = [](const ExUnits& u) {
    return Json::object({{"memory", toText(u.memory)}, {"steps", toText(u.steps)}});
  };
  for (const rules::ScriptRun& run : rules::runScripts(context, rules::scriptsOf(context))) {
    scripts.push(Json::object({{"purpose", purposes[static_cast<size_t>(run.use.purpose)]},
                               {"index", run.use.index},
                               {"hash", toHex(run.use.hash)},
                               {"language", format("Plutus V{}", static_cast<unsigned>(run.language))},
                               {"budget", units(run.budget)},
                               {"used", units(run.used)},
                               {"failure", run.failure ? Json(*run.failure) : Json()}}));
  }
  return scripts;
}

/// Where a transaction does not state what it paid, its inputs and outputs imply it.
Json feeOf(const Tx& tx, const Outputs& known) {
  if (tx.valid && tx.era != Era::Byron) return toText(tx.fee);
  const auto spent = pick(tx.spent(), known);
  if (!spent) return tx.totalCollateral ? Json(toText(*tx.totalCollateral)) : Json();
  i128 surplus = 0;
  for (const Output& input : *spent) surplus += input.lovelace;
  for (const Output& output : tx.produced()) surplus -= output.lovelace;
  return toText(surplus);
}

void addInputs(Json& json, const Tx& tx, const Outputs& known, const Genesis& genesis, const Owner* viewer) {
  Json inputs = Json::array();
  Json unknown = Json::array();
  for (const OutRef& ref : tx.spent()) {
    if (const auto spent = known.find(ref); spent != known.end()) {
      Json input = describeOutput(ref, spent->second.output, genesis, viewer);
      input.add("fromGenesis", spent->second.fromGenesis);
      inputs.push(std::move(input));
    } else {
      unknown.push(Json::object({{"tx", toHex(ref.tx)}, {"index", ref.index}}));
    }
  }
  json.add("inputs", std::move(inputs));
  if (!unknown.items().empty()) json.add("unknownInputs", std::move(unknown));
}

void addOutputs(Json& json, const Tx& tx, const ChainReader& reader, const Owner* viewer) {
  const std::map<u16, TxId> spenders = reader.transactions().spendersOf(tx.id);
  Json outputs = Json::array();
  forEachProduced(tx, [&](const OutRef& ref, const Output& made) {
    Json output = describeOutput(ref, made, reader.genesis(), viewer);
    const bool named = spenders.contains(ref.index);
    output.add("spentBy", named ? Json(toHex(spenders.at(ref.index))) : Json());
    if (!named && !reader.transactions().all() && !reader.tables().find(index::kUtxo, index::keyOf(ref)))
      output.add("spentElsewhere", true);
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
void addEffects(Json& json, const StoredTx& stored, const ChainReader& reader) {
  const Tx nothing;
  const Tx& tx = stored.tx->valid ? *stored.tx : nothing;
  const auto record = stored.tx->valid ? reader.tables().find(index::kDeposits, keyOf(stored.ref)) : std::nullopt;
  const auto [deposits, refunds] = record ? codec::decode<index::DepositRecord>(*record) : index::DepositRecord();
  Json withdrawals = Json::array();
  for (const auto& [account, amount] : tx.withdrawals) {
    withdrawals.push(Json::object({{"stakeAddress", toText(account)}, {"lovelace", toText(amount)}}));
  }
  Json certificates = Json::array();
  for (const Certificate& certificate : tx.certificates) {
    certificates.push(std::visit(CertificateDescriber{reader.genesis()}, certificate));
  }
  json.add("deposits", toText(deposits));
  json.add("refunds", toText(refunds));
  json.add("donation", toText(tx.donation));
  json.add("withdrawals", std::move(withdrawals));
  json.add("mint", Value::of(0, tx.mint).assetsJson());
  json.add("certificates", std::move(certificates));
}

}  // namespace

Json describeTransaction(const StoredTx& stored, const ChainReader& reader, const Owner* viewer) {
  const Tx& tx = *stored.tx;
  const BriefHeader& header = stored.header();
  const Outputs known = outputsNamedBy(stored, reader);
  Json json = describePlace(header, reader);
  json.add("id", toHex(tx.id));
  json.add("block", Json::object({{"hash", toHex(header.hash)}, {"height", header.height}}));
  json.add("size", tx.size);
  json.add("valid", tx.valid);
  addInputs(json, tx, known, reader.genesis(), viewer);
  addOutputs(json, tx, reader, viewer);
  json.add("fee", feeOf(tx, known));
  addEffects(json, stored, reader);
  const std::optional<Json> scripts = describeScripts(stored, known, reader);
  json.add("scripts", scripts.value_or(Json::array()));
  if (!scripts) json.add("unknownScripts", tx.witnesses.redeemers.size());
  if (viewer && knowsInputsOf(*viewer, stored, known, reader)) {
    if (auto change = historyEntry(*viewer, reader, stored, known)) json.add("change", std::move(*change));
  }
  return json;
}

}  // namespace perdix::wallet
