// What the genesis keys decide from Shelley to Babbage: who acts for each, and the protocol parameters (PPUP, NEWPP).
#pragma once

#include "ledger/ledger.hpp"

namespace perdix::ledger {

/// The new delegate takes over 3k/f slots later.
void scheduleDelegate(State& state, const Genesis& genesis, const cert::GenesisDelegation& certificate, Slot slot);
void adoptDelegates(State& state, Slot slot);

/// From this slot, 6k/f before the epoch's end, proposals are for the next epoch.
Slot votingDeadline(const State& state, const Genesis& genesis);

void proposeUpdate(State& state, const Genesis& genesis, const UpdateProposal& proposal, Slot slot);

/// The next epoch's parameters, if a quorum of this epoch's proposals agree on a change.
std::optional<ProtocolParams> votedParams(const State& state, const Genesis& genesis);

/// Opens a new epoch's vote, once `state.params` are that epoch's.
void rotateProposals(State& state);

}  // namespace perdix::ledger
