// The checks of a transaction that need no ledger state. Each throws a `RuleViolation`.
#pragma once

#include "rules/scripts.hpp"

namespace perdix::rules {

/// Phase 1 (UTXOW and UTXO), from Shelley on, but for the witnesses' signatures: the caller verifies each of
/// `tx.witnesses.keys` and `.bootstraps` over `tx.id`, in batches.
void checkPhase1(const TxContext& context, const TxScripts& scripts);

/// The limits on a block's transactions taken together (BBODY): execution units and reference scripts.
void checkBlockLimits(const Environment& environment, std::span<const Tx> txs,
                      std::span<const ResolvedInputs> resolved);

/// All of a Byron transaction's checks, its signatures too.
void checkByronTx(const TxContext& context);

struct ScriptRun {
  ScriptUse use;
  ScriptLanguage language = ScriptLanguage::PlutusV1;
  ExUnits budget;
  ExUnits used;
  std::optional<std::string> failure;
};

/// Runs every Plutus script of a transaction that has passed phase 1. Throws if a context cannot be built.
std::vector<ScriptRun> runScripts(const TxContext& context, const TxScripts& scripts);

/// Phase 2 (UTXOS): the scripts' outcome must equal the validity flag. Returns how many ran.
size_t checkPhase2(const TxContext& context, const TxScripts& scripts);

}  // namespace perdix::rules
