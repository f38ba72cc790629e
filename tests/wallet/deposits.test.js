// What the ledger holds as deposits for an account.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { cautionsOf } from '../../web/views/dapp/wording.ts';
import { reviewTransaction } from '../../workers/dapp/review.ts';
import { partsOf } from '../../workers/wallet/address.ts';
import * as site from '../dapp/site.js';
import { startDemo } from '../support/demo.js';
import { depositor, DEPOSITS } from '../support/deposits.js';
import { walletsOn } from '../support/wallets.js';
import { PHRASE } from '../vault/reference.js';

const ALL = Object.fromEntries(Object.entries(DEPOSITS).map(([purpose, lovelace]) => [purpose, String(lovelace)]));
const NONE = { stake: '0', drep: '0', pool: '0', proposal: '0' };

let demo, chain, user, account;

beforeAll(async () => {
  demo = await startDemo({ behind: 12 });
  chain = depositor(demo, PHRASE);
  for (const step of ['registerStake', 'registerDRep', 'registerPool', 'propose']) await chain[step]();
  await demo.advance(2);
  // This store learns of the account only after its transactions have passed.
  user = await walletsOn(demo, { keeping: 'wallet' });
  account = await user.restore(PHRASE);
});
afterAll(() => Promise.all([user?.close(), demo?.stop()]));

test('are known by purpose, also in a store that lacks the history in which they were paid', async () => {
  expect(account.summary().missingBefore).not.toBeNull();
  expect(await user.client.deposits(account.info.owner)).toEqual(ALL);
});

test("are not another's: a stake address knows no DRep key, and an address has none", async () => {
  expect(await user.client.deposits(account.stake.address)).toEqual({ ...ALL, drep: '0' });
  expect(await user.client.deposits(chain.address)).toEqual(NONE);
  expect(await user.client.deposits(demo.stakeAddress)).toEqual({ ...NONE, stake: ALL.stake });
});

test('keep the stake key from being deregistered, which would give them to the treasury', async () => {
  const refusal = { code: 'depositOwed', details: { pool: ALL.pool, proposal: ALL.proposal } };
  await expect(account.spending.draft({ deregister: true })).rejects.toMatchObject(refusal);
});

test("make a site's deregistration of the stake key need a tick", async () => {
  const [coin] = account.outputs().values();
  const stake = [0, site.bytes(partsOf(account.stake.address).stake.hash)];
  async function cautionsAbout(certificates, refund) {
    const outputs = [[site.enterpriseAddress(new Uint8Array(28)), BigInt(coin.lovelace) + refund - site.FEE]];
    const cbor = site.transaction({ inputs: [coin], outputs, fields: { 4: certificates } });
    return cautionsOf(await reviewTransaction([cbor], account));
  }
  const loss = [{ grave: true, text: expect.stringMatching(/ 1,?500 ada .* the treasury keeps them/) }];
  expect(await cautionsAbout([[8, stake, DEPOSITS.stake]], DEPOSITS.stake)).toMatchObject(loss);
  expect(await cautionsAbout([[1, stake]], DEPOSITS.stake)).toMatchObject(loss);
  expect(
    await cautionsAbout(
      [
        [1, stake],
        [0, stake],
      ],
      0n,
    ),
  ).toEqual([]);
});

test('go when a DRep retires, a pool names another reward address, or a proposal expires', async () => {
  await chain.retireDRep();
  await chain.registerPool(new Uint8Array(28));
  await user.sync();
  expect(await user.client.deposits(account.info.owner)).toEqual({ ...ALL, drep: '0', pool: '0' });
  await demo.advance(7);
  await user.sync();
  expect(await user.client.deposits(account.info.owner)).toEqual({ ...NONE, stake: ALL.stake });
  expect(account.stake.credits).toContainEqual(
    expect.objectContaining({ kind: 'proposalRefund', lovelace: ALL.proposal }),
  );
});
