#include "query/governance_parts.hpp"

#include "chain/param_text.hpp"
#include "chain/vote_anchors.hpp"
#include "ledger/governance/actions.hpp"
#include "query/effect.hpp"
#include "query/ledger_view.hpp"
#include "query/metadata_map.hpp"
#include "query/names.hpp"

namespace perdix::query {
namespace {

constexpr u64 kVotesField = 19;

/// By `ParamKey`, as cardano-cli names them.
constexpr const char* kParamNames[] = {"txFeePerByte",
                                       "txFeeFixed",
                                       "maxBlockBodySize",
                                       "maxTxSize",
                                       "maxBlockHeaderSize",
                                       "stakeAddressDeposit",
                                       "stakePoolDeposit",
                                       "poolRetireMaxEpoch",
                                       "stakePoolTargetNum",
                                       "poolPledgeInfluence",
                                       "monetaryExpansion",
                                       "treasuryCut",
                                       "decentralization",
                                       "extraPraosEntropy",
                                       "protocolVersion",
                                       "minUTxOValue",
                                       "minPoolCost",
                                       "utxoCostPerByte",
                                       "costModels",
                                       "executionUnitPrices",
                                       "maxTxExecutionUnits",
                                       "maxBlockExecutionUnits",
                                       "maxValueSize",
                                       "collateralPercentage",
                                       "maxCollateralInputs",
                                       "poolVotingThresholds",
                                       "dRepVotingThresholds",
                                       "committeeMinSize",
                                       "committeeMaxTermLength",
                                       "govActionLifetime",
                                       "govActionDeposit",
                                       "dRepDeposit",
                                       "dRepActivity",
                                       "minFeeRefScriptCostPerByte"};
static_assert(std::size(kParamNames) == static_cast<size_t>(ParamKey::RefScriptCostPerByte) + 1);

std::string voterName(const Voter& voter) {
  if (voter.role == Voter::Role::Pool) return poolName(voter.credential.hash);
  const bool drep = voter.role == Voter::Role::DRep;
  return governanceName(drep ? GovernanceRole::DRep : GovernanceRole::CommitteeHot, voter.credential);
}

struct ActionDescriber {
  const ProtocolParams* present;

  static Json ofType(const char* type) { return Json::object({{"type", type}}); }
  static std::string memberName(const Credential& cold) { return governanceName(GovernanceRole::CommitteeCold, cold); }

  Json operator()(const action::ParameterChange& change) const {
    Json changes = Json::array();
    for (size_t number = 0; number < std::size(kParamNames); ++number) {
      const auto key = static_cast<ParamKey>(number);
      if (!change.update.has(key)) continue;
      Json entry = Json::object({{"name", kParamNames[number]}, {"value", paramText(key, change.update.values)}});
      if (present) entry.add("present", paramText(key, *present));
      changes.push(std::move(entry));
    }
    return Json::object({{"type", "parameterChange"}, {"changes", std::move(changes)}});
  }
  Json operator()(const action::HardFork& fork) const {
    return Json::object({{"type", "hardFork"}, {"major", fork.version.major}, {"minor", fork.version.minor}});
  }
  Json operator()(const action::TreasuryWithdrawals& paid) const {
    Json withdrawals = Json::array();
    for (const auto& [account, amount] : paid.amounts)
      withdrawals.push(Json::object({{"stakeAddress", toText(account)}, {"lovelace", toText(amount)}}));
    return Json::object({{"type", "treasuryWithdrawals"}, {"withdrawals", std::move(withdrawals)}});
  }
  Json operator()(const action::NoConfidence&) const { return ofType("noConfidence"); }
  Json operator()(const action::UpdateCommittee& update) const {
    Json added = Json::array();
    for (const auto& [member, lastEpoch] : update.added)
      added.push(Json::object({{"member", memberName(member)}, {"lastEpoch", std::to_string(lastEpoch.number())}}));
    Json removed = Json::array();
    for (const Credential& member : update.removed) removed.push(memberName(member));
    return Json::object({{"type", "updateCommittee"},
                         {"added", std::move(added)},
                         {"removed", std::move(removed)},
                         {"threshold", describeRatio(update.threshold)}});
  }
  Json operator()(const action::NewConstitution& replacement) const {
    const Constitution& constitution = replacement.constitution;
    return Json::object({{"type", "newConstitution"},
                         {"anchor", describeAnchor(constitution.anchor)},
                         {"guardrails", constitution.guardrails ? Json(toHex(*constitution.guardrails)) : Json()}});
  }
  Json operator()(const action::Info&) const { return ofType("info"); }
};

}  // namespace

Json describeAnchor(const Anchor& anchor) { return Json::object({{"url", anchor.url}, {"hash", toHex(anchor.hash)}}); }

Json describeVote(const Voter& voter, Vote vote) {
  constexpr const char* choices[] = {"no", "yes", "abstain"};
  return Json::object({{"voter", voterName(voter)}, {"vote", choices[static_cast<size_t>(vote)]}});
}

Json describeProposal(const ActionId& id, const Proposal& proposal, const ProtocolParams* present) {
  return Json::object({{"id", toText(id)},
                       {"kind", ledger::governance::describe(proposal.action)},
                       {"deposit", toText(proposal.deposit)},
                       {"returnAddress", toText(proposal.returnAccount)},
                       {"anchor", describeAnchor(proposal.anchor)},
                       {"content", std::visit(ActionDescriber{present}, proposal.action)}});
}

Json describeVotes(const Tx& tx, const Owner* viewer) {
  Json votes = Json::array();
  if (tx.votes.empty()) return votes;
  const auto anchors = decodeVoteAnchors(valueAtNumber(tx.body, kVotesField), tx.era);
  for (const auto& [voter, cast] : tx.votes) {
    for (const auto& [action, vote] : cast) {
      Json described = describeVote(voter, vote);
      described.add("action", toText(action));
      if (const auto& anchor = anchors.at(voter).at(action)) described.add("anchor", describeAnchor(*anchor));
      if (viewer) described.add("own", voter.role == Voter::Role::DRep && isOwnDRep(voter.credential, *viewer));
      votes.push(std::move(described));
    }
  }
  return votes;
}

Json describeProposals(const Tx& tx, const Owner* viewer) {
  Json proposals = Json::array();
  u16 index = 0;
  for (const Proposal& proposal : tx.proposals) {
    Json described = describeProposal({tx.id, index++}, proposal);
    if (viewer) described.add("own", proposal.returnAccount.credential == viewer->stake);
    proposals.push(std::move(described));
  }
  return proposals;
}

}  // namespace perdix::query
