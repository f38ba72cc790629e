// Phase 1, check by check. Each stands alone, passes in the eras that lack it, and throws a `RuleViolation` under
// the name that the Haskell ledger gives the failure.
//
// They apply to a transaction that is marked invalid just as to any other: it must balance, and be signed, as if its
// scripts had passed.
#pragma once

#include "rules/rules.hpp"

namespace perdix::rules::phase1 {

/// A transaction under check, with what several checks need of it.
struct Subject : TxContext {
  Subject(const TxContext& context, const TxScripts& txScripts);

  const TxScripts& scripts;
  /// The hashes of its key witnesses, sorted. Without the bootstrap witnesses, which native scripts do not see.
  std::vector<KeyHash> signers;
  /// If set, a key that has not signed is noted here, and counts as if it had. Never for a block's transaction.
  MissingSigners* excused = nullptr;

  /// Its outputs, and its collateral return.
  void forEachOutput(const auto& visit) const {
    for (size_t index = 0; index < tx.outputs.size(); ++index) visit(index, tx.outputs[index]);
    if (tx.collateralReturn) visit(tx.outputs.size(), *tx.collateralReturn);
  }
};

using Check = void(const Subject&);

// limits.cpp
Check checkTxSize, checkExUnits, checkReferenceScriptsSize;
// validity.cpp
Check checkValidityInterval, checkForecast, checkInputSets, checkNetworks;
// key_witnesses.cpp
Check checkKeyWitnesses, checkInstantRewardQuorum;
// native_script.cpp
Check checkNativeScripts;
// script_witnesses.cpp
Check checkScriptsPresent, checkScriptsWellFormed, checkDatums, checkRedeemers;
// script_data_hash.cpp
Check checkScriptDataHash;
// metadata.cpp
Check checkMetadata;
// fees.cpp
Check checkFee;
// collateral.cpp
Check checkCollateral, checkCollateralCount;
// balance.cpp
Check checkValueConserved;
// outputs.cpp
Check checkMinimumAda, checkValueSizes, checkByronAttributes;

/// Reads the native scripts that it needs, for the sake of `excused` alone.
void noteNativeSigners(const Subject& subject);

/// Whether a Plutus script decodes, and uses only what its language has at this protocol. A native one always does.
bool isWellFormed(const Script& script, u32 protocol);

/// All of them, in the order in which they run.
std::span<Check* const> allChecks();

}  // namespace perdix::rules::phase1
