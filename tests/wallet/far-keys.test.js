// Keys that were emptied, or lie far along an account: which count as used, which are given out, and whether a wallet
// store has their transactions.
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { answer } from '../../workers/dapp/answer.ts';
import { base, enterprise, payAndEmpty, payEach, xpub } from '../support/account.js';
import { withForge } from '../support/forks.js';
import { ADA } from '../support/transactions.js';
import { walletsOn } from '../support/wallets.js';
import { PHRASE } from '../vault/reference.js';

const range = (from, count, step = 1) => Array.from({ length: count }, (_, at) => from + at * step);

let config, emptied, scattered, earlySlot, far, straight;

beforeAll(() =>
  withForge(async (forge) => {
    const start = await forge.grow(forge.origin, 2);
    config = forge.config;
    emptied = await forge.mirror(
      await payAndEmpty(forge, await payAndEmpty(forge, start, 0, base(0)), 1, enterprise(1)),
    );
    scattered = await forge.mirror(await payEach(forge, start, [base(19), base(40), base(70, 1)]));

    // Each payment brings the next key within the gap, up to key 419.
    const ladder = range(19, 21, 20).map((index) => base(index));
    const early = await forge.grow(await payAndEmpty(forge, start, 400, enterprise(400)), 1);
    earlySlot = early.tip.slot;
    far = await forge.mirror(await payEach(forge, early, ladder));
    straight = await forge.mirror(await payEach(forge, early, ladder.slice(0, 8)));
  }),
);

async function open({ folder }, options) {
  const here = await walletsOn({ url: folder, config }, options);
  onTestFinished(here.close);
  return here;
}

test('before its rescan, a wallet store knows which addresses were paid and emptied', async () => {
  const wallet = await (await open(emptied, { keeping: 'wallet' })).restore(PHRASE);
  expect(wallet.summary()).toMatchObject({ total: '0', usedAddresses: 2, missingBefore: expect.any(Number) });
  expect(wallet.freshAddress().address).toBe(base(2).to_bech32());
  expect(wallet.addresses({ used: true }).addresses.map(({ path }) => path.index)).toEqual([0, 1]);
});

test.each([
  ['an archive with a wide gap', 'archive', 200],
  ['a wallet store before its rescan', 'wallet', 20],
])('%s gives out only addresses that a restore finds', async (_, keeping, gap) => {
  const here = await open(scattered, { keeping });
  const wallet = await here.restore(PHRASE, { gap });
  expect(wallet.summary().total).toBe(String(30 * ADA));

  // A restore finds key 19, tries 20 to 39, and stops. It finds no change key, and stops after 19.
  const offered = (role) => range(0, 45).map((skip) => wallet.freshAddress({ role, skip }).path.index);
  expect([...new Set(offered(0))]).toEqual(range(20, 20));
  expect([...new Set(offered(1))]).toEqual(range(0, 20));
  const listed = (used) => wallet.addresses({ used }).addresses.map(({ path }) => path.index);
  expect([listed(true), listed(false)]).toEqual([
    [19, 40],
    [...range(0, 19), ...range(20, 20)],
  ]);

  const host = { account: wallet, sources: here.sources };
  expect(await answer('getChangeAddress', [], host)).toBe(base(0, 1).to_hex());
  const unused = [...range(0, 19), 20].map((index) => base(index).to_hex());
  expect(await answer('getUnusedAddresses', [], host)).toEqual(unused);
});

/** The store watches the account from genesis, and commits once before the account has come near key 400. */
async function watchedFromTheStart(mirror) {
  const id = (await (await open(mirror)).wallets.view(xpub)).info.owner;
  const { client, sources } = await open(mirror, { keeping: 'wallet', watch: [{ id }], toSlot: earlySlot });
  await client.sync({ sources });
  return { id, client, sources };
}

test('a key that was paid and emptied before the account reached it is missing history, which a rescan finds', async () => {
  const { id, client, sources } = await watchedFromTheStart(far);
  expect(await client.history(id)).toMatchObject({ lovelace: String(210 * ADA), missingBefore: expect.any(Number) });
  await client.rescan({ sources });
  const history = await client.history(id);
  expect(history.transactions.map(({ lovelace }) => lovelace / ADA)).toEqual([10, -10, ...Array(21).fill(10)]);
  expect(history).toEqual(await (await open(far)).client.history(id));
});

test('an account that only moves on to unused keys needs no rescan', async () => {
  const { id, client } = await watchedFromTheStart(straight);
  const history = await client.history(id);
  expect([history.transactions.length, history.missingBefore]).toEqual([8, undefined]);
});
