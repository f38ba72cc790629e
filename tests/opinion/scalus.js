// Scalus's emulator, which runs in this process and contacts nothing. Its refusals are text, and are named here by the
// Haskell rules that they stand for.
import scalus from 'scalus';
import { COST_MODELS, DEPOSIT } from './parameters.js';
import { encode, encodeOutput, placeOf } from './transaction.js';

/** Where one refusal covers several rules, it lists the offenders under each, and the other lists are empty. */
const some = (label) => new RegExp(`${label}[^:]*: \\w+\\([^)]`);

const REFUSALS = {
  InputSetEmptyUTxO: /^Empty transaction inputs/,
  BadInputsUTxO: /^Missing (inputs|collateral inputs|reference inputs)/,
  BabbageNonDisjointRefInputs: /^Inputs intersects/,
  InvalidWitnessesUTXOW: /^Invalid verified signatures/,
  MissingVKeyWitnessesUTXOW: /^Missing key hashes/,
  MissingScriptWitnessesUTXOW: some('missing [a-z ]+ script hashes'),
  ExtraneousScriptWitnessesUTXOW: some(', extra script'),
  ScriptWitnessNotValidatingUTXOW: /^Invalid native scripts/,
  MaxTxSizeUTxO: /^Transaction size/,
  BabbageOutputTooSmallUTxO: /^Transaction outputs are too small/,
  OutputTooBigUTxO: /^Transaction outputs exceed/,
  OutputBootAddrAttrsTooBig: /^Bootstrap address attributes/,
  OutsideValidityIntervalUTxO: /is outside the validity interval/,
  ValueNotConservedUTxO: /^Value not conserved/,
  FeeTooSmallUTxO: /is less than minimum required/,
  ScriptsNotPaidUTxO: /collateral contains non-VKey/,
  CollateralContainsNonADA: /collateral contains non-ADA/,
  InsufficientCollateral: /collateral .* is insufficient/,
  IncorrectTotalCollateralField: /collateral .* does not match expected/,
  NoCollateralInputs: /no collateral inputs provided/,
  TooManyCollateralInputs: /^Too many collateral inputs/,
  AccountAlreadyRegistered: some('already registered credentials'),
  StakeKeyNotRegisteredDELEG: some('missing registrations'),
  StakeKeyHasNonZeroAccountBalanceDELEG: some('non-zero reward accounts'),
  IncorrectDepositDELEG: some('invalid (deposits|refunds)'),
  StakePoolNotRegisteredOnKeyPOOL: some('not registered'),
  WrongNetworkPOOL: some('reward account network mismatches'),
  StakePoolCostTooLowPOOL: some('costs below minimum'),
  StakePoolRetirementWrongEpochPOOL: some('invalid retirement epochs'),
  WithdrawalsNotInRewardsCERTS: /^Withdrawals validation failed/,
  ExUnitsTooBigUTxO: /^Execution units for transaction/,
  PPViewHashesDontMatch: /^Invalid script data hash/,
  MalformedScriptWitnesses: some('invalid witnesses scripts'),
  MalformedReferenceScripts: some('invalid scripts from all outputs'),
  WrongNetwork: /^Wrong network address/,
  WrongNetworkWithdrawal: /^Wrong network in withdrawals/,
  WrongNetworkInTxBody: /^Wrong network id/,
  MissingTxMetadata: /^Missing auxiliary data for/,
  MissingTxBodyMetadataHash: /^Missing auxiliary data hash/,
  ConflictingMetadataHash: /^Invalid auxiliary data hash/,
  InvalidMetadata: /^Invalid auxiliary data for/,
  ExtraRedeemers: some('extra redeemers'),
  MissingRedeemers: some('missing redeemers'),
  UnspendableUTxONoDatumHash: some('inputs with missing datum hashes'),
  MissingRequiredDatums: some('unmatched datum hashes'),
  NotAllowedSupplementalDatums: some('not allowed supplemental'),
  ValidationTagMismatch: /^Plutus script validation failed|^Transaction with invalid flag passed/,
  CollectErrors: /^Error during Plutus script evaluation/,
};

const encodeCoins = (coins) => encode(new Map(coins.map((coin) => [placeOf(coin), encodeOutput(coin)])));

function describeOwner({ credential: [isScript, hash] }) {
  return { credentialType: isScript ? 'script' : 'key', credentialHash: hash.toString('hex') };
}

export class Scalus {
  #emulator;
  #calendar;

  /** `state` is from `setUp`. From `firstSlot`, which begins at `firstTime`, each slot lasts a second. */
  constructor({ coins, registered }, { firstSlot, firstTime, slot }) {
    this.#calendar = new scalus.SlotConfig(firstTime, firstSlot, 1000);
    const state = {
      utxos: encodeCoins(Object.values(coins).flat()),
      stakeRegistrations: registered.accounts.map(({ who, rewards }) => ({
        ...describeOwner(who),
        rewards: BigInt(rewards),
      })),
      poolRegistrations: [{ params: encode(registered.pool) }],
      drepRegistrations: registered.dreps.map((who) => ({ ...describeOwner(who), deposit: BigInt(DEPOSIT.drep) })),
    };
    this.#emulator = scalus.Emulator.withState(state, this.#calendar);
    this.#emulator.setSlot(slot);
  }

  /**
   * Judges a transaction as if it followed those of `after`. `rules` has those that it breaks, and is empty if it is
   * accepted. `outputs` gives the CBOR of the UTxO set that results.
   */
  judge(bytes, after = []) {
    const emulator = this.#emulator.snapshot();
    for (const earlier of after) {
      const { error } = emulator.submitTx(earlier);
      if (error) throw new Error(`Scalus refused an earlier transaction: ${error}`);
    }
    try {
      const { isSuccess, txHash: id, error: message } = emulator.submitTx(bytes);
      if (isSuccess) return { rules: [], id, outputs: () => emulator.getUtxosCbor() };
      const rules = Object.keys(REFUSALS).filter((rule) => REFUSALS[rule].test(message));
      return { rules: rules.length > 0 ? rules : ['a refusal with no name'], message };
    } catch (error) {
      // It throws only where it cannot read the bytes, or one of its own checks crashes.
      const message = String(error);
      return { rules: [/Borer|Cbor/i.test(message) ? 'DeserialiseFailure' : 'a crash'], message };
    }
  }

  /** What each script of a `Transaction` uses, in the order of its runs' purposes and indices. */
  measure(tx) {
    const coins = encodeCoins([...new Set([...tx.inputs, ...tx.references])]);
    return scalus.Scalus.evalPlutusScripts(tx.build().bytes, coins, this.#calendar, Object.values(COST_MODELS)).map(
      ({ budget }) => ({ memory: Number(budget.memory), steps: Number(budget.steps) }),
    );
  }
}
