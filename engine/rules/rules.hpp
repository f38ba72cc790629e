// The checks of a transaction that need no ledger state. Each throws a `RuleViolation`.
#pragma once

#include "rules/scripts.hpp"

namespace perdix::rules {

/// Phase 1 (UTXOW and UTXO), from Shelley on, but for the witnesses' signatures: the caller verifies each of
/// `tx.witnesses.keys` and `.bootstraps` over `tx.id`, in batches.
void checkPhase1(const TxContext& context, const TxScripts& scripts);

/// The keys that a transaction names, and that have not signed it.
struct MissingSigners {
  std::set<KeyHash> required;
  std::set<KeyHash> optional;  ///< Named by its native scripts.
};
MissingSigners missingSigners(const TxContext& context, const TxScripts& scripts);

/// Phase 1 as if all of those had signed, but with the size that it has.
void checkPhase1Unsigned(const TxContext& context, const TxScripts& scripts);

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
/// The same, for scripts that have been run.
void checkOutcome(const Tx& tx, std::span<const ScriptRun> runs);

}  // namespace perdix::rules
