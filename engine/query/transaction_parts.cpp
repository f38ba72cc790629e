#include "query/transaction_parts.hpp"

#include <limits>

#include "crypto/hash.hpp"
#include "query/governance_parts.hpp"
#include "query/message.hpp"
#include "query/names.hpp"
#include "query/native_script_view.hpp"
#include "query/value.hpp"

namespace perdix::query {
namespace {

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

  static Json anchored(Json json, const std::optional<Anchor>& anchor) {
    if (anchor) json.add("anchor", describeAnchor(*anchor));
    return json;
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
  Json operator()(const cert::ResignCommittee& c) const {
    return anchored(member("Resign from committee", c.cold), c.anchor);
  }
  Json operator()(const cert::RegisterDRep& c) const { return anchored(drep("Register DRep", c.drep), c.anchor); }
  Json operator()(const cert::DeregisterDRep& c) const { return drep("Deregister DRep", c.drep); }
  Json operator()(const cert::UpdateDRep& c) const { return anchored(drep("Update DRep", c.drep), c.anchor); }
};

Json describeOutRefs(const std::vector<OutRef>& refs) {
  Json list = Json::array();
  for (const OutRef& ref : refs) list.push(describeOutRef(ref));
  return list;
}

Json describeWitnessScripts(const Tx& tx) {
  Json scripts = Json::array();
  for (const Script& script : tx.witnesses.scripts) {
    Json json = Json::object({{"hash", toHex(script.hash())}});
    if (script.language == ScriptLanguage::Native) {
      json.add("native", describeNativeScript(script.bytes));
    } else {
      json.add("plutusVersion", static_cast<unsigned>(script.language));
    }
    scripts.push(std::move(json));
  }
  return scripts;
}

}  // namespace

Json describeOutRef(const OutRef& ref) { return Json::object({{"tx", toHex(ref.tx)}, {"index", ref.index}}); }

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

void addAttachments(Json& json, const Output& output) {
  if (!output.datumHash.empty() || !output.inlineDatum.empty() || output.referenceScript)
    json.add("cbor", toHex(output.raw));
  if (output.referenceScript) json.add("scriptSize", output.referenceScript->bytes.size());
}

Datums datumsOf(const Tx& tx) {
  Datums datums;
  for (const ByteView datum : tx.witnesses.datums) datums.emplace(crypto::blake2b256(datum), datum);
  return datums;
}

void addDatum(Json& json, const Output& output, const Datums& datums) {
  if (!output.inlineDatum.empty()) json.add("datum", toHex(output.inlineDatum));
  if (output.datumHash.empty()) return;
  json.add("datumHash", toHex(output.datumHash));
  const auto found = datums.find(Hash32::from(output.datumHash));
  if (found != datums.end()) json.add("datum", toHex(found->second));
}

Json describeCertificate(const Certificate& certificate, const Genesis& genesis) {
  return std::visit(CertificateDescriber{genesis}, certificate);
}

Json describeWithdrawals(const Tx& tx, const Owner* viewer) {
  Json withdrawals = Json::array();
  for (const auto& [account, amount] : tx.withdrawals) {
    Json withdrawal = Json::object({{"stakeAddress", toText(account)}, {"lovelace", toText(amount)}});
    if (viewer) withdrawal.add("own", viewer->hasAccount() && viewer->stake == account.credential);
    withdrawals.push(std::move(withdrawal));
  }
  return withdrawals;
}

Json describeUnits(const ExUnits& units) {
  return Json::object({{"memory", toText(units.memory)}, {"steps", toText(units.steps)}});
}

Json describeScriptRuns(std::span<const rules::ScriptRun> runs) {
  constexpr const char* purposes[] = {"spend", "mint", "certify", "withdraw", "vote", "propose"};
  Json scripts = Json::array();
  for (const rules::ScriptRun& run : runs) {
    scripts.push(Json::object({{"purpose", purposes[static_cast<size_t>(run.use.purpose)]},
                               {"index", run.use.index},
                               {"hash", toHex(run.use.hash)},
                               {"language", format("Plutus V{}", static_cast<unsigned>(run.language))},
                               {"budget", describeUnits(run.budget)},
                               {"used", describeUnits(run.used)},
                               {"failure", run.failure ? Json(*run.failure) : Json()}}));
  }
  return scripts;
}

void addMetadata(Json& json, const Tx& tx) {
  const ByteView metadata = tx.auxiliary.empty() ? ByteView() : metadataIn(tx.auxiliary);
  if (!metadata.empty()) json.add("metadata", toHex(metadata));
  if (auto lines = messageOf(tx)) json.add("message", std::move(*lines));
}

Json describeStated(const Tx& tx, const Genesis& genesis) {
  const OutRef returned{tx.id, static_cast<u16>(tx.outputs.size())};
  Json signers = Json::array();
  for (const KeyHash& key : tx.requiredSigners) signers.push(toHex(key));
  Json stated =
      Json::object({{"inputs", describeOutRefs(tx.inputs)},
                    {"collateral", describeOutRefs(tx.collateral)},
                    {"referenceInputs", describeOutRefs(tx.referenceInputs)},
                    {"collateralReturn",
                     tx.collateralReturn ? describeOutput(returned, *tx.collateralReturn, genesis, nullptr) : Json()},
                    {"requiredSigners", std::move(signers)},
                    {"networkId", tx.network ? Json(unsigned{*tx.network}) : Json()},
                    {"scriptDataHash", tx.scriptDataHash ? Json(toHex(*tx.scriptDataHash)) : Json()},
                    {"scripts", describeWitnessScripts(tx)}});
  if (tx.totalCollateral) stated.add("totalCollateral", toText(*tx.totalCollateral));
  return stated;
}

std::optional<Slot> firstInvalidSlot(const Tx& tx) {
  if (!tx.validUntil || !has(tx.era, feature::kMandatoryTtl)) return tx.validUntil;
  return *tx.validUntil == Slot::max() ? Slot::max() : *tx.validUntil + 1;
}

}  // namespace perdix::query
