// An account that is followed in steps, and saved between launches, against one that is read whole from the same store.
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bech32 } from '@scure/base';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { blobsIn } from '../../workers/platform/node/blobs';
import { openWallets } from '../../workers/platform/node/wallets';
import { DEFAULT_NETWORK } from '../../workers/wallet/backup/placement';
import { forgetCopiesOn } from '../../workers/wallet/book/copy-names';
import { startDemo } from '../support/demo.js';
import { scratch } from '../support/scratch.js';
import { PASSWORD, walletsOn } from '../support/wallets.js';
import { PHRASE } from '../vault/reference.js';

const stateOf = (account) => ({
  summary: account.summary(),
  rows: account.rows().rows,
  outputs: [...account.outputs()],
  addresses: account.addresses(),
  rolledBack: account.rolledBack,
});

let demo;
beforeAll(async () => void (demo = await startDemo()));
afterAll(() => demo?.stop());

describe.each(['archive', 'wallet'])('in a store that keeps %s', (keeping) => {
  let here, folder, wallet, address;
  const copies = () => readdirSync(join(folder, 'copies')).map((name) => join(folder, 'copies', name));

  /** `answers` are the engine's, which comes in very small steps. */
  function launch(place = folder) {
    const answers = [];
    async function accountChanges(id, options) {
      answers.push(await here.client.accountChanges(id, { ...options, limit: 40 }));
      return answers.at(-1);
    }
    return { wallets: openWallets({ ...here.client, accountChanges }, place), answers };
  }

  async function expectRight(account) {
    expect(stateOf(account)).toEqual(stateOf(await here.wallets.view(account.info.owner)));
    const { lovelace, utxos, transactions } = await here.client.history(account.info.owner);
    expect(account.summary()).toMatchObject({ lovelace, utxos, transactions: transactions.length });
  }

  /** Resolves with how many transactions and outputs the engine had to give. */
  async function visit(place) {
    const { wallets, answers } = launch(place);
    await expectRight(await wallets.account(wallet.id));
    await wallets.close();
    return answers.flatMap(({ transactions, created }) => [...transactions, ...created]).length;
  }

  beforeAll(async () => {
    [here, folder] = [await walletsOn(demo, { keeping }), scratch()];
    const { wallets } = launch();
    wallet = await wallets.restore({ name: 'Busy', phrase: PHRASE, passphrase: keeping, password: PASSWORD });
    const account = await wallets.account(wallet.id);
    ({ address } = account.freshAddress());
    await demo.pay(address, 500e6, { tokens: { Pear: 3 } });
    await here.sync();
    await account.refresh();
    const draft = await account.spending.draft({ payments: Array(110).fill({ address, lovelace: '2000000' }) });
    await account.spending.send((await account.spending.sign(draft, PASSWORD)).cbor, { sources: here.sources });
    // No fork of the tests reaches back past these.
    for (let block = 0; block < 3; block++) await demo.pay(address, 5e6);
    await here.sync();
    await account.refresh();
    await wallets.close();
  });
  afterAll(() => here?.close());

  test('a launch asks only for what is new, whatever forks came while it was closed', async () => {
    expect(await visit()).toBe(0);
    await demo.pay(address, 7e6);
    await here.sync();
    expect(await visit()).toBe(2);
    await demo.fork(1);
    await here.sync();
    expect(await visit()).toBe(0);
  });

  test('an open account follows a fork that takes a payment back, and ignores one that does not', async () => {
    const { wallets, answers } = launch();
    const account = await wallets.account(wallet.id);
    async function after(event) {
      await event;
      await here.sync();
      answers.length = 0;
      await wallets.refresh();
      await expectRight(account);
      return answers.flatMap(({ transactions, created }) => [...transactions, ...created]).length;
    }
    await after(demo.pay(address, 8e6));
    const { transactions } = account.summary();
    await after(demo.pay(account.freshAddress({ skip: 5 }).address, 9e6));
    await after(demo.fork(1));
    expect(account.summary().transactions).toBe(transactions);
    expect(await after(demo.fork(1))).toBe(0);
    await wallets.close();
    expect(await visit()).toBe(0);
  });

  test('a copy whose newest payment was taken back while it was closed does not show that', async () => {
    const { id } = await demo.pay(address, 6e6);
    await here.sync();
    rmSync(copies()[0]);
    await visit();
    expect(readFileSync(copies()[0], 'latin1')).toContain(id);
    await demo.fork(1);
    await here.sync();
    await visit();
    expect(readFileSync(copies()[0], 'latin1')).not.toContain(id);
  });

  test('a damaged copy is made again, and one that cannot be written is done without', async () => {
    const [path] = copies();
    writeFileSync(path, readFileSync(path, 'latin1').replace('"2000000"', '"3000000"'), 'latin1');
    expect(await visit()).toBeGreaterThan(110);
    expect(await visit()).toBe(0);

    const other = scratch();
    cpSync(folder, other, { recursive: true });
    rmSync(join(other, 'copies'), { recursive: true });
    writeFileSync(join(other, 'copies'), 'no folder');
    expect([await visit(other), await visit(other)].every((given) => given > 110)).toBe(true);
  });

  test("a copy is found by its network's name, and deleted", async () => {
    const blobs = blobsIn(join(folder, 'copies'));
    await forgetCopiesOn(blobs, 'another');
    expect(await visit()).toBe(0);
    await forgetCopiesOn(blobs, DEFAULT_NETWORK);
    expect(copies()).toEqual([]);
    expect(await visit()).toBeGreaterThan(110);
  });

  if (keeping === 'wallet') {
    test('a rescan brings the history that a copy lacks', async () => {
      expect(await visit()).toBe(0);
      await here.client.rescan({ sources: here.sources });
      expect(await visit()).toBeGreaterThan(110);
    });
  }

  test('the copy goes with its wallet, and another tab does not bring it back', async () => {
    const [path] = copies();
    const [remover, other] = [launch().wallets, launch().wallets];
    const account = await other.account(wallet.id);
    writeFileSync(`${path}.new`, 'left by a kill');
    // A fork makes the other tab's copy due.
    await demo.pay(address, 5e6);
    await here.sync();
    await account.refresh();
    await remover.remove(wallet.id);
    if (keeping === 'wallet') await here.client.watch(account.info.owner);
    await demo.fork(1);
    await here.sync();
    await account.refresh();
    await Promise.all([remover.close(), other.close()]);
    expect(copies()).toEqual([]);
  });
});

test('adding a wallet asks nothing about the others', async () => {
  const here = await walletsOn(demo);
  const asked = [];
  const accountChanges = (id, options) => (asked.push(id), here.client.accountChanges(id, options));
  const wallets = openWallets({ ...here.client, accountChanges }, scratch());
  const owners = [1, 2, 3, 4].map((number) =>
    bech32.encodeFromBytes('stake_test', new Uint8Array(29).fill(number).with(0, 0xe0)),
  );
  for (const owner of owners) await wallets.account((await wallets.watch({ name: 'One of many', owner })).id);
  expect(asked).toEqual(owners);
  await wallets.close().then(here.close);
});
