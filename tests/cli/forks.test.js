// The rival chains that other tests choose between are what they are said to be, each taken alone.
import { beforeAll, expect, test } from 'vitest';
import { storeFor, succeed } from '../support/command.js';
import { PAYEE, forgeChains } from '../support/forks.js';

let net;
beforeAll(async () => {
  net = await forgeChains();
});

test.each(['longer', 'sparse'])('the %s fork is valid, and longer than the honest chain', async (name) => {
  const { code, json } = await storeFor(net.node).sync(net[name].folder);
  expect([code, json.tip]).toEqual([0, net[name].tip]);
  expect(json.tip.height).toBeGreaterThan(net.honest.tip.height);
});

test('the shorter fork has its payment', async () => {
  const store = storeFor(net.node);
  await store.sync(net.shorter.folder);
  const history = (await succeed('history', PAYEE.address, '--data', store.data))[PAYEE.address];
  expect(history).toMatchObject({ lovelace: '42000000', transactions: [{ id: net.shorter.payment.id }] });
});

test('the invalid fork is refused at its bad block', async () => {
  const { code, json } = await storeFor(net.node).sync(net.invalid.folder);
  expect([code, json.refused]).toMatchObject([3, [{ slot: net.invalid.slot, rule: 'MissingVKeyWitnessesUTXOW' }]]);
});
