// Every kind of transaction that the wallet drafts and signs is offered to Scalus, whose ledger rules are not ours.
import CSL from '@emurgo/cardano-serialization-lib-nodejs';
import { decode, encode } from 'cborg';
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import { addressOf } from '../spending/audit.js';
import { strangerAddress } from '../spending/imagined.js';
import { ADA, hex } from '../support/transactions.js';
import { PASSWORD } from '../support/wallets.js';
import { openLedgers } from './ledgers.js';
import { DEPOSIT } from './parameters.js';
import { BYRON_KEY, DREP, MULTISIG, POLICY, POOL, REWARDS, SCRIPT_DREP, WALLETS } from './state.js';
import { total, unitOf } from './transaction.js';

const ALICE = strangerAddress('alice');
const GEM = unitOf(POLICY, 'Gem');
const pay = (ada, more) => ({ payments: [{ address: ALICE, lovelace: String(ada * ADA), ...more }] });
const paymentTo = (owner) => ({
  address: addressOf(CSL.Address.from_bytes(owner.address())),
  lovelace: String(2 * ADA),
});

let ledgers, scalus, newcomer, staker, veteran, pool, drep, scriptDRep;

beforeAll(async () => {
  ledgers = await openLedgers();
  vi.spyOn(Date, 'now').mockReturnValue(ledgers.now);
  const { user } = ledgers;
  newcomer = await user.restore(WALLETS.newcomer.phrase);
  staker = await user.restore(WALLETS.staker.phrase, { name: 'Staker' });
  veteran = await user.restore(WALLETS.veteran.phrase, { name: 'Veteran' });
  const dreps = await user.client.dreps();
  [drep, scriptDRep] = [DREP, SCRIPT_DREP].map(({ hash }) => dreps.find((row) => hash.equals(hex(row.hash))).id);
  pool = CSL.Ed25519KeyHash.from_bytes(POOL.hash).to_bech32('pool');

  // Scalus does not yet count a Byron witness as anyone's, though it verifies its signature. So that it judges all the
  // rest, it is told that the wallet's Byron output is at the address of a key that signs too.
  const { byron, first } = WALLETS.veteran;
  const moved = ledgers.coins.veteran.map((coin) => (coin.owner === byron ? { ...coin, owner: first } : coin));
  scalus = ledgers.scalusWith({ coins: { ...ledgers.coins, veteran: moved } });
});
afterEach(async () => {
  for (const { spending } of [newcomer, staker, veteran])
    for (const { id } of spending.sent()) await spending.forget(id);
});
afterAll(() => ledgers?.user.close());

/** Drafts and signs, and leaves the transaction pending, which our engine allows only if it is valid. */
async function make({ spending }, intent) {
  const after = spending
    .sent()
    .map(({ cbor }) => hex(cbor))
    .reverse();
  const draft = await spending.draft(intent);
  const { cbor } = await spending.sign(draft, PASSWORD);
  await spending.save(cbor);
  return { ...draft, bytes: hex(cbor), after };
}

/** Scalus must accept it, give it the same id, and be left with the outputs that the draft showed the user. */
function expectAccepted({ id, bytes, after, inputs, outputs }) {
  const verdict = scalus.judge(bytes, after);
  expect(verdict, verdict.message).toMatchObject({ rules: [], id });
  const unspent = new Map(
    [...decode(verdict.outputs(), { useMaps: true, tags: { 24: (contents) => contents() } })].map(
      ([[tx, index], output]) => {
        const value = output instanceof Map ? output.get(1) : output[1];
        return [`${Buffer.from(tx).toString('hex')}#${index}`, String([value].flat()[0])];
      },
    ),
  );
  expect(inputs.filter(({ tx, index }) => unspent.has(`${tx}#${index}`))).toEqual([]);
  expect(outputs.map((_, index) => unspent.get(`${id}#${index}`))).toEqual(outputs.map(({ lovelace }) => lovelace));
}

async function accepted(account, intent) {
  const made = await make(account, intent);
  expectAccepted(made);
  return made;
}

describe('payments', () => {
  const metadata = Buffer.from(encode(new Map([[721, { name: 'Pear', sizes: [1, -2, hex('c0ffee')] }]])));
  const many = Array.from({ length: 120 }, (_, at) => ({ address: strangerAddress(at), lovelace: String(ADA + at) }));

  test.each([
    ['ada', pay(5)],
    ['tokens, with the least ada', { payments: [{ address: ALICE, assets: { [GEM]: '7' } }] }],
    ['many recipients', { payments: [...many, { address: ALICE, assets: { [GEM]: '500' } }] }],
    ['a long message and metadata', { ...pay(2), message: 'ü'.repeat(100), metadata: metadata.toString('hex') }],
    ['to a Byron address and a script', { payments: [BYRON_KEY, MULTISIG].map(paymentTo) }],
  ])('%s', async (_, intent) => void (await accepted(newcomer, intent)));

  test('everything, from enterprise and mangled addresses, and outputs with datums and scripts', async () => {
    const made = await accepted(newcomer, { everythingTo: ALICE });
    expect(made.inputs).toHaveLength(ledgers.coins.newcomer.length);
    expect(made.outputs.length, 'The tokens do not fit in one output.').toBeGreaterThan(1);
  });

  test.each([
    ['a payment', pay(150)],
    ['everything', { everythingTo: ALICE }],
  ])('%s, from a Byron address and another', async (_, intent) => {
    const { inputs, bytes } = await accepted(veteran, intent);
    expect(inputs).toHaveLength(2);
    expect(ledgers.scalus.judge(bytes).rules, 'If Scalus now counts Byron witnesses, tell it the truth.').toEqual([
      'MissingVKeyWitnessesUTXOW',
    ]);
  });

  test('a chain of pending payments, which ends by sending everything', async () => {
    let earlier = await accepted(staker, pay(50));
    for (const intent of [pay(40, { assets: { [GEM]: '1' } }), { ...pay(1), everythingTo: ALICE }]) {
      const later = await accepted(staker, intent);
      expect(later.inputs.map(({ tx }) => tx)).toContain(earlier.id);
      expect(scalus.judge(later.bytes).rules).toEqual(['BadInputsUTxO']);
      earlier = later;
    }
  });
});

describe('staking', () => {
  test('registering with a pool, and with a DRep', async () => {
    for (const intent of [{ pool }, { drep }]) {
      const { id, deposit } = await accepted(newcomer, intent);
      expect(Number(deposit)).toBe(DEPOSIT.key);
      await newcomer.spending.forget(id);
    }
  });

  test('registering with both and paying, then changing the DRep, deregistering and registering again', async () => {
    await accepted(newcomer, { pool, drep: 'alwaysAbstain', ...pay(3), message: 'All at once' });
    expect((await accepted(newcomer, { drep: scriptDRep })).deposit).toBe('0');
    expect(Number((await accepted(newcomer, { deregister: true })).refund)).toBe(DEPOSIT.key);
    await accepted(newcomer, { drep: 'alwaysNoConfidence' });
  });

  test.each([
    ['withdrawing', () => ({ withdraw: true })],
    ['withdrawing, delegating and paying', () => ({ withdraw: true, pool, drep, ...pay(550) })],
    ['sending everything, with the rewards', () => ({ everythingTo: ALICE })],
  ])('%s', async (_, intent) => {
    expect(Number((await accepted(staker, intent())).withdrawn)).toBe(REWARDS);
  });

  // The Haskell rule CERTS empties the accounts that are withdrawn from before DELEG sees any certificate. Scalus looks
  // at the balance before the withdrawal, so it cannot accept this. It still checks the fee, witnesses and outputs first.
  test.each([
    ['deregistering with rewards', { deregister: true }],
    ['deregistering and sending everything', { deregister: true, everythingTo: ALICE }],
  ])('%s is refused by Scalus only for the rewards that it withdraws', async (_, intent) => {
    const { bytes, inputs, outputs, fee } = await make(staker, intent);
    expect(scalus.judge(bytes).rules).toEqual(['StakeKeyHasNonZeroAccountBalanceDELEG']);
    const ada = (items) => total(items, ({ lovelace }) => Number(lovelace));
    expect(ada(outputs) + Number(fee)).toBe(ada(inputs) + REWARDS + DEPOSIT.key);
  });
});
