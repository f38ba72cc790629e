// Which proposals pass (RATIFY), and what they change (ENACT).
//
// The Haskell node takes a snapshot as an epoch opens, counts the votes in it little by little, and applies the result
// as the epoch closes. We count at once, and keep only the result.
#pragma once

#include "ledger/governance/tally.hpp"

namespace perdix::ledger::governance {

/// What enacting changes, besides the treasury.
struct EnactState {
  ProtocolParams params;
  std::optional<Committee> committee;
  Constitution constitution;
  Roots roots;

  static EnactState of(const ledger::State& state);
  void enact(const ActionId& id, const Action& action);
};

/// How one of the three bodies stands on an action.
struct Count {
  Tally tally;
  /// Empty if no vote of this body can pass the action: the action is only information, or the committee is missing
  /// or has too few members.
  std::optional<Ratio> threshold;

  bool accepts() const { return threshold && tally.reaches(*threshold); }
};

/// A body that has no vote on the action is empty.
struct Standing {
  std::optional<Count> committee;
  std::optional<Count> pools;
  Count dreps;

  bool accepted() const {
    return (!committee || committee->accepts()) && (!pools || pools->accepts()) && dreps.accepts();
  }
};

/// The thresholds are those of `enacted`, which is what the actions enacted before this one leave.
Standing standingOf(const ledger::State& state, const VotingStake& stake, const EnactState& enacted,
                    const Action& action, const Votes& votes);

/// Decides on the open proposals, from the state in which an epoch opens.
Ratification ratify(const ledger::State& state, Scheduler& scheduler, const PoolDistribution& mark);

}  // namespace perdix::ledger::governance
