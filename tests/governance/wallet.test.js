// Governance from a wallet of the demo network, in a store that keeps only its wallets' transactions. The tests run in order.
import CSL from '@emurgo/cardano-serialization-lib-nodejs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { exportCsv } from '../../workers/wallet/export/formats.ts';
import { phrasesOf } from '../../workers/wallet/movement.ts';
import * as site from '../dapp/site.js';
import { startDemo } from '../support/demo.js';
import { PASSWORD, walletsOn } from '../support/wallets.js';
import { entropyOf, keyOf, PHRASE, rootOf } from '../vault/reference.js';

const { ADA, hashOf, hexOf, listOf } = site;
const key = (role) => keyOf(rootOf(entropyOf(PHRASE)), 0, { purpose: 1852, role, index: 0 });
const DREP = hexOf(hashOf(key(3)));
const DREP_ID = CSL.DRep.new_key_hash(CSL.Ed25519KeyHash.from_hex(DREP)).to_bech32(true);
const ANCHOR = { url: 'https://example.invalid/reasons.json', hash: 'ab'.repeat(32) };

let demo, home, account, action;

const actionNow = async () => (await home.client.governanceActions()).find(({ id }) => id === action.id);
const codeOf = (intent) => account.spending.draft(intent).catch(({ code, kind }) => code ?? kind);
const gain = (after, before, part) => BigInt(after.tallies.dreps[part]) - BigInt(before.tallies.dreps[part]);

async function send(intent) {
  const draft = await account.spending.draft(intent);
  const { cbor } = await account.spending.sign(draft, PASSWORD);
  const sent = await account.spending.send(cbor, { sources: home.sources });
  return { ...draft, sent, body: CSL.Transaction.from_hex(cbor).body() };
}

async function rowOf({ id }) {
  await home.sync();
  return account.rows().rows.find((row) => row.id === id);
}

beforeAll(async () => {
  demo = await startDemo({ behind: 8 });
  home = await walletsOn(demo, { keeping: 'wallet' });
  account = await home.restore(PHRASE);
  await demo.pay(site.textOf(site.baseAddress(hashOf(key(0)), hashOf(key(2)))), 3000n * ADA);
  await home.sync();
  await home.wallets.names.download({ sources: home.sources });
  const { send: checked } = account.spending;
  // The network starts behind the clock, so that the last test can pass over the lifetime of an action.
  account.spending.send = (cbor, options) => checked(cbor, { ...options, evenIfStale: true });
});

afterAll(() => Promise.all([home?.close(), demo?.stop()]));

test('lists the open actions with their titles, and counts them against the thresholds of the genesis file', async () => {
  const actions = await home.client.governanceActions();
  expect(actions.map(({ id }) => home.wallets.names.action(id).title)).toEqual([
    'Plant ten miles of hedgerow',
    'Make room for larger transactions',
  ]);
  [action] = actions;
  expect(action).toMatchObject({
    status: 'open',
    proposedIn: 7,
    lastEpoch: 13,
    deposit: `${1000n * ADA}`,
    content: { type: 'treasuryWithdrawals', withdrawals: [{ lovelace: `${250_000n * ADA}` }] },
    tallies: {
      // Bob has 35% of 14 billion ada.
      dreps: { no: `${4_900_000_000n * ADA}`, threshold: { numerator: '67', denominator: '100' }, reached: false },
      pools: null,
      committee: { yes: '1', silent: '0', threshold: { numerator: '2', denominator: '3' }, reached: true },
    },
  });
  // Alice has the rest, the deposits of the two proposals, and the demo wallet's stake.
  const { lovelace, rewardBalance } = await home.client.balance(demo.stakeAddress);
  expect(BigInt(action.tallies.dreps.yes)).toBe(9_100_002_000n * ADA + BigInt(lovelace) + BigInt(rewardBalance));
  expect(actions[1].content.changes).toEqual([{ name: 'maxTxSize', value: '20000', present: '16384' }]);
  const staked = (await home.client.pools()).reduce((sum, { stake }) => sum + BigInt(stake), 0n);
  expect(actions[1].tallies.pools).toEqual({
    ...{ yes: '0', no: '0', silent: `${staked}`, abstain: '0' },
    ...{ threshold: { numerator: '51', denominator: '100' }, reached: false },
  });
  expect(await home.client.governanceActions({ tallies: false })).toEqual(
    actions.map((it) => ({ ...it, tallies: undefined, votes: undefined })),
  );
});

test('refuses what the ledger would, with the cause', async () => {
  const vote = { action: action.id, choice: 'yes' };
  const asDRep = { change: 'register' };
  expect(await codeOf({ vote })).toBe('notDRep');
  expect(await codeOf({ asDRep: { change: 'retire' } })).toBe('notDRep');
  expect(await codeOf({ asDRep, vote: { ...vote, action: `${'00'.repeat(32)}#0` } })).toBe('noSuchAction');
  expect(await codeOf({ asDRep, vote: { ...vote, choice: 'maybe' } })).toBe('input');
  for (const wrong of [
    { url: 'example.com' },
    { url: `https://${'a'.repeat(121)}` },
    { url: 'https://é' },
    { hash: 'ab' },
  ]) {
    expect(await codeOf({ asDRep: { ...asDRep, anchor: { ...ANCHOR, ...wrong } } })).toBe('badAnchor');
  }
});

test('registers, and votes before the wallet has seen that in a block', async () => {
  const anchor = { url: ` ${ANCHOR.url}\n`, hash: ANCHOR.hash.toUpperCase() };
  const registration = await send({ asDRep: { change: 'register', anchor }, drep: DREP_ID });
  expect(registration.deposit).toBe(`${502n * ADA}`);
  expect(listOf(registration.body.certs())[0].as_drep_registration().anchor().url().url()).toBe(ANCHOR.url);
  expect(await codeOf({ asDRep: { change: 'register' } })).toBe('alreadyDRep');

  const vote = await send({ vote: { action: action.id, choice: 'yes', anchor } });
  expect(vote.sent.certificates).toEqual(['Vote yes']);
  expect(vote.body.voting_procedures().to_js_value()).toMatchObject([
    { voter: { DRep: { Key: DREP } }, votes: [{ action_id: { index: 1 }, voting_procedure: { vote: 'Yes' } }] },
  ]);

  const row = await rowOf(vote);
  const cast = [{ voter: DREP_ID, action: action.id, vote: 'yes', anchor: ANCHOR, own: true }];
  expect(row).toMatchObject({ kind: 'vote', amount: '0', transaction: { votes: cast } });
  expect((await home.client.transaction(vote.id, { viewer: account.info.owner })).votes).toEqual(cast);
  expect(phrasesOf(await rowOf(registration))).toContain('Registered as a DRep');
  for (const text of ['voted yes', 'hedgerow', action.id, 'reasons.json voted']) {
    expect(account.rows({ text }).rows, text).toEqual([row]);
  }
  expect(exportCsv(account)).toContain(`Voted yes on ${action.id} (${ANCHOR.url}, hash ${ANCHOR.hash})`);
  expect(gain(await actionNow(), action, 'yes')).toBe(2498n * ADA - BigInt(registration.fee) - BigInt(vote.fee));
});

test('a later vote replaces the first, and retiring takes it back with the deposit', async () => {
  await rowOf(await send({ vote: { action: action.id, choice: 'abstain' } }));
  const after = await actionNow();
  expect([gain(after, action, 'yes'), gain(after, action, 'abstain')]).toEqual([0n, BigInt(account.summary().total)]);
  expect(await rowOf(await send({ asDRep: { change: 'update' } }))).toMatchObject({ kind: 'drepUpdate' });
  expect(await home.client.drepRegistration(DREP)).toMatchObject({ id: DREP_ID, anchor: null, active: true });
  expect(await home.client.drepRegistration(DREP, { script: true })).toBeNull();
  expect(await rowOf(await send({ asDRep: { change: 'retire' } }))).toMatchObject({
    kind: 'refund',
    refund: `${500n * ADA}`,
  });
  expect(await home.client.drepRegistration(DREP)).toBeNull();
  expect((await actionNow()).votes).toEqual(action.votes);
});

test('the demo has new actions open once the first have expired', async () => {
  await demo.advance(6);
  await expect
    .poll(
      async () => {
        await demo.pay(account.freshAddress().address, 2n * ADA);
        await home.sync();
        return (await home.client.governanceActions()).map(({ status }) => status);
      },
      { timeout: 60_000, interval: 500 },
    )
    .toEqual(['open', 'open', 'expired', 'expired']);
  expect(await codeOf({ asDRep: { change: 'register' }, vote: { action: action.id, choice: 'no' } })).toBe(
    'noSuchAction',
  );
});
