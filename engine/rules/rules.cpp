#include "rules/rules.hpp"

#include "crypto/hash.hpp"
#include "rules/phase1/checks.hpp"

namespace perdix::rules {
namespace phase1 {

Subject::Subject(const TxContext& context, const TxScripts& txScripts) : TxContext(context), scripts(txScripts) {
  signers.reserve(tx.witnesses.keys.size());
  for (const KeyWitness& witness : tx.witnesses.keys) signers.push_back(crypto::blake2b224(witness.key));
  std::sort(signers.begin(), signers.end());
}

std::span<Check* const> allChecks() {
  static constexpr Check* kChecks[] = {
      // First, because they bound the work of the others.
      checkTxSize,
      checkReferenceScriptsSize,
      // UTXOW
      checkNativeScripts,
      checkScriptsPresent,
      checkDatums,
      checkRedeemers,
      checkKeyWitnesses,
      checkInstantRewardQuorum,
      checkMetadata,
      checkScriptsWellFormed,
      checkScriptDataHash,
      // UTXO
      checkInputSets,
      checkValidityInterval,
      checkForecast,
      checkFee,
      checkCollateral,
      checkValueConserved,
      checkMinimumAda,
      checkValueSizes,
      checkByronAttributes,
      checkNetworks,
      checkExUnits,
      checkCollateralCount,
  };
  return kChecks;
}

}  // namespace phase1

void checkPhase1(const TxContext& context, const TxScripts& scripts) {
  const phase1::Subject subject(context, scripts);
  for (phase1::Check* check : phase1::allChecks()) check(subject);
}

void checkPhase1Unsigned(const TxContext& context, const TxScripts& scripts) {
  MissingSigners missing;
  phase1::Subject subject(context, scripts);
  subject.excused = &missing;
  for (phase1::Check* check : phase1::allChecks()) check(subject);
}

MissingSigners missingSigners(const TxContext& context, const TxScripts& scripts) {
  MissingSigners missing;
  phase1::Subject subject(context, scripts);
  subject.excused = &missing;
  phase1::checkKeyWitnesses(subject);
  phase1::noteNativeSigners(subject);
  for (const KeyHash& key : missing.required) missing.optional.erase(key);
  return missing;
}

}  // namespace perdix::rules
