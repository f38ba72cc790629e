#include "wallet/transaction_view.hpp"

#include <limits>

#include "rules/rules.hpp"
#include "wallet/chain_view.hpp"
#include "wallet/history.hpp"
#include "wallet/names.hpp"
#include "wallet/value.hpp"

namespace perdix::wallet {
namespace {

/// Some of a transaction's inputs, looked up.
struct Resolved {
  std::vector<StoredOutput> stored;
  std::vector<Output> outputs;

  Resolved(const std::vector<OutRef>& refs, ChainReader& reader) {
    for (const OutRef& ref : refs) outputs.push_back(stored.emplace_back(reader.output(ref)).output);
  }
};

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
Json describeScripts(const StoredTx& stored, ChainReader& reader) {
  Json scripts = Json::array();
  const Tx& tx = *stored.tx;
  if (tx.witnesses.redeemers.empty()) return scripts;

  const Slot slot = stored.header().slot;
  const rules::Environment environment{reader.genesis(), reader.calendar(), reader.opening(slot).params};
  const Resolved inputs(tx.inputs, reader);
  const Resolved collateral(tx.collateral, reader);
  const Resolved references(tx.referenceInputs, reader);
  const ledger::TxEffects effects;
  const rules::TxContext context{environment, tx,   {inputs.outputs, collateral.outputs, references.outputs},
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

/// The inputs, the outputs, and the fee that they imply where the transaction does not state what it paid.
void addFlows(Json& json, const Tx& tx, ChainReader& reader, const Owner* viewer) {
  i128 surplus = 0;
  Json inputs = Json::array();
  for (const OutRef& ref : tx.spent()) {
    const StoredOutput spent = reader.output(ref);
    Json input = describeOutput(ref, spent.output, reader.genesis(), viewer);
    input.add("fromGenesis", spent.fromGenesis);
    inputs.push(std::move(input));
    surplus += spent.output.lovelace;
  }
  Json outputs = Json::array();
  OutRef ref{tx.id, static_cast<u16>(tx.firstProducedIndex())};
  for (const Output& made : tx.produced()) {
    Json output = describeOutput(ref, made, reader.genesis(), viewer);
    const std::optional<StoredTx> spender = reader.findSpender(ref);
    output.add("spentBy", spender ? Json(toHex(spender->tx->id)) : Json());
    outputs.push(std::move(output));
    surplus -= made.lovelace;
    ++ref.index;
  }
  json.add("inputs", std::move(inputs));
  json.add("outputs", std::move(outputs));
  json.add("fee", toText(tx.valid && tx.era != Era::Byron ? i128{tx.fee} : surplus));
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

Json describeTransaction(const StoredTx& stored, ChainReader& reader, const Owner* viewer) {
  const Tx& tx = *stored.tx;
  const Header& header = stored.header();
  Json json = describePlace(header, reader);
  json.add("id", toHex(tx.id));
  json.add("block", Json::object({{"hash", toHex(header.hash)}, {"height", header.height}}));
  json.add("size", tx.size);
  json.add("valid", tx.valid);
  addFlows(json, tx, reader, viewer);
  addEffects(json, stored, reader);
  json.add("scripts", describeScripts(stored, reader));
  if (auto change = viewer ? historyEntry(*viewer, reader, stored) : std::nullopt)
    json.add("change", std::move(*change));
  return json;
}

}  // namespace perdix::wallet
