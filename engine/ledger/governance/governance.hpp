// Where Conway's governance meets the rest of the ledger.
#pragma once

#include "ledger/ledger.hpp"

namespace perdix::ledger::governance {

/// On entering Conway, once the parameters are Conway's: the genesis committee, constitution and DReps, and the
/// first (empty) ratification.
void begin(ledger::State& state, const Context& context);

/// What a valid transaction does before its withdrawals and certificates: the checks on the treasury's value and
/// on withdrawing without a DRep, and the renewal of DReps' expiry.
void beforeCertificates(ledger::State& state, const Tx& tx);

/// A committee or DRep certificate (GOVCERT). Deposits are the caller's to count.
void applyCertificate(ledger::State& state, const Certificate& certificate);

/// Checks and records an account's new DRep, or with none, the end of its delegation as it deregisters.
void delegateVote(ledger::State& state, const Credential& account, const std::optional<DRep>& drep);

/// A valid transaction's proposals and votes (GOV), after its certificates.
void applyProcedures(ledger::State& state, const Genesis& genesis, const Tx& tx);

/// The part of EPOCH that follows the snapshot and pool retirement, with `state.epoch` already the new epoch:
/// enactment, refunds, donations, the parameters' rotation, HARDFORK, and the next ratification. `mark` is the
/// distribution of the snapshot just taken.
void crossEpoch(ledger::State& state, const Context& context, const PoolDistribution& mark);

}  // namespace perdix::ledger::governance
