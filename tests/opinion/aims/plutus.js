// Collateral, datums, redeemers, budgets, and the outcomes of Plutus scripts.
import { ADA } from '../../support/transactions.js';
import { ALWAYS_ABSTAIN, certificate, VOTER } from '../certificates.js';
import { EPOCH, EPOCH_SLOTS } from '../ledgers.js';
import { script } from '../owners.js';
import { DEPOSIT, MOST } from '../parameters.js';
import { program } from '../programs.js';
import { ACCOUNTS, BYRON_KEY, DREP, LANGUAGES, MULTISIG, POOL, PROGRAMS, REWARDS, SCRIPT_DREP } from '../state.js';
import { encodeOutput, leastAda } from '../transaction.js';
import { accepted, boundary, pair, refused } from './aim.js';

/** A mutation of a transaction that runs a script which succeeds. `mutate` is also given the run. */
const running =
  (mutate, options) =>
  (s, ...more) =>
    mutate(s, s.run('measures', options), ...more);

function pledgeOnly(s, coin) {
  s.tx.collateral = [];
  s.tx.pledge(coin);
}

function mintUnder(s, policy) {
  s.tx.pledge(s.coin('plain'));
  return s.tx.issue(policy, { Made: 1 });
}

const truncated = ({ language, code }) => script(language, code.subarray(0, -2));

const collateral = [
  refused(
    'NoCollateralInputs',
    'a script runs without collateral',
    running((s) => (s.tx.collateral = [])),
  ),
  ...boundary(
    'InsufficientCollateral',
    'the least collateral',
    running((s, _, past) => (s.tx.collateralAbove = -past)),
  ),
  ...pair(
    'IncorrectTotalCollateralField',
    'the stated collateral',
    running((s, _, spoiled) => {
      Object.assign(s.tx, { statesCollateral: true, collateralAbove: 5 });
      const error = spoiled ? s.oneOf(-1, 1) : 0;
      s.tx.editBody = (body) => (body.totalCollateral += error);
    }),
  ),
  ...boundary(
    'TooManyCollateralInputs',
    'the number of collateral inputs',
    running((s, _, past) => {
      while (s.tx.collateral.length < MOST.collateralInputs + past) s.tx.pledge(s.coin('plain'));
    }),
  ),
  ...pair(
    'CollateralContainsNonADA',
    'returning the tokens of the collateral',
    running((s, _, spoiled) => {
      pledgeOnly(s, s.coin('withTokens'));
      s.tx.collateralAbove = spoiled ? null : 0;
    }),
  ),
  refused(
    'ScriptsNotPaidUTxO',
    "a script's output is the collateral",
    running((s) => pledgeOnly(s, s.coin('multisig'))),
  ),
  ...pair(
    'MissingVKeyWitnessesUTXOW',
    'the signature for the collateral',
    running((s, _, spoiled) => {
      pledgeOnly(s, s.coin('withDatum'));
      s.tx.collateralAbove = null;
      if (spoiled) s.tx.signers.delete(s.tx.collateral[0].owner);
    }),
  ),
  accepted(
    'a Byron output is the collateral',
    running((s) => pledgeOnly(s, s.coin('byron'))),
  ),
  accepted(
    'an input is also the collateral',
    running((s) => pledgeOnly(s, s.tx.inputs[0])),
  ),
  ...boundary(
    'BabbageOutputTooSmallUTxO',
    'the least ada of the collateral return',
    running((s, _, past) => {
      const owner = s.stranger();
      s.tx.statesCollateral = false;
      s.tx.fields.collateralReturn = encodeOutput({ owner, lovelace: leastAda({ owner }) - past });
    }),
  ),
  ...pair(
    'WrongNetwork',
    "the collateral return's network",
    running((s, _, spoiled) => {
      s.tx.statesCollateral = false;
      s.tx.fields.collateralReturn = encodeOutput({ address: s.stranger().address(+spoiled), lovelace: 2 * ADA });
    }),
  ),
];

const witnesses = [
  refused(
    'PPViewHashesDontMatch',
    'another script data hash',
    running((s) => (s.tx.fields.scriptDataHash = s.bytes(32))),
  ),
  refused(
    'PPViewHashesDontMatch',
    'no script data hash',
    running((s) => (s.tx.fields.scriptDataHash = undefined)),
  ),
  refused(
    'PPViewHashesDontMatch',
    'a script data hash without scripts',
    (s) => (s.tx.fields.scriptDataHash = s.bytes(32)),
  ),
  refused(
    'PPViewHashesDontMatch',
    "another language's cost model is hashed too",
    running((s, { owner }) => {
      s.tx.languages = [owner.language, (owner.language % 3) + 1];
    }),
  ),
  accepted(
    'a reference script of another language is not needed',
    running((s) => s.tx.references.push(s.coin('bulky')), { language: 3 }),
  ),
  accepted('scripts of all three languages', (s) =>
    LANGUAGES.forEach((language) => s.run('measures', { language, purpose: s.oneOf('mint', 'certify', 'withdraw') })),
  ),

  refused(
    'MissingScriptWitnessesUTXOW',
    'no Plutus script',
    running((s, run) => {
      s.tx.scripts.delete(run.owner);
      Object.assign(s.tx, { runs: [], datums: [] });
    }),
  ),
  refused('ExtraneousScriptWitnessesUTXOW', 'a Plutus script that nothing needs', (s) =>
    s.tx.scripts.add(program('fails', s.oneOf(...LANGUAGES))),
  ),
  ...[2, 3].flatMap((language) =>
    pair(
      'ExtraneousScriptWitnessesUTXOW',
      `a V${language} script by reference alone`,
      running(
        (s, { owner }, spoiled) => {
          s.referTo(owner);
          if (spoiled) s.tx.scripts.add(owner);
        },
        { language },
      ),
    ),
  ),
  refused('MalformedScriptWitnesses', 'a script is cut short', (s) =>
    mintUnder(s, truncated(program('measures', s.oneOf(...LANGUAGES)))),
  ),
  refused('MalformedScriptWitnesses', 'a V1 script uses a later builtin', (s) => mintUnder(s, program('hashes', 1))),
  ...pair('MalformedReferenceScripts', 'a script in an output', (s, spoiled) => {
    const whole = program('measures', s.oneOf(...LANGUAGES));
    s.tx.pay({ owner: s.stranger(), holds: spoiled ? truncated(whole) : whole });
  }),

  refused(
    'DeserialiseFailure',
    'a Plutus script is a witness twice',
    running((s, { owner }) => s.tx.scripts.add({ ...owner })),
  ),
  accepted(
    'a datum is a witness twice',
    running((s) => s.tx.datums.push(...s.tx.datums), { purpose: 'spend' }),
  ),
  ...pair(
    'ValidationTagMismatch',
    'the last of two redeemers for one script counts',
    running((s, run, spoiled) => {
      s.tx.listsRedeemers = true;
      s.tx.runs[spoiled ? 'push' : 'unshift']({ ...run, steps: 1 });
    }),
  ),
  refused('MissingRedeemers', 'one of two redeemers is left out', (s) => {
    const language = s.oneOf(...LANGUAGES);
    for (const purpose of ['mint', s.oneOf('spend', 'certify', 'withdraw')]) s.run('measures', { language, purpose });
    s.tx.runs.splice(s.below(2), 1);
  }),
  refused(
    'ExtraRedeemers',
    "a redeemer for a key's input",
    running((s, run) => s.tx.runs.push({ ...run, purpose: 'spend', target: s.tx.inputs[0] })),
  ),
  refused(
    'ExtraRedeemers',
    'a redeemer points past the end',
    running((s, run) => s.tx.runs.push({ ...run, purpose: s.purpose(), index: 10 + s.below(100) })),
  ),
  refused(
    'MissingRequiredDatums',
    "an input's datum is left out",
    running((s) => (s.tx.datums = []), { purpose: 'spend' }),
  ),
  ...pair('NotAllowedSupplementalDatums', 'the datum of an output', (s, spoiled) => {
    s.maybe(() => s.run('measures'));
    const datum = [s.data()];
    s.tx.datums.push(datum);
    s.tx.pay({ owner: s.stranger(), datum: spoiled ? 0 : datum });
  }),
  ...pair('NotAllowedSupplementalDatums', 'the datum of a reference input, but not of a spent one', (s, spoiled) => {
    const coin = s.coin('withDatum', ({ datum }) => datum);
    s.tx.datums.push(coin.datum);
    if (spoiled) s.tx.spend(coin);
    else s.tx.references.push(coin);
  }),
  refused('NotAllowedSupplementalDatums', 'an inline datum is a witness too', (s) => {
    const { target } = s.run('measures', { language: s.oneOf(2, 3), purpose: 'spend', form: 'inline' });
    s.tx.datums.push(target.inline);
  }),
  ...pair('UnspendableUTxONoDatumHash', 'only V3 spends an output without a datum', (s, spoiled) =>
    s.run('measures', { language: spoiled ? s.oneOf(1, 2) : 3, purpose: 'spend', form: 'none' }),
  ),
];

const budgets = ['memory', 'steps'].flatMap((unit) => [
  ...boundary('ExUnitsTooBigUTxO', `the ${unit} of two scripts together`, (s, past) => {
    const [first, second] = ['spend', 'mint'].map((purpose) => s.run('measures', { purpose }));
    first[unit] += s.below(MOST[unit] / 2);
    second[unit] = MOST[unit] - first[unit] + past;
  }),
  // The script's cost depends on its context, and the budget is what Scalus says that it uses.
  ...LANGUAGES.flatMap((language) =>
    boundary(
      'ValidationTagMismatch',
      `the ${unit} that a V${language} script uses`,
      running(
        (s, run, past) => {
          s.enrich(language);
          Object.assign(run, s.scalus.measure(s.tx)[0]);
          run[unit] -= past;
        },
        { language },
      ),
    ),
  ),
]);

/** What a transaction may not have if it runs a script of these languages. */
const HIDDEN = [
  [[1], 'an inline datum', (s) => s.tx.pay({ owner: s.stranger(), inline: s.data() })],
  [[1, 2, 3], 'a Byron output', (s) => s.tx.pay({ owner: BYRON_KEY })],
  [[1, 2, 3], 'a Byron input', (s) => s.tx.spend(s.coin('byron'))],
  [[1, 2], 'a vote', (s) => s.tx.vote(VOTER.drep, DREP, s.proposal, 1)],
  [[1, 2], 'a donation', (s) => (s.tx.fields.donation = 1)],
  [
    [1, 2],
    'a delegation to a DRep',
    (s, by = ACCOUNTS.empty) => s.tx.certify(certificate.delegateVote(by, ALWAYS_ABSTAIN), { by }),
  ],
];

const outcomes = [
  ...pair(
    'ValidationTagMismatch',
    'the flag of a script that succeeds',
    running((s, _, spoiled) => (s.tx.valid = !spoiled)),
  ),
  ...pair('ValidationTagMismatch', 'the flag of a script that fails', (s, spoiled) => {
    s.run('fails');
    s.tx.valid = spoiled;
  }),
  refused('ValidationTagMismatch', 'marked as failing, without scripts', (s) => (s.tx.valid = false)),
  accepted('marked as failing, where one of two scripts fails', (s) => {
    s.run('measures', { purpose: 'spend' });
    s.run('fails', { purpose: 'mint' });
    s.tx.valid = false;
  }),
  accepted('marked as failing, with a withdrawal that is never made', (s) => {
    s.run('fails');
    s.tx.withdraw(ACCOUNTS.rewarded, REWARDS - 1);
    s.tx.valid = false;
  }),
  ...pair('ValidationTagMismatch', 'only V3 must return the unit', (s, spoiled) =>
    s.run('returnsNumber', { language: spoiled ? 3 : s.oneOf(1, 2) }),
  ),
  refused('ValidationTagMismatch', 'a V2 script is in Plutus Core 1.1', (s) =>
    mintUnder(s, program('measures', 2, { version: [1, 1, 0] })),
  ),
  accepted('a script votes beside keys', (s) => {
    s.tx.vote(VOTER.drep, DREP, s.proposal, 1);
    s.tx.vote(VOTER.scriptDRep, SCRIPT_DREP, s.proposal, 0);
    s.tx.vote(VOTER.pool, POOL, s.proposal, 2);
    s.tx.pledge(s.coin('plain'));
  }),
  accepted('a script withdraws beside a key with a lower hash', (s) => {
    const sortsLater = (language) => PROGRAMS[language].measures.other.hash.compare(ACCOUNTS.rewarded.hash) > 0;
    s.run('measures', { language: s.oneOf(...LANGUAGES.filter(sortsLater)), purpose: 'withdraw' });
    s.tx.withdraw(ACCOUNTS.rewarded, REWARDS);
  }),
  accepted('a script deregisters', (s) => {
    const by = program('measures', s.oneOf(...LANGUAGES));
    s.tx.certify(certificate.deregister(by), { by, deposit: -DEPOSIT.key });
    s.tx.pledge(s.coin('plain'));
  }),
  accepted(
    'a V1 script sees reference scripts',
    running(
      (s) => {
        s.tx.references.push(s.coin('bulky'));
        s.tx.pay({ owner: s.stranger(), holds: MULTISIG });
      },
      { language: 1 },
    ),
  ),
  ...HIDDEN.flatMap(([languages, name, add]) =>
    languages.map((language) =>
      refused(
        'CollectErrors',
        `a V${language} script cannot see ${name}`,
        running((s) => add(s), { language }),
      ),
    ),
  ),
  // The time of a slot is known to the end of the epoch that is 3k/f slots ahead, which here is the present one.
  ...boundary(
    'OutsideForecast',
    'the expiry that a script sees',
    running((s, _, past) => {
      s.tx.fields.until = (EPOCH + 1) * EPOCH_SLOTS - 1 + past;
    }),
  ),
];

export default [...collateral, ...witnesses, ...budgets, ...outcomes];
