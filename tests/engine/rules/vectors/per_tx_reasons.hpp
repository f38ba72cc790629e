// The dump does not say why a transaction is refused, but the Haskell tests do. Where a test expects several failures,
// this table has the one that we check first.
#pragma once

#include <string_view>

namespace perdix::vectors {

struct ExpectedRefusal {
  /// Part of `TEST/NUMBER`. The first row that matches counts.
  std::string_view name;
  std::string_view reason = name;
};

inline constexpr ExpectedRefusal kExpectedRefusals[] = {
    {"Invalid transaction marked as valid", "ValidationTagMismatch (FailedUnexpectedly)"},
    {"Valid transaction marked as invalid", "ValidationTagMismatch (PassedUnexpectedly)"},
    {"Not validating ", "ValidationTagMismatch (FailedUnexpectedly)"},
    {"govPolicy does not validate", "ValidationTagMismatch (FailedUnexpectedly)"},
    {"PlutusV3.UnspendableUTxONoDatumHash", "ValidationTagMismatch (FailedUnexpectedly)"},
    {"No cost model", "CollectErrors (NoCostModel)"},
    {"setting the govPolicy afterwards succeeds", "CollectErrors (NoCostModel)"},
    {"no PlutusV3 CostModels fails", "CollectErrors (NoCostModel)"},
    {"Certificates.Unsupported.", "CollectErrors (CertificateNotSupported)"},
    {"Unsupported Fields.CurrentTreasuryValue", "CollectErrors (CurrentTreasuryFieldNotSupported)"},
    {"Unsupported Fields.ProposalProcedures", "CollectErrors (ProposalProceduresFieldNotSupported)"},
    {"Unsupported Fields.TreasuryDonation", "CollectErrors (TreasuryDonationFieldNotSupported)"},
    {"Unsupported Fields.VotingProcedures", "CollectErrors (VotingProceduresFieldNotSupported)"},
    {"inline datums for PlutusV1", "CollectErrors (InlineDatumsNotSupported)"},
    {"Insufficient collateral", "InsufficientCollateral"},
    {"Too many execution units", "ExUnitsTooBigUTxO"},
    {"Wrong network ID", "WrongNetworkInTxBody"},
    {"same txIn in regular inputs and reference inputs", "BabbageNonDisjointRefInputs"},
    {"Phase 1 script failure", "ScriptWitnessNotValidatingUTXOW"},
    {"failing native script govPolicy", "ScriptWitnessNotValidatingUTXOW"},
    {"Extra Redeemer.", "ExtraRedeemers"},
    {"Redeemer with incorrect purpose", "ExtraRedeemers"},
    {"Missing phase-2 script witness", "MissingScriptWitnessesUTXOW"},
    {"Missing witness for collateral input", "MissingVKeyWitnessesUTXOW"},
    {"Spending script without a Datum", "UnspendableUTxONoDatumHash"},
    {"CERTS.Withdrawals.", "WithdrawalsNotInRewardsCERTS"},
    {"Delegate to unregistered pool", "DelegateeStakePoolNotRegisteredDELEG"},
    {"to unregistered drep", "DelegateeDRepNotRegisteredDELEG"},
    {"unregistered stake credentials", "StakeKeyNotRegisteredDELEG"},
    {"When not registered", "StakeKeyNotRegisteredDELEG"},
    {"When already already registered", "AccountAlreadyRegistered"},
    {"With incorrect deposit", "IncorrectDepositDELEG"},
    {"With non-zero reward balance", "StakeKeyHasNonZeroAccountBalanceDELEG"},
    {"Constitution proposals.rejected for.", "InvalidPrevGovActionId"},
    {"without proper parent", "InvalidPrevGovActionId"},
    {"Hardfork cantFollow", "ProposalCantFollow"},
    {"PPU needs to be wellformed", "MalformedProposal"},
    {"policy is respected by proposals", "InvalidGuardrailsScriptHash"},
    {"invalid network ID in proposal return address", "ProposalReturnAccountDoesNotExist"},
    {"invalid network ID in withdrawal addresses", "TreasuryWithdrawalReturnAccountsDoNotExist"},
    {"nonexistent return address", "TreasuryWithdrawalReturnAccountsDoNotExist"},
    {"Fails for empty withdrawals", "ZeroTreasuryWithdrawals"},
    {"can not vote on", "DisallowedVoters"},
    {"expired gov-actions", "VotingOnExpiredGovAction"},
    {"non-existent gov-actions", "GovActionsDoNotExist"},
    {"DRep already registered", "ConwayDRepAlreadyRegistered"},
    {"invalid deposit provided", "ConwayDRepIncorrectDeposit"},
    {"invalid refund provided", "ConwayDRepIncorrectRefund"},
    {"unregistering a nonexistent DRep", "ConwayDRepNotRegistered"},
    {"registering a resigned CC member hotkey", "ConwayCommitteeHasPreviouslyResigned"},
    {"resigning a nonexistent CC member hotkey", "ConwayCommitteeIsUnknown"},
    {"resigning a non-CC key", "ConwayCommitteeIsUnknown"},
    // These tests are named after their failure.
    {"ConflictingCommitteeUpdate"},
    {"ConflictingMetadataHash"},
    {"ExpirationEpochTooSmall"},
    {"ExtraRedeemers"},
    {"ExtraneousScriptWitnessesUTXOW"},
    {"InvalidMetadata"},
    {"InvalidWitnessesUTXOW"},
    {"MalformedReferenceScripts"},
    {"MalformedScriptWitnesses"},
    {"MissingRedeemers"},
    {"MissingRequiredDatums"},
    {"MissingScriptWitnessesUTXOW"},
    {"MissingTxBodyMetadataHash"},
    {"MissingTxMetadata"},
    {"MissingVKeyWitnessesUTXOW"},
    {"NotAllowedSupplementalDatums"},
    {"PPViewHashesDontMatch"},
    {"ProposalDepositIncorrect"},
    {"ProposalReturnAccountDoesNotExist"},
    {"UnspendableUTxONoDatumHash"},
    {"ValueNotConservedUTxO"},
    {"VotersDoNotExist"},
};

inline const ExpectedRefusal* expectedRefusal(std::string_view name) {
  for (const ExpectedRefusal& refusal : kExpectedRefusals) {
    if (name.find(refusal.name) != name.npos) return &refusal;
  }
  return nullptr;
}

}  // namespace perdix::vectors
