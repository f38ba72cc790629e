// What a transaction does to stake accounts: withdrawals, registration and delegation (DELEG).
#pragma once

#include "ledger/ledger.hpp"

namespace perdix::ledger {

/// Each must take the whole balance of a registered account.
void applyWithdrawals(State& state, const Genesis& genesis, const std::vector<Withdrawal>& withdrawals);

/// `position` is where the certificate stands in the chain.
void applyStake(State& state, const cert::Stake& certificate, const Pointer& position);
void applyDeregistration(State& state, const cert::Deregister& certificate);

}  // namespace perdix::ledger
