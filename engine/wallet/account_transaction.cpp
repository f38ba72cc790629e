#include "wallet/account_transaction.hpp"

#include "chain/address_text.hpp"
#include "wallet/message.hpp"
#include "wallet/own_deposits.hpp"
#include "wallet/transaction_parts.hpp"
#include "wallet/transaction_view.hpp"
#include "wallet/value.hpp"

namespace perdix::wallet {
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
  if (tx.valid && tx.era != Era::Byron) return toText(tx.fee);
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

}  // namespace

Json accountTransaction(Json entry, const Owner& owner, const ChainReader& reader, const StoredTx& stored,
                        const std::map<OutRef, StoredOutput>& outputs) {
  const Tx& tx = *stored.tx;
  const auto isOwn = [&](const OutRef& input) {
    const auto known = outputs.find(input);
    return known != outputs.end() && owner.owns(known->second.output.address);
  };
  const bool spends = std::ranges::any_of(tx.spent(), isOwn);
  const bool funded = spends && std::ranges::all_of(tx.spent(), isOwn);

  entry.add("epoch", reader.calendar().epochOf(stored.header().slot));
  entry.add("height", stored.header().height);
  entry.add("funding", funded ? "own" : spends ? "shared" : "foreign");
  entry.add("fee", feePaidBy(stored, outputs, reader));
  addDeposits(entry, stored, funded, owner, reader);
  entry.add("donation", toText(tx.valid ? tx.donation : 0));
  entry.add("mint", Value::of(0, tx.valid ? tx.mint : ByteView()).assetsJson());
  entry.add("certificates", ownCertificates(tx, owner, reader.genesis()));
  addRecipients(entry, tx, spends, owner);
  if (auto lines = messageOf(tx)) entry.add("message", std::move(*lines));
  return entry;
}

}  // namespace perdix::wallet
