// Inputs, the validity interval, signatures, native scripts and metadata.
import { Tagged } from 'cborg';
import { native, script } from '../owners.js';
import { program } from '../programs.js';
import { BYRON_KEY, MULTISIG } from '../state.js';
import { accepted, boundary, pair, refused } from './aim.js';

const missing = (s, coin) => ({ ...coin, ...s.oneOf({ id: s.bytes(32) }, { index: 500 + s.below(500) }) });

function flipBit(s, witnesses) {
  const signature = s.oneOf(...(witnesses.value ?? witnesses))[1];
  signature[s.below(64)] ^= 1 << s.below(8);
}

const mintUnder = (s, code) => s.tx.issue(script(0, code), { Locked: 1 });

/** A native script that succeeds or fails as asked. It signs with the keys that are to be satisfied. */
function nativeScript(s, succeeds, depth = 3) {
  const several = (count, outcome) => Array.from({ length: count }, () => nativeScript(s, outcome, depth - 1));
  if (depth === 0 || s.below(4) === 0) {
    const signer = s.stranger();
    if (succeeds) s.tx.signers.add(signer);
    return native.signedBy(signer);
  }
  const [good, bad] = [s.below(3), s.below(3)];
  return s.oneOf(
    () => native.all(...several(good, true), ...several(succeeds ? 0 : 1, false)),
    () => native.any(...several(bad, false), ...several(succeeds ? 1 : 0, true)),
    () => native.atLeast(good + (succeeds ? 0 : 1), ...several(bad, false), ...several(good, true)),
  )();
}

/** Each way in which `MULTISIG` can be needed. */
const MULTISIG_USES = {
  spending: (s) => s.tx.spend(s.coin('multisig')),
  minting: (s) => s.tx.issue(MULTISIG, { Shared: 1 }),
  withdrawing: (s) => s.tx.withdraw(MULTISIG, 0),
};

export default [
  accepted('an ordinary payment', () => {}),
  accepted('a payment with certificates, votes and more', (s) => s.enrich(3)),

  refused('InputSetEmptyUTxO', 'no inputs', (s) => (s.tx.fields.inputs = [])),
  refused('BadInputsUTxO', 'an input does not exist', (s) => s.tx.spend(missing(s, s.coin('plain')))),
  ...pair('BadInputsUTxO', 'a reference input', (s, spoiled) =>
    s.tx.references.push(spoiled ? missing(s, s.coin('plain')) : s.coin('plain')),
  ),
  ...pair('BadInputsUTxO', 'collateral without scripts', (s, spoiled) =>
    s.tx.pledge(spoiled ? missing(s, s.coin('plain')) : s.coin('plain')),
  ),
  refused('BabbageNonDisjointRefInputs', 'an input is also referred to', (s) => s.tx.references.push(s.tx.inputs[0])),
  refused('DeserialiseFailure', 'an input is listed twice', (s) => {
    s.tx.editBody = ({ inputs }) => (inputs.value ?? inputs).push((inputs.value ?? inputs)[0]);
  }),
  ...['references', 'collateral', 'certificates', 'requiredSigners', 'proposals'].map((field) =>
    refused('DeserialiseFailure', `an empty list of ${field}`, (s) => (s.tx.fields[field] = [])),
  ),
  refused('DeserialiseFailure', 'an empty map of withdrawals', (s) => (s.tx.fields.withdrawals = new Map())),

  ...boundary('OutsideValidityIntervalUTxO', 'the first valid slot', (s, past) => (s.tx.fields.from = s.slot + past)),
  ...boundary('OutsideValidityIntervalUTxO', 'the expiry', (s, past) => (s.tx.fields.until = s.slot + 1 - past)),
  accepted('the latest expiry that can be written', (s) => (s.tx.fields.until = 2n ** 64n - 1n)),

  refused('MissingVKeyWitnessesUTXOW', "an input's key has not signed", (s) =>
    s.tx.signers.delete(s.oneOf(...s.tx.inputs).owner),
  ),
  accepted('a key has signed twice', (s) => s.tx.signers.add({ ...s.tx.inputs[0].owner })),
  accepted('a stranger has signed too', (s) => s.tx.signers.add(s.stranger())),
  ...pair('MissingVKeyWitnessesUTXOW', 'a required signer', (s, spoiled) => {
    const signer = s.stranger();
    s.tx.fields.requiredSigners = [signer.hash];
    if (!spoiled) s.tx.signers.add(signer);
  }),
  ...pair('MissingVKeyWitnessesUTXOW', "a Byron input's witness", (s, spoiled) => {
    s.tx.spend(s.coin('byron'));
    if (spoiled) s.tx.signers.delete(BYRON_KEY);
  }),
  refused('MissingVKeyWitnessesUTXOW', "a Byron witness has another address's chain code", (s) => {
    s.tx.spend(s.coin('byron'));
    const chainCode = s.bytes(32);
    s.tx.editWitnesses = ({ byron }) => ((byron.value ?? byron)[0][2] = chainCode);
  }),
  refused('InvalidWitnessesUTXOW', 'a signature is damaged', (s) => {
    s.maybe(() => s.tx.signers.add(s.stranger()));
    s.tx.editWitnesses = ({ keys }) => flipBit(s, keys);
  }),
  refused('InvalidWitnessesUTXOW', 'a Byron signature is damaged', (s) => {
    s.tx.spend(s.coin('byron'));
    s.tx.editWitnesses = ({ byron }) => flipBit(s, byron);
  }),

  ...pair('ScriptWitnessNotValidatingUTXOW', 'a nested native script', (s, spoiled) =>
    mintUnder(s, nativeScript(s, !spoiled)),
  ),
  ...boundary('ScriptWitnessNotValidatingUTXOW', "a native script's first slot", (s, past) => {
    s.tx.fields.from = s.slot - s.below(50);
    mintUnder(s, native.from(s.tx.fields.from + past));
  }),
  ...boundary('ScriptWitnessNotValidatingUTXOW', "a native script's expiry", (s, past) => {
    s.tx.fields.until = s.slot + 1 + s.below(50);
    mintUnder(s, native.before(s.tx.fields.until - past));
  }),
  refused('ScriptWitnessNotValidatingUTXOW', 'a time lock, and no validity interval', (s) => {
    Object.assign(s.tx.fields, { from: undefined, until: undefined });
    mintUnder(s, s.oneOf(native.from(0), native.before(2 ** 40)));
  }),
  accepted('a native script that needs fewer than no parts', (s) => mintUnder(s, native.atLeast(-1 - s.below(5)))),
  ...Object.entries(MULTISIG_USES).flatMap(([name, use]) => [
    ...boundary('ScriptWitnessNotValidatingUTXOW', `two of three keys, ${name}`, (s, past) => {
      use(s);
      s.signMultisig(2 - past);
      s.maybe(() => s.referTo(MULTISIG));
    }),
    refused('MissingScriptWitnessesUTXOW', `no native script, ${name}`, (s) => {
      use(s);
      s.signMultisig(2);
      s.tx.scripts.delete(MULTISIG);
    }),
  ]),
  refused('ExtraneousScriptWitnessesUTXOW', 'a native script that nothing needs', (s) =>
    s.tx.scripts.add(script(0, nativeScript(s, true))),
  ),
  refused('ExtraneousScriptWitnessesUTXOW', 'a native script is both a witness and referred to', (s) => {
    s.tx.spend(s.coin('multisig'));
    s.signMultisig(2);
    s.tx.references.push(s.holderOf(MULTISIG));
  }),
  accepted('a native script is a witness twice', (s) => {
    const code = nativeScript(s, true);
    mintUnder(s, code);
    mintUnder(s, code);
  }),
  accepted('a reference script that would fail is not needed', (s) => s.tx.references.push(s.holderOf(MULTISIG))),

  refused('MissingTxMetadata', 'a hash without metadata', (s) => {
    s.tx.auxiliary = null;
    s.tx.fields.metadataHash = s.bytes(32);
  }),
  refused('MissingTxBodyMetadataHash', 'metadata without a hash', (s) => {
    s.attach(1);
    s.tx.fields.metadataHash = undefined;
  }),
  refused('ConflictingMetadataHash', 'the hash of other metadata', (s) => {
    s.attach(1);
    s.tx.fields.metadataHash = s.bytes(32);
  }),
  ...boundary('InvalidMetadata', 'the length of a text in metadata', (s, past) =>
    s.attach([s.oneOf('ab', 'é').repeat(32) + 'c'.repeat(past)]),
  ),
  ...boundary('InvalidMetadata', 'the length of bytes in metadata', (s, past) =>
    s.attach(new Map([[s.bytes(64 + past), 0]])),
  ),
  ...pair('InvalidMetadata', 'a Plutus script in auxiliary data', (s, spoiled) => {
    const language = s.oneOf(1, 2, 3);
    const { code } = program('measures', language);
    s.tx.auxiliary = new Tagged(259, new Map([[1 + language, [spoiled ? code.subarray(0, -2) : code]]]));
  }),
];
