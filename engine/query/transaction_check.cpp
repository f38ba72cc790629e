#include "query/transaction_check.hpp"

#include "chainstate/working_state.hpp"
#include "ledger/excerpt.hpp"
#include "ledger/governance/actions.hpp"
#include "ledger/persistence.hpp"
#include "query/checked_effect.hpp"
#include "query/effect.hpp"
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
  u16 index = 0;
  for (const Output& output : tx.outputs) {
    Json view = describeOutput({tx.id, index++}, output, genesis, viewer);
    addAttachments(view, output);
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

std::string voterName(const Voter& voter) {
  if (voter.role == Voter::Role::Pool) return poolName(voter.credential.hash);
  const bool drep = voter.role == Voter::Role::DRep;
  return governanceName(drep ? GovernanceRole::DRep : GovernanceRole::CommitteeHot, voter.credential);
}

void addGovernance(Json& json, const Tx& tx, const Owner* viewer) {
  constexpr const char* choices[] = {"no", "yes", "abstain"};
  Json votes = Json::array();
  for (const auto& [voter, cast] : tx.votes) {
    for (const auto& [action, vote] : cast) {
      Json described = Json::object(
          {{"voter", voterName(voter)}, {"action", toText(action)}, {"vote", choices[static_cast<size_t>(vote)]}});
      if (viewer) described.add("own", voter.role == Voter::Role::DRep && isOwnDRep(voter.credential, *viewer));
      votes.push(std::move(described));
    }
  }
  Json proposals = Json::array();
  for (const Proposal& proposal : tx.proposals) {
    Json described = Json::object({{"kind", ledger::governance::describe(proposal.action)},
                                   {"deposit", toText(proposal.deposit)},
                                   {"returnAddress", toText(proposal.returnAccount)}});
    if (viewer) described.add("own", proposal.returnAccount.credential == viewer->stake);
    proposals.push(std::move(described));
  }
  json.add("votes", std::move(votes));
  json.add("proposals", std::move(proposals));
}

Json describeVerdict(const Tx& tx, const rules::Verdict& verdict, const BlockReader& reader, const Owner* viewer) {
  const std::optional<RuleViolation>& violation = verdict.violation;
  const std::optional<Slot> expiry = firstInvalidSlot(tx);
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
       {"signers", Json::object({{"required", describeKeys(verdict.signers.required)},
                                 {"optional", describeKeys(verdict.signers.optional)}})}});
  addCheckedOutputs(json, tx, verdict, reader.genesis(), viewer);
  addGovernance(json, tx, viewer);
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
  std::vector<ByteView> waiting;
  for (const Bytes& bytes : request.after) {
    try {
      // It may be among those that wait, and would then find its own inputs spent.
      if (txs.emplace_back(decodeUnconfirmed(bytes, state.era)).id != txs.front().id) waiting.emplace_back(bytes);
    } catch (const Error&) {
      continue;  // A hard fork can leave one behind.
    }
  }
  ledger::restoreNamedBy(txs, state, records, [&tables](const Credential& credential) {
    const std::optional<Bytes> stored = tables.find(index::kAccounts, index::keyOf(credential));
    return stored ? codec::decode<ledger::Account>(*stored) : ledger::Account();
  });

  const std::optional<consensus::Tip>& tip = reader.summary().position.tip;
  rules::Trial trial(
      std::move(state), reader.genesis(),
      [&tables](const OutRef& ref) { return tables.find(index::kUtxo, index::keyOf(ref)); },
      nextSlot(request.now, reader), tip ? std::optional(tip->slot) : std::nullopt);
  for (const ByteView bytes : waiting) trial.addIfValid(bytes);
  const std::optional<Owner> viewer = request.viewer ? std::optional(withUnusedKeys(*request.viewer)) : std::nullopt;
  using enum rules::Trial::Signatures;
  return describeVerdict(txs.front(), trial.judge(txs.front(), request.mayBeUnsigned ? MayBeMissing : Required), reader,
                         viewer ? &*viewer : nullptr);
}

}  // namespace perdix::query
