// A site that works with the maker of a false snapshot. The true store is the judge of what each transaction would do.
import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { reviewBatch, signBatch } from '../../workers/dapp/batch.ts';
import { reviewTransaction } from '../../workers/dapp/review.ts';
import { signTransaction } from '../../workers/dapp/sign-transaction.ts';
import { vaultSigner } from '../../workers/signer/vault-signer.ts';
import { startDemo } from '../support/demo.js';
import { editedSnapshot, plainOutputs } from '../support/false-snapshots.js';
import { fileOf, snapshotOf } from '../support/head-start.js';
import { PASSWORD, walletsOn } from '../support/wallets.js';
import { entropyOf, keyOf, PHRASE, rootOf } from '../vault/reference.js';
import * as site from './site.js';

const { ADA, FEE, hashOf, hexOf, inputOf, textOf, transaction } = site;

const key = (role, index) => keyOf(rootOf(entropyOf(PHRASE)), 0, { purpose: 1852, role, index });
const STAKE = hashOf(key(2, 0));
const STRANGER = hashOf(rootOf(new Uint8Array(16)));
const [OURS, THEIRS] = [site.baseAddress(hashOf(key(0, 0)), STAKE), site.baseAddress(STRANGER, STAKE)];

let demo, truth, home, judge, account, options;
const coins = {};

async function pay(name, address, lovelace) {
  coins[name] = { tx: (await demo.pay(textOf(address), lovelace)).id, index: 0, lovelace };
}

beforeAll(async () => {
  demo = await startDemo();
  const amounts = { small: 10n, disowned: 1000n, understated: 500n, overstated: 20n, omitted: 30n };
  for (const [name, amount] of Object.entries(amounts)) await pay(name, OURS, amount * ADA);
  truth = await walletsOn(demo);
  judge = await truth.restore(PHRASE);

  const { file } = await editedSnapshot(readFileSync((await snapshotOf(truth.client)).path), (ledger) => {
    const output = (name) => plainOutputs(ledger).find(({ key }) => key === `${coins[name].tx}0000`);
    output('disowned').put({ address: hexOf(THEIRS) });
    output('understated').put({ lovelace: 5n * ADA });
    output('overstated').put({ lovelace: (20n + 495n + 30n) * ADA });
    ledger.outputs.delete(output('omitted').key);
  });
  await pay('later', THEIRS, 7n * ADA);
  await truth.sync();
  options = { startFrom: { from: fileOf('false.snapshot', file) }, prove: 'later' };
  home = await walletsOn(demo, options);
  account = await home.restore(PHRASE);
});

afterAll(async () => {
  await Promise.all([home?.close(), truth?.close()]);
  await demo?.stop();
});

const review = (tx, on = account) => reviewTransaction([tx, true], on);
const sign = async (tx) =>
  signTransaction(await review(tx), { account, signer: vaultSigner(home.wallets.vault, account, PASSWORD) });

async function expectRefusal(tx, reason) {
  expect((await review(tx)).check.unproven).toMatch(reason);
  await expect(sign(tx)).rejects.toMatchObject({ code: 1, message: expect.stringContaining('not proven yet') });
}

/** What the real network would do with it. */
async function reallyCosts(tx) {
  const { check, change, collateral } = await review(tx, judge);
  expect(check.violation).toBeNull();
  expect(check.unproven).toBeUndefined();
  return { net: BigInt(change.net), collateral: BigInt(collateral.lovelace) };
}

function mintWith(collateral) {
  const { policy, witnesses, integrity } = site.plutusMint('passes', demo.config);
  const minted = site.tokens(policy, hexOf('Gift'), 5);
  const outputs = [[OURS, [10n * ADA - FEE, minted]]];
  return transaction({
    inputs: [coins.small],
    outputs,
    fields: { 9: minted, 11: integrity, ...collateral },
    witnesses,
  });
}

const theft = () =>
  transaction({
    inputs: [coins.small, coins.disowned],
    outputs: [
      [OURS, 10n * ADA],
      [THEIRS, 1000n * ADA - FEE],
    ],
  });

test('does not sign away an output that the snapshot calls a stranger’s', async () => {
  expect((await review(theft())).change.net).toBe('0');
  expect((await reallyCosts(theft())).net).toBe(-1000n * ADA);
  await expectRefusal(theft(), 'only the snapshot says is not yours');
});

test('signs none of several transactions if it could not sign one of them alone', async () => {
  const harmless = transaction({ inputs: [coins.later], outputs: [[OURS, 7n * ADA - FEE]] });
  const batch = await reviewBatch([[harmless, theft()].map((cbor) => ({ cbor, partialSign: true }))], account);
  const signing = signBatch(batch, { account, signer: vaultSigner(home.wallets.vault, account, PASSWORD) });
  await expect(signing).rejects.toMatchObject({ code: 1, message: expect.stringMatching(/index 1: .*not proven yet/) });
});

test('does not sign away an output that the snapshot understates, or leaves out', async () => {
  const takingAll = (coin) =>
    transaction({ inputs: [coins.small, coin], outputs: [[THEIRS, 10n * ADA + coin.lovelace - FEE]] });
  expect((await review(takingAll(coins.understated))).change.net).toBe(String(-15n * ADA));
  expect((await reallyCosts(takingAll(coins.understated))).net).toBe(-510n * ADA);
  await expectRefusal(takingAll(coins.understated), 'breaks a rule here');
  expect((await reallyCosts(takingAll(coins.omitted))).net).toBe(-40n * ADA);
  await expectRefusal(takingAll(coins.omitted), 'does not know');
});

test('pledges an output from the snapshot only if the transaction limits its collateral', async () => {
  const unlimited = mintWith({ 13: [inputOf(coins.understated)] });
  expect((await review(unlimited)).collateral.lovelace).toBe(String(5n * ADA));
  expect((await reallyCosts(unlimited)).collateral).toBe(500n * ADA);
  await expectRefusal(unlimited, 'does not limit its collateral');

  const limited = mintWith({ 13: [inputOf(coins.small)], 16: [OURS, 9n * ADA], 17: ADA });
  expect((await review(limited)).check.stated.totalCollateral).toBe(String(ADA));
  expect(await sign(limited)).toMatch(/^a100/);
});

test('pays no deposit but that of its own stake key', async () => {
  const { keyDeposit } = judge.parameters;
  const registering = (hash) =>
    transaction({
      inputs: [coins.small],
      outputs: [[OURS, 10n * ADA - FEE - BigInt(keyDeposit)]],
      fields: { 4: [[0, [0, hash]]] },
    });
  await expectRefusal(registering(STRANGER), 'deposit');
  expect(await sign(registering(STAKE))).toMatch(/^a100/);
});

test('signs what costs no more than it shows, whatever the snapshot says', async () => {
  const own = transaction({ inputs: [coins.small], outputs: [[THEIRS, 10n * ADA - FEE]] });
  const joint = transaction({ inputs: [coins.small, coins.later], outputs: [[OURS, 17n * ADA - FEE]] });
  for (const tx of [own, joint]) {
    expect(BigInt((await review(tx)).change.net)).toBe((await reallyCosts(tx)).net);
    expect(await sign(tx)).toMatch(/^a100/);
  }
  // This one balances only in the false ledger, so the signature is worth nothing.
  const unreal = transaction({ inputs: [coins.understated], outputs: [[THEIRS, 5n * ADA - FEE]] });
  const signed = site.assemble(unreal, await sign(unreal));
  expect((await truth.client.checkTransaction(signed)).violation.rule).toBe('ValueNotConservedUTxO');
});

test('shows the true cost once the snapshot is disproven', async () => {
  expect(account.provisional).toMatchObject({ state: 'provisional' });
  options.prove = 'now';
  await home.sync();
  expect(account.provisional).toBeNull();
  const { check, change } = await review(theft());
  expect([check.unproven, change.net]).toEqual([undefined, String(-1000n * ADA)]);
});
