#include "rules/vectors/hand_edits.hpp"

namespace perdix::vectors {
namespace {

using namespace chain;
using Edit = std::function<void(ledger::State&)>;

Edit set(u64 ProtocolParams::* param, u64 value) {
  return [=](ledger::State& state) { state.params.*param = value; };
}
Edit set(PoolThreshold which, Ratio value) {
  return [=](ledger::State& state) { state.params.poolThresholds[static_cast<size_t>(which)] = value; };
}
Edit set(DRepThreshold which, Ratio value) {
  return [=](ledger::State& state) { state.params.drepThresholds[static_cast<size_t>(which)] = value; };
}
Edit all(const auto&... edits) {
  return [=](ledger::State& state) { (edits(state), ...); };
}
void clearCostModels(ledger::State& state) { state.params.costModels.clear(); }
void zeroCommitteeThreshold(ledger::State& state) { state.governance.committee->threshold = {}; }

}  // namespace

const std::map<std::string, HandEdit>& handEdits() {
  constexpr auto lifetime = &ProtocolParams::govActionLifetime;
  constexpr auto committeeMinSize = &ProtocolParams::committeeMinSize;
  static const std::map<std::string, HandEdit> edits = {
      {"alonzo/fail-utxos-no-cost-model", {2, clearCostModels}},
      {"alonzo/fail-utxos-plutusv2-no-cost-model", {2, clearCostModels}},
      {"alonzo/fail-utxos-plutusv3-no-cost-model", {2, clearCostModels}},
      {"conway/pass-enact-futurepparams",
       {1, all(set(PoolThreshold::HardFork, {2, 3}), set(DRepThreshold::HardFork, {}))}},
      {"conway/pass-enact-hardforkinitiation",
       {1, all(set(PoolThreshold::HardFork, {2, 3}), set(DRepThreshold::HardFork, {2, 3}))}},
      {"conway/pass-enact-hardforkinitiation-without-drep-voting",
       {1, all(set(PoolThreshold::HardFork, {2, 3}), set(DRepThreshold::HardFork, {}))}},
      {"conway/pass-epoch-govinfoevent",
       {1, all(set(lifetime, 10), set(PoolThreshold::SecurityGroup, {1, 1}), set(DRepThreshold::EconomicGroup, {}))}},
      {"conway/pass-gov-subtrees-are-pruned-for-both-enactment-and-expiry-over-multiple-rounds", {4, set(lifetime, 4)}},
      {"conway/pass-ratify-a-parent-parameterchange-proposal-can-prevent-its-child-from-being-enacted",
       {1, set(DRepThreshold::GovernanceGroup, {1, 2})}},
      {"conway/pass-ratify-decreasing-the-threshold-ratifies-a-hitherto-unratifiable-proposal",
       {13, set(DRepThreshold::CommitteeNormal, {1, 1})}},
      {"conway/pass-ratify-hard-fork-can-still-be-initiated-with-less-than-minimal-committee-size",
       {6, set(committeeMinSize, 2)}},
      {"conway/pass-ratify-hardforkinitiation", {17, set(PoolThreshold::HardFork, {1, 2})}},
      {"conway/pass-ratify-increasing-the-threshold-prevents-a-hitherto-ratifiable-proposal-from-being-ratified",
       {13, set(DRepThreshold::CommitteeNormal, {1, 2})}},
      {"conway/pass-ratify-other-lineage", {4, set(lifetime, 2)}},
      {"conway/pass-ratify-same-lineage", {4, set(lifetime, 2)}},
      {"conway/pass-ratify-spo-decreasing-the-threshold-ratifies-a-hitherto-unratifiable-proposal",
       {13, set(PoolThreshold::CommitteeNormal, {1, 1})}},
      {"conway/pass-ratify-spo-increasing-the-threshold-prevents-a-hitherto-ratifiable-proposal-from-b-ff719406",
       {13, set(PoolThreshold::CommitteeNormal, {1, 2})}},
      {"conway/pass-ratify-spos-alone-can-enact-hard-fork-during-bootstrap", {4, zeroCommitteeThreshold}},
      {"conway/pass-ratify-spos-alone-can-enact-security-group-parameter-change-during-bootstrap",
       {4, zeroCommitteeThreshold}},
      {"conway/pass-ratify-treasurywithdrawal-fails-to-ratify-due-to-an-increase-in-committeeminsize",
       {6, set(committeeMinSize, 2)}},
      {"conway/pass-ratify-treasurywithdrawal-ratifies-due-to-a-decrease-in-committeeminsize",
       {19, set(committeeMinSize, 2)}},
  };
  return edits;
}

}  // namespace perdix::vectors
