// Finding and sweeping a Daedalus wallet of the Byron era on the demo network. The tests run in order.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { draftSweep } from '../../workers/wallet/daedalus/sweep.ts';
import { parseAddress } from '../../workers/wallet/address.ts';
import { DAEDALUS_PHRASE, daedalusAddresses, inHex, PAPER_PHRASE } from '../support/daedalus.js';
import { startDemo } from '../support/demo.js';
import { PASSWORD, walletsOn } from '../support/wallets.js';
import { PHRASE } from '../vault/reference.js';

const [ADA, HARDENED] = [1_000_000n, 2 ** 31];
/** Two payments of this many outputs are more than one step of the engine's scan gives for a partition. */
const [OUTPUTS_EACH, EACH] = [140, 2n * ADA];
const ODD_PATHS = [
  [14, 42],
  [0, 0],
  [300, HARDENED],
];
const TOTAL = 2n * BigInt(OUTPUTS_EACH) * EACH + BigInt(ODD_PATHS.length) * 5n * ADA;

let demo, home, daedalus, addressAt, policy, account;

beforeAll(async () => {
  demo = await startDemo();
  home = await walletsOn(demo, { keeping: 'wallet' });
  ({ daedalus } = home.wallets);
  const bank = await home.restore(demo.phrase);
  const { magic } = bank.parameters;
  addressAt = daedalusAddresses(DAEDALUS_PHRASE, magic);

  await demo.pay(bank.freshAddress().address, 2000n * ADA);
  for (const path of ODD_PATHS)
    ({ policy } = await demo.pay(inHex(addressAt(path)), 5n * ADA, { tokens: { relic: 1 } }));
  await demo.pay(inHex(addressAt([HARDENED, HARDENED], [HARDENED, HARDENED + 1])), 70n * ADA);
  await demo.pay(inHex(daedalusAddresses(PHRASE, magic)([HARDENED, HARDENED])), 80n * ADA);

  await home.sync();

  // An output's partition is the first six bits of its transaction's id.
  let partition;
  const payments = Array.from({ length: OUTPUTS_EACH }, (_, at) => ({
    address: addressAt([HARDENED, HARDENED + 7919 * at]),
    lovelace: `${EACH}`,
  }));
  for (let paid = 0, attempt = 0; paid < 2; attempt++) {
    const draft = await bank.spending.draft({ payments, message: `${attempt}`, again: true });
    if ((partition ??= parseInt(draft.id.slice(0, 2), 16) >> 2) !== parseInt(draft.id.slice(0, 2), 16) >> 2) continue;
    await bank.spending.send((await bank.spending.sign(draft, PASSWORD)).cbor, { sources: home.sources, again: true });
    await home.sync();
    paid++;
  }
  account = await home.restore((await home.wallets.vault.newPhrase()).join(' '), { fresh: true });
}, 240_000);

afterAll(() => Promise.all([home?.close(), demo?.stop()]));

test('12 words that are restored say that they may be such a wallet’s, and others do not', async () => {
  const empty = await home.restore(DAEDALUS_PHRASE);
  expect([empty.summary().total, empty.wallet.mayBeDaedalus, account.wallet.mayBeDaedalus]).toEqual([
    '0',
    true,
    undefined,
  ]);
});

test('the search finds each output once, and neither a forgery nor another wallet’s', async () => {
  const steps = [];
  const funds = await daedalus.find(DAEDALUS_PHRASE, { onProgress: (percent) => steps.push(percent) });
  expect(funds).toMatchObject({
    lovelace: `${TOTAL}`,
    assets: { [`${policy}.${Buffer.from('relic').toString('hex')}`]: '3' },
    moving: 0,
  });
  expect(new Set(funds.outputs.map(({ tx, index }) => `${tx}#${index}`)).size).toBe(
    2 * OUTPUTS_EACH + ODD_PATHS.length,
  );
  expect(steps).toEqual(steps.toSorted((a, b) => a - b));
  expect(steps.at(-1)).toBe(100);
  expect(await daedalus.find(PAPER_PHRASE)).toEqual(funds);
  expect((await daedalus.find(PHRASE)).lovelace).toBe(`${80n * ADA}`);
});

test('the search can be stopped, and names a bad phrase', async () => {
  const stop = new AbortController();
  await expect(daedalus.find(DAEDALUS_PHRASE, { signal: stop.signal, onProgress: () => stop.abort() })).rejects.toThrow(
    /abort/i,
  );
  await expect(daedalus.find(demo.phrase)).rejects.toMatchObject({ code: 'badPhrase' });
});

test('outputs that would not pay for their moving are left, and said to be', () => {
  const output = (lovelace, index) => ({
    tx: 'ab'.repeat(32),
    index,
    address: addressAt([0, index]),
    lovelace: `${lovelace}`,
    assets: {},
  });
  const to = parseAddress(account.freshAddress().address);
  const sweep = draftSweep([output(9n * ADA, 0), output(1, 1), output(5000, 2)], to, account.parameters);
  expect(sweep).toMatchObject({ left: { outputs: 2, lovelace: '5001' }, lovelace: `${9n * ADA - BigInt(sweep.fee)}` });
  expect(() => draftSweep([output(500_000, 0)], to, account.parameters)).toThrow('too little');
});

test('a sweep that is cut short goes on where it stopped, and everything arrives', async () => {
  const { address } = account.freshAddress();
  const send = ({ cbor }) => account.spending.send(cbor, { sources: home.sources });
  const first = await daedalus.draft(await daedalus.find(PAPER_PHRASE), address);
  expect(first.transactions.length).toBeGreaterThan(1);
  expect(first).toMatchObject({ lovelace: `${TOTAL - BigInt(first.fee)}`, left: { outputs: 0, lovelace: '0' } });
  await expect(daedalus.sign(first, PHRASE)).rejects.toThrow('not the one whose funds were found');
  await send((await daedalus.sign(first, PAPER_PHRASE))[0]);

  const rest = await daedalus.find(DAEDALUS_PHRASE);
  expect(rest.moving).toBe(first.transactions[0].inputs.length);
  const second = await daedalus.draft(rest, address);
  for (const signed of await daedalus.sign(second, DAEDALUS_PHRASE)) await send(signed);
  await home.sync();

  expect(account.spending.sent().map(({ state }) => state)).toEqual(
    Array(1 + second.transactions.length).fill('confirmed'),
  );
  const fees = BigInt(first.transactions[0].fee) + BigInt(second.fee);
  expect(account.summary()).toMatchObject({ lovelace: `${TOTAL - fees}`, assets: first.assets });
  expect(await daedalus.find(DAEDALUS_PHRASE)).toEqual({ lovelace: '0', assets: {}, outputs: [], moving: 0 });
});
