// perdix devnet --demo, read back by a store that validates it in full.
import { dirname } from 'node:path';
import { bech32 } from '@scure/base';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { perdix, storeFor, succeed } from '../support/command.js';
import { startDemo } from '../support/demo.js';
import { PAYEE } from '../support/forks.js';
import { accountOf, entropyOf, rootOf } from '../vault/reference.js';

let demo, store;

beforeAll(async () => {
  demo = await startDemo();
  store = storeFor(dirname(demo.config));
});

afterAll(() => demo?.stop());

async function historyOf(id) {
  const { json: status } = await store.sync(demo.url);
  return { status, history: (await succeed('history', id, '--data', store.data))[id] };
}

function accountKey(phrase) {
  const account = accountOf(rootOf(entropyOf(phrase)), 0);
  return bech32.encode('acct_xvk', bech32.toWords(account.to_public().as_bytes()), false);
}

test('the account that its phrase gives has a past, tokens and rewards', async () => {
  const { status, history } = await historyOf(accountKey(demo.phrase));
  expect(status).toMatchObject({ validation: 'full' });
  expect(Date.now() - status.tipTime).toBeLessThan(10 * 60_000);
  expect(history).toMatchObject({
    stakeAddress: demo.stakeAddress,
    pool: expect.any(String),
    drep: expect.any(String),
  });
  expect(history.transactions).toHaveLength(16);
  expect(history.transactions.filter(({ valid }) => !valid)).toMatchObject([{ lovelace: '-2000000' }]);
  expect(history.transactions.filter(({ withdrawn }) => withdrawn !== '0')).toHaveLength(1);
  expect(Object.values(history.assets).toSorted()).toEqual([...Array(5).fill('1'), '1350', '250000000', '50', '75000']);
  expect(history.rewards.filter(({ lovelace }) => BigInt(lovelace) > 1_000_000n).length).toBeGreaterThanOrEqual(5);
  expect(BigInt(history.rewardBalance)).toBeGreaterThan(0n);
});

test('payments, forks and epochs are there as soon as they are answered', async () => {
  const kept = await demo.pay(PAYEE.address, 3_000_000, { tokens: { 'a:b': 5, '0xff00': 2n ** 62n }, message: 'Hi' });
  const lost = await demo.pay(PAYEE.address, 4_000_000);
  expect((await demo.fork(1)).dropped).toEqual([lost.id]);
  const { tip } = await demo.advance(2);

  const { status, history } = await historyOf(PAYEE.address);
  expect(status.tip).toEqual(tip);
  expect(Math.floor(tip.slot / 100)).toBeGreaterThanOrEqual(10);
  expect(history).toMatchObject({ lovelace: '3000000', transactions: [{ id: kept.id }] });
  expect(history.assets).toEqual({ [`${kept.policy}.613a62`]: '5', [`${kept.policy}.ff00`]: '4611686018427387904' });
});

test('what cannot be done is refused with its cause', async () => {
  await expect(demo.advance(50)).rejects.toThrow('--behind');
  await expect(demo.pay(PAYEE.address, 2_000_000, { tokens: { ['x'.repeat(33)]: 1 } })).rejects.toThrow('32 bytes');
  await expect(demo.pay('nobody', 2_000_000, { message: 'Hi' })).rejects.toThrow('not an address');
  const { code, json } = await perdix('devnet', '--demo', '--pools', 2);
  expect([code, json.error.message]).toEqual([2, expect.stringContaining('--pools')]);
});
