// The weight of each voter as an epoch opens, and the count of a proposal's votes.
#pragma once

#include "ledger/governance/actions.hpp"
#include "ledger/ledger.hpp"

namespace perdix::ledger::governance {

/// A proposal's deposit counts as stake of the account that it will return to.
struct VotingStake {
  /// Of the predefined DReps and the registered ones, if they have any.
  std::map<DRep, Lovelace> dreps;
  PoolDistribution pools;
};

/// Pools weigh what they did in the snapshot `mark`; DReps also what the boundary has paid out since.
VotingStake votingStakeOf(const ledger::State& state, Scheduler& scheduler, const PoolDistribution& mark);

/// Visits every account, perhaps on several threads.
using AccountScan = std::function<void(const Accounts::Visitor&)>;
/// The same, for a state that holds only the accounts to which the proposals' deposits return.
VotingStake votingStakeOf(const ledger::State& state, const AccountScan& scan, const PoolDistribution& mark);

struct Tally {
  u64 yes = 0;
  /// All who did not abstain.
  u64 counted = 0;
  /// Those of `counted` who cast a vote of no. The others who are not in favour were silent.
  u64 no = 0;
  /// By a vote or by default.
  u64 abstained = 0;

  /// A voter who has cast no vote counts as `silence`.
  void add(std::optional<Vote> cast, Vote silence, u64 weight) {
    const Vote vote = cast.value_or(silence);
    if (vote == Vote::Yes) yes += weight;
    if (cast == Vote::No) no += weight;
    (vote == Vote::Abstain ? abstained : counted) += weight;
  }
  /// Where everyone abstains, the share in favour is zero.
  bool reaches(Ratio threshold) const {
    return u128{yes} * threshold.denominator >= u128{threshold.numerator} * std::max<u64>(counted, 1);
  }
};

/// The hot credential of each member whose term has not ended, and who has one. Two members may share one.
std::vector<Credential> activeMembers(const ledger::State& state, const Committee& committee);

Tally tallyCommittee(const std::vector<Credential>& active, const Votes& votes);
Tally tallyDReps(const ledger::State& state, const VotingStake& stake, const Action& action, const Votes& votes);
Tally tallyPools(const ledger::State& state, const VotingStake& stake, const Action& action, const Votes& votes);

}  // namespace perdix::ledger::governance
