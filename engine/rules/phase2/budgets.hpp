// Finds the budgets that a draft's Plutus scripts need.
#pragma once

#include "rules/rules.hpp"

namespace perdix::rules {

/// Runs the scripts whatever budgets their redeemers state, and needs no phase 1 before it. Together they may use what
/// one transaction may, which bounds the time. Throws a `RuleViolation` if a script is missing, cannot be run or fails.
std::vector<ScriptRun> measureScripts(const TxContext& context, const TxScripts& scripts);

}  // namespace perdix::rules
