// When `perdix api` takes a request for a second payment, and when for a repeat. The payee's balance in the chain is the judge.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { gateTo } from '../spending/gate.js';
import { ADA, strangerAddress } from '../spending/imagined.js';
import { startDemo } from '../support/demo.js';
import { scratch } from '../support/scratch.js';
import { PASSWORD, walletsOn } from '../support/wallets.js';
import { startApi, until } from './running.js';

let demo, gate, api, judge, wallet;

beforeAll(async () => {
  demo = await startDemo();
  gate = await gateTo(demo);
  api = await startApi({ url: gate.url, config: demo.config }, scratch(), [], '--threads', 2);
  judge = await walletsOn(demo);
  await until(async () => expect((await api.get('/network/information')).sync_progress.status).toBe('ready'));
  const restoring = { name: 'Shop', mnemonic_sentence: demo.phrase.split(' '), passphrase: PASSWORD };
  wallet = `/wallets/${(await api.ask('POST', '/wallets', restoring)).json.id}`;
});
afterAll(() => Promise.all([api?.stop(), judge?.close(), gate?.stop(), demo?.stop()]));

/** The metadata makes each request a transaction of its own. */
let requests = 0;

async function pay(payee, mode) {
  gate.mode = mode;
  const payments = [{ address: strangerAddress(payee), amount: { quantity: 10n * ADA, unit: 'lovelace' } }];
  const body = { passphrase: PASSWORD, payments, metadata: { 1: { int: ++requests } } };
  const { status, json } = await api.ask('POST', `${wallet}/transactions`, body);
  expect([status, json.status], json.message).toEqual([202, 'pending']);
  return json;
}

const statusOf = async ({ id }) => (await api.get(`${wallet}/transactions/${id}`)).status;

/** The source passes on all that it has kept, oldest first. Resolves once none of `payments` is pending. */
async function outcome(payee, payments) {
  await gate.release();
  const statuses = () => Promise.all(payments.map(statusOf));
  await until(async () => expect(await statuses()).not.toContain('pending'));
  await judge.sync();
  return [BigInt((await judge.client.balance(strangerAddress(payee))).lovelace) / ADA, await statuses()];
}

test('a request for a payment that a source has just taken is a second payment', async () => {
  const payments = [await pay('taken', 'losing'), await pay('taken', 'losing')];
  expect(await outcome('taken', payments)).toEqual([20n, ['in_ledger', 'in_ledger']]);
});

test('a request for a payment that was refused repeats it', async () => {
  const payments = [await pay('refused', 'refusing'), await pay('refused', 'losing')];
  expect(await outcome('refused', payments)).toEqual([10n, ['in_ledger', 'expired']]);
  expect((await api.get(`${wallet}/transactions/${payments[1].id}`)).paid_by).toBe(payments[0].id);
});

test('a request for a payment that has waited five blocks repeats it', async () => {
  const first = await pay('slow', 'losing');
  for (let blocks = 0; blocks < 5; blocks++) await demo.pay(strangerAddress('passer-by'), 2n * ADA);
  const overdue = Number(first.pending_since.height.quantity) + 5;
  await until(async () => expect((await api.get(wallet)).tip.height.quantity).toBeGreaterThanOrEqual(overdue));
  expect(await outcome('slow', [first, await pay('slow', 'losing')])).toEqual([10n, ['in_ledger', 'expired']]);
});

test('a request for a payment that was deleted repeats it', async () => {
  await api.ask('DELETE', `${wallet}/transactions/${(await pay('deleted', 'losing')).id}`);
  expect(await outcome('deleted', [await pay('deleted', 'losing')])).toEqual([10n, ['expired']]);
});

test('once a source has taken the repeat, a further request is a second payment', async () => {
  await api.ask('DELETE', `${wallet}/transactions/${(await pay('further', 'refusing')).id}`);
  gate.discard();
  const payments = [await pay('further', 'losing'), await pay('further', 'losing')];
  expect(await outcome('further', payments)).toEqual([20n, ['in_ledger', 'in_ledger']]);
});
