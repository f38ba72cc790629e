#include "rules/scripts.hpp"

#include "chain/address.hpp"
#include "crypto/hash.hpp"
#include "plutus/well_formed.hpp"

namespace perdix::rules {
namespace {

struct AuthorOf {
  using Author = std::optional<Credential>;
  static Credential key(const KeyHash& hash) { return {Credential::Kind::Key, hash}; }

  Author operator()(const cert::Stake& stake) const {
    // Anyone may register an account with Shelley's certificate, which states no deposit.
    return stake.registers && !stake.deposit ? Author() : stake.account;
  }
  Author operator()(const cert::Deregister& deregistration) const { return deregistration.account; }
  Author operator()(const cert::RegisterPool& registration) const { return key(registration.params.id); }
  Author operator()(const cert::RetirePool& retirement) const { return key(retirement.pool); }
  Author operator()(const cert::GenesisDelegation& delegation) const { return key(delegation.genesisKey); }
  Author operator()(const cert::InstantRewards&) const { return std::nullopt; }
  Author operator()(const cert::AuthorizeHotKey& authorization) const { return authorization.cold; }
  Author operator()(const cert::ResignCommittee& resignation) const { return resignation.cold; }
  Author operator()(const cert::RegisterDRep& registration) const { return registration.drep; }
  Author operator()(const cert::DeregisterDRep& deregistration) const { return deregistration.drep; }
  Author operator()(const cert::UpdateDRep& update) const { return update.drep; }
};

void needIfScript(std::vector<ScriptUse>& needed, Purpose purpose, u32 index, const Credential& credential) {
  if (credential.isScript()) needed.push_back({purpose, index, credential.hash});
}

void needForCertificates(std::vector<ScriptUse>& needed, const Tx& tx) {
  // Before Conway a certificate can be repeated, and every copy then uses the redeemer of the first. Scripts
  // approve only delegations and deregistrations there, so an account and a pool tell any two apart.
  std::map<std::pair<ScriptHash, std::optional<PoolId>>, u32> firstCopies;
  for (u32 index = 0; index < tx.certificates.size(); ++index) {
    const auto author = authorOf(tx.certificates[index]);
    if (!author || !author->isScript()) continue;
    u32 redeemer = index;
    if (has(tx.era, feature::kRepeatedCertificates)) {
      const auto* delegation = std::get_if<cert::Stake>(&tx.certificates[index]);
      redeemer =
          firstCopies.try_emplace({author->hash, delegation ? delegation->pool : std::nullopt}, index).first->second;
    }
    needed.push_back({Purpose::Certify, redeemer, author->hash});
  }
}

void needForMinting(std::vector<ScriptUse>& needed, const Tx& tx) {
  u32 index = 0;
  ByteView previous;
  for (const Asset& asset : decodeAssets(tx.mint)) {
    if (!equal(asset.policy, previous)) needed.push_back({Purpose::Mint, index++, ScriptHash::from(asset.policy)});
    previous = asset.policy;
  }
}

std::vector<ScriptUse> scriptsNeeded(const Tx& tx, std::span<const Output> inputs) {
  std::vector<ScriptUse> needed;
  for (u32 index = 0; index < inputs.size(); ++index) {
    needIfScript(needed, Purpose::Spend, index, Address::parse(inputs[index].address).payment);
  }
  for (u32 index = 0; index < tx.withdrawals.size(); ++index) {
    needIfScript(needed, Purpose::Withdraw, index, tx.withdrawals[index].account.credential);
  }
  needForCertificates(needed, tx);
  needForMinting(needed, tx);
  for (u32 index = 0; const auto& [voter, votes] : tx.votes) {
    needIfScript(needed, Purpose::Vote, index++, voter.credential);
  }
  for (u32 index = 0; index < tx.proposals.size(); ++index) {
    if (const auto& guardrails = tx.proposals[index].guardrails) {
      needed.push_back({Purpose::Propose, index, *guardrails});
    }
  }
  return needed;
}

}  // namespace

std::optional<Credential> authorOf(const Certificate& certificate) { return std::visit(AuthorOf{}, certificate); }

TxScripts scriptsOf(const TxContext& context) {
  TxScripts scripts;
  scripts.needed = scriptsNeeded(context.tx, context.resolved.inputs);

  const auto provide = [&](const Script& script, std::set<ScriptHash>& origin) {
    const ScriptHash hash = plutus::hashOf(script);
    scripts.provided.emplace(hash, script);
    origin.insert(hash);
  };
  for (const Script& script : context.tx.witnesses.scripts) provide(script, scripts.witnessed);
  for (const auto outputs : {context.resolved.inputs, context.resolved.references}) {
    for (const Output& output : outputs) {
      if (output.referenceScript) provide(*output.referenceScript, scripts.referenced);
    }
  }

  for (const ByteView datum : context.tx.witnesses.datums) scripts.datums.emplace(crypto::blake2b256(datum), datum);
  return scripts;
}

}  // namespace perdix::rules
