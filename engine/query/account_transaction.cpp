#include "query/account_transaction.hpp"

#include "chain/address_text.hpp"
#include "query/effect.hpp"
#include "query/governance_parts.hpp"
#include "query/message.hpp"
#include "query/past_deposits.hpp"
#include "query/transaction_parts.hpp"
#include "query/transaction_view.hpp"
#include "query/value.hpp"

namespace perdix::query {
namespace {

constexpr size_t kNamedRecipients = 10;

Json ownCertificates(const Tx& tx, const Owner& owner, const Genesis& genesis) {
  Json own = Json::array();
  if (!tx.valid || !owner.hasAccount()) return own;
  for (const Certificate& certificate : tx.certificates) {
    const auto* stake = std::get_if<cert::Stake>(&certificate);
    const auto* leaving = std::get_if<cert::Deregister>(&certificate);
    if (!(stake && stake->account == owner.stake) && !(leaving && leaving->account == owner.stake)) continue;
    const Json described = describeCertificate(certificate, genesis);
    Json brief = Json::object();
    for (const char* key : {"action", "pool", "drep"}) {
      if (const Json* value = described.find(key)) brief.add(key, *value);
    }
    own.push(std::move(brief));
  }
  return own;
}

/// Leaves out an empty list, as most transactions have.
void addUnlessEmpty(Json& entry, const char* key, Json list) {
  if (!list.items().empty()) entry.add(key, std::move(list));
}

/// The owner's votes, proposals and DRep certificates. Where it alone pays for the transaction, anyone's.
void addGovernance(Json& entry, const Tx& tx, const Owner& owner, Funding funding, const Genesis& genesis) {
  if (!tx.valid) return;
  const auto addConcerning = [&](const char* key, const Json& all) {
    Json kept = Json::array();
    for (const Json& part : all.items()) {
      if (funding == Funding::Own || part["own"].boolean()) kept.push(part);
    }
    addUnlessEmpty(entry, key, std::move(kept));
  };
  Json certificates = Json::array();
  for (const Certificate& certificate : tx.certificates) {
    if (!std::holds_alternative<cert::RegisterDRep>(certificate) &&
        !std::holds_alternative<cert::UpdateDRep>(certificate) &&
        !std::holds_alternative<cert::DeregisterDRep>(certificate)) {
      continue;
    }
    Json described = describeCertificate(certificate, genesis);
    described.add("own", isOwnCertificate(certificate, owner));
    certificates.push(std::move(described));
  }
  addConcerning("drepCertificates", certificates);
  addConcerning("votes", describeVotes(tx, &owner));
  addConcerning("proposals", describeProposals(tx, &owner));
}

void addAttached(Json& entry, const Tx& tx) {
  if (auto lines = messageOf(tx)) entry.add("message", std::move(*lines));
  addUnlessEmpty(entry, "metadataLabels", otherLabelsOf(tx));
  const auto datums = std::ranges::count_if(
      tx.produced(), [](const Output& output) { return !output.datumHash.empty() || !output.inlineDatum.empty(); });
  if (datums != 0) entry.add("datums", datums);
}

void addRecipients(Json& entry, const Tx& tx, bool spends, const Owner& owner) {
  size_t foreign = 0;
  std::vector<std::string> names;
  for (const Output& output : tx.produced()) {
    const Address address = Address::parse(output.address);
    if (owner.owns(address)) continue;
    ++foreign;
    if (!spends || names.size() == kNamedRecipients) continue;
    if (std::string name = toText(address); std::ranges::count(names, name) == 0) names.push_back(std::move(name));
  }
  Json recipients = Json::array();
  for (std::string& name : names) recipients.push(std::move(name));
  entry.add("foreignOutputs", foreign);
  entry.add("recipients", std::move(recipients));
}

/// A Byron transaction and a failed script state none, so all their inputs are needed.
Json feePaidBy(const StoredTx& stored, const std::map<OutRef, StoredOutput>& outputs, const ChainReader& reader) {
  const Tx& tx = *stored.tx;
  if (tx.valid && !isByron(tx.era)) return toText(tx.fee);
  std::map<OutRef, StoredOutput> spent;
  std::vector<Use> lacking;
  for (const OutRef& input : tx.spent()) {
    if (const auto known = outputs.find(input); known != outputs.end()) {
      spent.insert(*known);
    } else {
      lacking.push_back({input, stored.ref});
    }
  }
  spent.merge(reader.findOutputs(std::move(lacking)));
  return feeOf(tx, spent);
}

/// A `wallet` store may lack a stranger's output, but a redeemer tells too.
bool isHeldByScript(const OutRef& input, const StoredTx& stored, const ChainReader& reader) {
  const Tx& tx = *stored.tx;
  if (!tx.valid || isByron(tx.era)) return false;
  const auto redeems = [&](const Redeemer& it) {
    return it.purpose == Purpose::Spend && it.index < tx.inputs.size() && tx.inputs[it.index] == input;
  };
  if (std::ranges::any_of(tx.witnesses.redeemers, redeems)) return true;
  const auto found = reader.findOutputs({{input, stored.ref}});
  return !found.empty() && Address::parse(found.begin()->second.output.address).payment.isScript();
}

}  // namespace

Json accountTransaction(Json entry, const Owner& owner, const ChainReader& reader, const StoredTx& stored,
                        const std::map<OutRef, StoredOutput>& outputs) {
  const Tx& tx = *stored.tx;
  const OwnInput ownInput = ownAmong(outputs, owner);
  const Funding funding =
      fundingOf(tx, owner, ownInput, [&](const OutRef& input) { return isHeldByScript(input, stored, reader); });

  entry.add("epoch", reader.calendar().epochOf(stored.header().slot));
  entry.add("height", stored.header().height);
  entry.add("funding", nameOf(funding));
  entry.add("fee", feePaidBy(stored, outputs, reader));
  addDeposits(entry, tx, owner, funding, PastDeposits(stored, owner, reader));
  entry.add("donation", toText(tx.valid ? tx.donation : Lovelace{}));
  entry.add("mint", Value::of({}, tx.valid ? tx.mint : ByteView()).assetsJson());
  entry.add("certificates", ownCertificates(tx, owner, reader.genesis()));
  addRecipients(entry, tx, funding != Funding::Foreign, owner);
  addGovernance(entry, tx, owner, funding, reader.genesis());
  addAttached(entry, tx);
  return entry;
}

}  // namespace perdix::query
