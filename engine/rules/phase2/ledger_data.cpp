#include "rules/phase2/ledger_data.hpp"

#include "chain/address.hpp"
#include "plutus/well_formed.hpp"

namespace perdix::rules {
namespace {

using namespace chain;
using plutus::Value;

Value stakingHash(const LedgerData& data, const Credential& credential) {
  return data.constr(0, {data.credential(credential)});
}

Value stakeOf(const LedgerData& data, const Address& address) {
  if (address.stake) return data.just(stakingHash(data, *address.stake));
  if (!address.pointer) return data.nothing();
  const auto [slot, tx, certificate] = *address.pointer;
  return data.just(data.constr(1, {data.integer(slot), data.integer(tx), data.integer(certificate)}));
}

Value datumOf(const LedgerData& data, const Output& output) {
  if (!output.inlineDatum.empty()) return data.constr(2, {data.decodeOnce(output.inlineDatum)});
  return output.datumHash.empty() ? data.constr(0) : data.constr(1, {data.bytes(output.datumHash)});
}

/// `DCert`, of V1 and V2, which has only the certificates of Shelley and drops Conway's deposits.
struct LegacyCertificate {
  const LedgerData& data;

  Value operator()(const cert::Stake& stake) const {
    if (stake.drep || (stake.registers && stake.pool)) unsupported();
    const Value account = data.account(stake.account);
    return stake.pool ? data.constr(2, {account, data.bytes(*stake.pool)}) : data.constr(0, {account});
  }
  Value operator()(const cert::Deregister& it) const { return data.constr(1, {data.account(it.account)}); }
  Value operator()(const cert::RegisterPool& it) const {
    return data.constr(3, {data.bytes(it.params.id), data.bytes(it.params.vrfKeyHash)});
  }
  Value operator()(const cert::RetirePool& it) const {
    return data.constr(4, {data.bytes(it.pool), data.integer(it.epoch)});
  }
  Value operator()(const cert::GenesisDelegation&) const { return data.constr(5); }
  Value operator()(const cert::InstantRewards&) const { return data.constr(6); }
  Value operator()(const auto&) const { unsupported(); }

  [[noreturn]] static void unsupported() {
    refuseTranslation("CertificateNotSupported", "a Plutus V1 or V2 script cannot be shown Conway's certificates");
  }
};

/// `TxCert`, of V3.
struct ConwayCertificate {
  const LedgerData& data;
  u32 protocol;

  Value operator()(const cert::Stake& stake) const {
    const Value account = data.account(stake.account);
    if (!stake.pool && !stake.drep) return data.constr(0, {account, statedAmount(stake.deposit)});
    if (!stake.registers) return data.constr(2, {account, delegatee(stake)});
    return data.constr(3, {account, delegatee(stake), data.integer(*stake.deposit)});
  }
  Value operator()(const cert::Deregister& it) const {
    return data.constr(1, {data.account(it.account), statedAmount(it.refund)});
  }
  Value operator()(const cert::RegisterDRep& it) const {
    return data.constr(4, {data.credential(it.drep), data.integer(it.deposit)});
  }
  Value operator()(const cert::UpdateDRep& it) const { return data.constr(5, {data.credential(it.drep)}); }
  Value operator()(const cert::DeregisterDRep& it) const {
    return data.constr(6, {data.credential(it.drep), data.integer(it.refund)});
  }
  Value operator()(const cert::RegisterPool& it) const {
    return data.constr(7, {data.bytes(it.params.id), data.bytes(it.params.vrfKeyHash)});
  }
  Value operator()(const cert::RetirePool& it) const {
    return data.constr(8, {data.bytes(it.pool), data.integer(it.epoch)});
  }
  Value operator()(const cert::AuthorizeHotKey& it) const {
    return data.constr(9, {data.credential(it.cold), data.credential(it.hot)});
  }
  Value operator()(const cert::ResignCommittee& it) const { return data.constr(10, {data.credential(it.cold)}); }
  Value operator()(const auto&) const {
    refuseTranslation("CertificateNotSupported",
                      "a Plutus V3 script cannot be shown a certificate that Conway removed");
  }

  /// Protocol 9 left these out by mistake.
  Value statedAmount(std::optional<Lovelace> amount) const {
    return has(protocol, feature::kDepositsHiddenFromScripts) ? data.nothing() : data.maybeAmount(amount);
  }

  Value delegatee(const cert::Stake& stake) const {
    if (!stake.drep) return data.constr(0, {data.bytes(*stake.pool)});
    if (!stake.pool) return data.constr(1, {data.drep(*stake.drep)});
    return data.constr(2, {data.bytes(*stake.pool), data.drep(*stake.drep)});
  }
};

}  // namespace

Value LedgerData::credential(const Credential& credential) const {
  return constr(credential.isScript() ? 1 : 0, {bytes(credential.hash)});
}

Value LedgerData::account(const Credential& credential) const {
  return isV3() ? this->credential(credential) : stakingHash(*this, credential);
}

Value LedgerData::value(std::optional<Lovelace> ada, ByteView multiAsset) const {
  std::vector<Value> policies, names;
  if (ada) {
    const Value amount = entry(bytes({}), integer(*ada));
    policies.push_back(entry(bytes({}), map({&amount, 1})));
  }
  const std::vector<Asset> assets = decodeAssets(multiAsset);
  for (size_t i = 0; i < assets.size(); ++i) {
    names.push_back(entry(bytes(assets[i].name), integer(assets[i].quantity)));
    if (i + 1 < assets.size() && equal(assets[i].policy, assets[i + 1].policy)) continue;
    policies.push_back(entry(bytes(assets[i].policy), map(names)));
    names.clear();
  }
  return map(policies);
}

std::optional<Value> LedgerData::output(const Output& output) const {
  const Address address = Address::parse(output.address);
  if (address.byron) return std::nullopt;
  const Value owner = constr(0, {credential(address.payment), stakeOf(*this, address)});
  const Value amount = value(output.lovelace, output.assets);
  if (isV1()) return constr(0, {owner, amount, output.datumHash.empty() ? nothing() : just(bytes(output.datumHash))});
  const Value script = output.referenceScript ? just(bytes(plutus::hashOf(*output.referenceScript))) : nothing();
  return constr(0, {owner, amount, datumOf(*this, output), script});
}

Value LedgerData::certificate(const Certificate& certificate) const {
  if (isV3()) return std::visit(ConwayCertificate{*this, protocol_}, certificate);
  return std::visit(LegacyCertificate{*this}, certificate);
}

}  // namespace perdix::rules
