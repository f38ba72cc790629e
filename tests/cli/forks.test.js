// The rival chains that other tests choose between are what they are said to be, each taken alone.
import { beforeAll, expect, test } from 'vitest';
import { clientFor } from '../support/client.js';
import { PAYEE, forgeChains } from '../support/forks.js';

let net;
beforeAll(async () => {
  net = await forgeChains();
});

test.each(['longer', 'sparse'])('the %s fork is valid, and longer than the honest chain', async (name) => {
  const { outcome, tip } = await (await clientFor(net.node)).sync(net[name].folder);
  expect([outcome, tip]).toEqual(['done', net[name].tip]);
  expect(tip.height).toBeGreaterThan(net.honest.tip.height);
});

test('the shorter fork has its payment', async () => {
  const client = await clientFor(net.node);
  await client.sync(net.shorter.folder);
  expect(await client.history(PAYEE.address)).toMatchObject({
    lovelace: '42000000',
    transactions: [{ id: net.shorter.payment.id }],
  });
});

test('the invalid fork is refused at its bad block', async () => {
  expect(await (await clientFor(net.node)).sync(net.invalid.folder)).toMatchObject({
    outcome: 'refused',
    refused: [{ slot: net.invalid.slot, rule: 'MissingVKeyWitnessesUTXOW' }],
  });
});
