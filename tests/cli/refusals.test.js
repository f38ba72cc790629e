// A private network's chains, each with one defect in one block.
import { expect, test } from 'vitest';
import { clientFor } from '../support/client.js';
import { perdixText, publish, storeFor, succeed } from '../support/command.js';
import { describeWithData, refusalCases, refusalChain } from '../support/data.js';

/** The Haskell node's name for each defect. */
const RULES = {
  'not-slot-leader': 'VRFLeaderValueTooBig',
  'pool-unknown': 'VRFKeyUnknown',
  'vrf-key-not-registered': 'VRFKeyWrongVRFKey',
  'vrf-proof-forged': 'VRFKeyBadProof',
  'vrf-output-forged': 'VRFKeyBadProof',
  'kes-forged': 'InvalidKesSignatureOCERT',
  'kes-wrong-period': 'InvalidKesSignatureOCERT',
  'opcert-forged': 'InvalidSignatureOCERT',
  'opcert-expired': 'KESAfterEndOCERT',
  'opcert-from-future': 'KESBeforeStartOCERT',
  'opcert-counter-back': 'CounterTooSmallOCERT',
  'previous-hash-wrong': 'UnexpectedPrevHash',
  'height-wrong': 'UnexpectedBlockNo',
  'slot-repeated': 'UnexpectedSlotNo',
  'body-hash-wrong': 'InvalidBodyHashBBODY',
  'input-never-existed': 'BadInputsUTxO',
  'double-spend-across-epochs': 'BadInputsUTxO',
  'double-spend-in-block': 'BadInputsUTxO',
  'spend-before-create': 'BadInputsUTxO',
  'spend-taken-collateral': 'BadInputsUTxO',
  'value-not-conserved': 'ValueNotConservedUTxO',
  'fee-too-small': 'FeeTooSmallUTxO',
  'output-too-small': 'BabbageOutputTooSmallUTxO',
  'wrong-network': 'WrongNetwork',
  expired: 'OutsideValidityIntervalUTxO',
  'not-yet-valid': 'OutsideValidityIntervalUTxO',
  'witness-forged': 'InvalidWitnessesUTXOW',
  'witness-missing': 'MissingVKeyWitnessesUTXOW',
  'metadata-hash-wrong': 'ConflictingMetadataHash',
  // Its account has not delegated its vote either, which the ledger checks first.
  'withdrawal-not-earned': 'ConwayWdrlNotDelegatedToDRep',
  'deposit-unpaid': 'ValueNotConservedUTxO',
  'mint-without-script': 'MissingScriptWitnessesUTXOW',
  'native-script-fails': 'ScriptWitnessNotValidatingUTXOW',
  'plutus-fails-but-marked-valid': 'ValidationTagMismatch',
  'plutus-over-budget': 'ValidationTagMismatch',
  'plutus-collateral-too-small': 'InsufficientCollateral',
  'plutus-data-hash-wrong': 'PPViewHashesDontMatch',
  'tip-witness-torsion': 'InvalidWitnessesUTXOW',
};

describeWithData('the refusals network', () => {
  const { sound, ...defects } = refusalCases();
  const soundChain = refusalChain('sound');

  test('accepts the sound chain, and finds the money of its account key', async () => {
    const store = storeFor(soundChain);
    expect(await store.sync(soundChain)).toMatchObject({ code: 0, json: { tip: sound.tip, refused: [] } });
    const { account, transactions, ...balance } = sound.wallet;
    const history = (await succeed('history', account, '--data', store.data))[account];
    expect(history).toMatchObject(balance);
    expect(history.assets).toEqual(balance.assets);
    expect(history.transactions).toHaveLength(transactions);
    expect((await perdixText('history', account, '--data', store.data)).stdout).toMatch(/Balance +90\.000000 ada/);
  });

  test.each(Object.entries(defects))('refuses %s', async (name, { badSlot, tip }) => {
    const source = refusalChain(name);
    expect(await (await clientFor(source)).sync(source)).toMatchObject({
      outcome: 'refused',
      tip,
      refused: [{ source, slot: badSlot, rule: RULES[name], message: expect.stringMatching(/\w/) }],
    });
  });

  test('publishes a bad block, refuses it from the mirror each time, and remembers why', async () => {
    const { badSlot, tip } = defects['double-spend-in-block'];
    const mirror = await publish(refusalChain('double-spend-in-block'));
    const store = storeFor(soundChain);
    const refused = { tip, refused: [{ slot: badSlot, rule: 'BadInputsUTxO' }] };
    expect(await store.sync(mirror)).toMatchObject({ code: 3, json: refused });
    expect(await store.sync(mirror)).toMatchObject({ code: 3, json: refused });
    expect(await store.status()).toMatchObject(refused);
    expect((await perdixText('status', '--data', store.data)).stdout).toContain('BadInputsUTxO, at slot 1,291');
  });

  test('goes on to the next source after a refusal', async () => {
    const bad = refusalChain('witness-forged');
    expect(await storeFor(soundChain).sync([bad, soundChain])).toMatchObject({
      code: 0,
      json: { tip: sound.tip, refused: [{ source: bad }] },
    });
  });

  test('lists the refusal of each source when none gets further', async () => {
    const sources = [refusalChain('fee-too-small'), refusalChain('kes-forged')];
    expect(await (await clientFor(soundChain)).sync(sources)).toMatchObject({
      outcome: 'refused',
      refused: sources.map((source) => ({ source })),
    });
  });

  test('raises a store from consensus to full', async () => {
    const store = storeFor(soundChain);
    const { json } = await store.sync(soundChain, '--validate', 'consensus');
    expect(json).toMatchObject({ tip: sound.tip, validation: 'consensus' });
    expect(await succeed('raise', '--data', store.data)).toMatchObject({ tip: sound.tip, validation: 'full' });
  });
});
