// Where Scalus 0.17.0 and our engine differ. Each was settled from the Haskell source (IntersectMBO/cardano-ledger at
// bbf77221), which `haskell` names. `aims` has, for each aim concerned, the rules that Scalus names: none if it accepts.
// The test demands exactly these, so a pin that a later Scalus no longer needs will fail.

const ACCEPTS = [];
const all = (verdict, ...aims) => Object.fromEntries(aims.map((aim) => [aim, verdict]));

const WRONG = [
  {
    reason: 'Scalus counts the byte of the validity flag in the size, though not in the fee',
    haskell: 'MaxTxSizeUTxO, toCBORForSizeComputation',
    aims: { 'the size of a transaction: at the limit': ['MaxTxSizeUTxO'] },
  },
  {
    reason: 'Scalus reads amounts and slots as signed 64-bit numbers, and the ledger as unsigned ones',
    haskell: 'ValueNotConservedUTxO, OutsideValidityIntervalUTxO',
    aims: {
      'two outputs add up to 2^64 lovelace': ['DeserialiseFailure'],
      'the latest expiry that can be written': ['OutsideValidityIntervalUTxO'],
    },
  },
  {
    reason: "Scalus counts the CBOR head of a Byron address's derivation path, and not its unknown attributes",
    haskell: 'OutputBootAddrAttrsTooBig, bootstrapAddressAttrsSize',
    aims: {
      "a Byron address's derivation path: at the limit": ['OutputBootAddrAttrsTooBig'],
      "a Byron address's unknown attributes: just past it": ACCEPTS,
    },
  },
  {
    reason: 'Scalus does not count a Byron witness as the signature of any address',
    haskell: 'MissingVKeyWitnessesUTXOW, bootstrapWitKeyHash',
    aims: all(
      ['MissingVKeyWitnessesUTXOW'],
      "a Byron input's witness: right",
      'a Byron signature is damaged',
      'a Byron output is the collateral',
      ...[1, 2, 3].map((language) => `a V${language} script cannot see a Byron input`),
    ),
  },
  {
    reason: "Scalus checks a deregistered account's balance before the withdrawals, which the ledger applies first",
    haskell: 'StakeKeyHasNonZeroAccountBalanceDELEG, conwayCertsTransition',
    aims: { 'withdrawing the rewards to deregister: right': ['StakeKeyHasNonZeroAccountBalanceDELEG'] },
  },
  {
    reason: 'Scalus takes a deposit for every registration of a pool, and the ledger only for a new pool',
    haskell: 'ValueNotConservedUTxO, shelleyTotalDepositsTxCerts',
    aims: {
      'no deposit for a pool that registers again: right': ['ValueNotConservedUTxO'],
      'no deposit for a pool that registers again: wrong': ACCEPTS,
      'one deposit for a pool that registers twice at once': ['ValueNotConservedUTxO'],
    },
  },
  {
    reason: 'Scalus takes the number of the slot for that of the epoch',
    haskell: 'StakePoolRetirementWrongEpochPOOL',
    aims: all(
      ['StakePoolRetirementWrongEpochPOOL'],
      'the earliest retirement: at the limit',
      'the latest retirement: at the limit',
    ),
  },
  {
    reason: 'Scalus compares steps with their limit only where the memory equals its own',
    haskell: 'ExUnitsTooBigUTxO, pointWiseExUnits',
    aims: { 'the steps of two scripts together: just past it': ACCEPTS },
  },
  {
    reason: 'Scalus checks the withdrawals of a transaction that is marked as failing, where the ledger skips CERTS',
    haskell: 'WithdrawalsNotInRewardsCERTS, conwayLedgerTransition',
    aims: { 'marked as failing, with a withdrawal that is never made': ['WithdrawalsNotInRewardsCERTS'] },
  },
  {
    reason: 'Scalus numbers withdrawals by hash alone, and the ledger puts scripts before keys',
    haskell: 'ExtraRedeemers, the Ord instance of Credential',
    aims: { 'a script withdraws beside a key with a lower hash': ['ExtraRedeemers', 'MissingRedeemers'] },
  },
  {
    reason: "Scalus leaves a pointer out of a script's context",
    haskell: 'transStakeReference',
    aims: { 'a script sees a pointer address': ['ValidationTagMismatch'] },
  },
  {
    reason: "Scalus does not wrap a constitution, reduce a ratio or sort removed members in a script's context",
    haskell: 'transGovAction, transBoundedRational, ToPlutusData',
    aims: all(
      ['ValidationTagMismatch'],
      'a script sees a new constitution',
      "a script sees a committee's threshold in lowest terms",
      'a script sees a parameter in lowest terms',
      "a script sees a committee's removed scripts before its keys",
    ),
  },
];

const LACKING = [
  {
    reason: 'Scalus reads encodings that Conway forbids',
    haskell: 'decodeMultiAsset, decodeSetEnforceNoDuplicates, decodeAddrStateLenientT, the fields of ConwayTxBodyRaw',
    aims: all(
      ACCEPTS,
      'none of a token is minted',
      'an output holds none of a token',
      'an output pays a reward account',
      'an input is listed twice',
      'an empty list of proposals',
    ),
  },
  {
    reason: 'Scalus has no limit on reference scripts',
    haskell: 'ConwayTxRefScriptsSizeTooBig',
    aims: { 'the size of reference scripts: just past it': ACCEPTS },
  },
  {
    reason: 'Scalus turns any slot into a time',
    haskell: 'CollectErrors (TimeTranslationPastHorizon)',
    aims: { 'the expiry that a script sees: just past it': ACCEPTS },
  },
  {
    reason: 'Scalus runs Plutus Core 1.1 in a V2 script before protocol 11',
    haskell: "ValidationTagMismatch, and PlutusCoreLanguageNotAvailableError in Plutus's mkTermToEvaluate",
    aims: { 'a V2 script is in Plutus Core 1.1': ACCEPTS },
  },
  {
    reason: 'Scalus does not look up the pool or DRep that is delegated to',
    haskell: 'DelegateeStakePoolNotRegisteredDELEG, DelegateeDRepNotRegisteredDELEG',
    aims: all(ACCEPTS, 'the pool delegated to: wrong', 'the DRep delegated to: wrong'),
  },
  {
    reason: 'Scalus has none of the rules of governance',
    haskell: 'GOV, GOVCERT, ConwayWdrlNotDelegatedToDRep and ConwayTreasuryValueMismatch, as each aim names them',
    aims: {
      ...all(
        ACCEPTS,
        'withdrawing without a DRep',
        'a DRep registers again',
        'no DRep is updated',
        'a stranger authorizes a hot key',
        'a stranger votes',
        'a vote on nothing',
        "a proposal's deposit: wrong",
        'a deposit would return to no account',
        'a deposit would return to another network',
        'a proposal to pay from the treasury: wrong',
        'the treasury is misstated',
      ),
      // These are refused all the same, because its balance differs by the lovelace that was misstated.
      ...all(['ValueNotConservedUTxO'], "a DRep's stated deposit: wrong", "a DRep's stated refund: wrong"),
    },
  },
];

const NAMED_OTHERWISE = [
  {
    reason: 'Scalus refuses an empty list of inputs while it decodes',
    haskell: 'InputSetEmptyUTxO',
    aims: { 'no inputs': ['DeserialiseFailure'] },
  },
  {
    reason: 'An account of another network breaks two rules, and each ledger names the one that it checks first',
    haskell: 'WithdrawalsNotInRewardsCERTS, WrongNetworkWithdrawal',
    aims: { "withdrawing from a script's account on another network": ['WrongNetworkWithdrawal'] },
  },
];

/** By the name of the aim. */
export const DIFFERENCES = new Map(
  [...WRONG, ...LACKING, ...NAMED_OTHERWISE].flatMap(({ aims, ...why }) =>
    Object.entries(aims).map(([aim, rules]) => [aim, { ...why, rules }]),
  ),
);
