#include "query/transaction_check.hpp"

#include "chainstate/working_state.hpp"
#include "ledger/excerpt.hpp"
#include "ledger/persistence.hpp"
#include "query/checked_effect.hpp"
#include "query/effect.hpp"
#include "query/governance_parts.hpp"
#include "query/ledger_view.hpp"
#include "query/names.hpp"
#include "query/transaction_parts.hpp"
#include "query/unconfirmed.hpp"
#include "query/value.hpp"
#include "rules/trial.hpp"

namespace perdix::query {
namespace {

/// The last time that JavaScript's `Date` can hold.
constexpr i128 kEndOfTime = 8'640'000'000'000'000;

Json describeTime(std::optional<Slot> slot, const Calendar& calendar) {
  return slot ? Json(static_cast<i64>(std::min(calendar.timeOf(*slot), kEndOfTime))) : Json();
}

Json describeKeys(const std::set<KeyHash>& keys) {
  Json hashes = Json::array();
  for (const KeyHash& key : keys) hashes.push(toHex(key));
  return hashes;
}

void addCheckedOutputs(Json& json, const Tx& tx, const rules::Verdict& verdict, const Genesis& genesis,
                       const Owner* viewer) {
  std::set<OutRef> unknown;
  const auto describeKnown = [&](const std::vector<OutRef>& refs) {
    Json outputs = Json::array();
    for (const OutRef& ref : refs) {
      if (const auto found = verdict.known.find(ref); found != verdict.known.end()) {
        outputs.push(describeOutput(ref, found->second, genesis, viewer));
      } else {
        unknown.insert(ref);
      }
    }
    return outputs;
  };
  json.add("inputs", describeKnown(tx.inputs));
  json.add("collateral", describeKnown(tx.collateral));
  json.add("referenceInputs", describeKnown(tx.referenceInputs));
  Json unknownInputs = Json::array();
  for (const OutRef& ref : unknown) unknownInputs.push(describeOutRef(ref));
  json.add("unknownInputs", std::move(unknownInputs));

  Json outputs = Json::array();
  const Datums datums = datumsOf(tx);
  u16 index = 0;
  for (const Output& output : tx.outputs) {
    Json view = describeOutput({tx.id, index++}, output, genesis, viewer);
    addAttachments(view, output);
    addDatum(view, output, datums);
    outputs.push(std::move(view));
  }
  json.add("outputs", std::move(outputs));
  json.add("collateralReturn",
           tx.collateralReturn ? describeOutput({tx.id, index}, *tx.collateralReturn, genesis, viewer) : Json());
}

Json describePoolTerms(const PoolParams& pool, const Owner* viewer) {
  Json terms = Json::object({{"pledge", toText(pool.pledge)},
                             {"cost", toText(pool.cost)},
                             {"margin", describeRatio(pool.margin)},
                             {"rewardAddress", toText(pool.rewardAccount)},
                             {"owners", describeKeys(pool.owners)}});
  if (!viewer) return terms;
  terms.add("owner", std::ranges::any_of(pool.owners, [viewer](const KeyHash& key) { return isOwnKey(key, *viewer); }));
  terms.add("paid", pool.rewardAccount.credential == viewer->stake);
  return terms;
}

/// What a wallet needs of a certificate in order to tell what it does to an account.
void addCertificateDetails(Json& json, const Certificate& certificate, const Owner* viewer) {
  if (viewer) json.add("own", isOwnCertificate(certificate, *viewer));
  if (const auto* stake = std::get_if<cert::Stake>(&certificate); stake && stake->registers)
    json.add("registered", true);
  if (std::holds_alternative<cert::Deregister>(certificate)) json.add("registered", false);
  if (const auto* pool = std::get_if<cert::RegisterPool>(&certificate))
    json.add("terms", describePoolTerms(pool->params, viewer));
}

Json describeCheckedCertificates(const Tx& tx, const rules::Verdict& verdict, const Genesis& genesis,
                                 const Owner* viewer) {
  Json certificates = Json::array();
  for (size_t i = 0; i < tx.certificates.size(); ++i) {
    Json certificate = describeCertificate(tx.certificates[i], genesis);
    certificate.add("deposit", toText(lockedBy(i, verdict)));
    addCertificateDetails(certificate, tx.certificates[i], viewer);
    certificates.push(std::move(certificate));
  }
  return certificates;
}

Json describeVerdict(const Tx& tx, const rules::Verdict& verdict, const BlockReader& reader, const Owner* viewer) {
  const std::optional<RuleViolation>& violation = verdict.violation;
  const std::optional<Slot> expiry = firstInvalidSlot(tx);
  Json signers = Json::object(
      {{"required", describeKeys(verdict.signers.required)}, {"optional", describeKeys(verdict.signers.optional)}});
  if (!verdict.mintingSigners.empty()) signers.add("minting", describeKeys(verdict.mintingSigners));
  Json json = Json::object(
      {{"id", toHex(tx.id)},
       {"size", tx.size},
       {"violation", violation ? Json::object({{"rule", violation->rule()}, {"message", violation->what()}}) : Json()},
       {"valid", tx.valid},
       {"fee", toText(tx.fee)},
       {"minimumFee", verdict.minimumFee ? Json(toText(*verdict.minimumFee)) : Json()},
       {"deposits", toText(verdict.deposits.paid)},
       {"refunds", toText(verdict.deposits.refunded)},
       {"donation", toText(tx.donation)},
       {"withdrawals", describeWithdrawals(tx, viewer)},
       {"mint", Value::of({}, tx.mint).assetsJson()},
       {"certificates", describeCheckedCertificates(tx, verdict, reader.genesis(), viewer)},
       {"scripts", describeScriptRuns(verdict.scripts)},
       {"validFrom", describeTime(tx.validFrom, reader.calendar())},
       {"expiresAt", describeTime(expiry, reader.calendar())},
       {"expiresSlot", expiry ? Json(*expiry) : Json()},
       {"stated", describeStated(tx, reader.genesis())},
       {"signers", std::move(signers)}});
  addCheckedOutputs(json, tx, verdict, reader.genesis(), viewer);
  json.add("votes", describeVotes(tx, viewer));
  json.add("proposals", describeProposals(tx, viewer));
  addMetadata(json, tx);
  if (viewer) json.add("effect", describeEffect(tx, verdict, *viewer));
  return json;
}

}  // namespace

Json checkTransaction(const CheckRequest& request, const BlockReader& reader, Scheduler& scheduler) {
  const store::Tables& tables = reader.tables();
  const chainstate::StoredRecords records(tables, scheduler);
  ledger::State state = ledger::restoreSmallParts(records);

  std::vector<Tx> txs{decodeUnconfirmed(request.cbor, state.era)};
  using enum rules::Trial::Signatures;
  std::vector<std::pair<ByteView, rules::Trial::Signatures>> waiting;
  const auto queue = [&](const Bytes& bytes, rules::Trial::Signatures signatures) {
    try {
      // It may be among those that wait, and would then find its own inputs spent.
      if (txs.emplace_back(decodeUnconfirmed(bytes, state.era)).id != txs.front().id)
        waiting.emplace_back(bytes, signatures);
    } catch (const Error&) {
      return;  // A hard fork can leave one behind.
    }
  };
  for (const Bytes& bytes : request.after) queue(bytes, Required);
  for (const Bytes& bytes : request.afterUnsigned) queue(bytes, MayBeMissing);
  ledger::restoreNamedBy(txs, state, records, [&tables](const Credential& credential) {
    const std::optional<Bytes> stored = tables.find(index::kAccounts, index::keyOf(credential));
    return stored ? codec::decode<ledger::Account>(*stored) : ledger::Account();
  });

  const std::optional<consensus::Tip>& tip = reader.summary().position.tip;
  rules::Trial trial(
      std::move(state), reader.genesis(),
      [&tables](const OutRef& ref) { return tables.find(index::kUtxo, index::keyOf(ref)); },
      nextSlot(request.now, reader), tip ? std::optional(tip->slot) : std::nullopt);
  for (const auto& [bytes, signatures] : waiting) trial.addIfValid(bytes, signatures);
  const std::optional<Owner> viewer = request.viewer ? std::optional(withUnusedKeys(*request.viewer)) : std::nullopt;
  return describeVerdict(txs.front(), trial.judge(txs.front(), request.mayBeUnsigned ? MayBeMissing : Required), reader,
                         viewer ? &*viewer : nullptr);
}

}  // namespace perdix::query
