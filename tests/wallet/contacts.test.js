// The address book, the warning of look-alikes, and what a backup keeps of contacts and frozen outputs.
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { openWallets } from '../../workers/platform/node/wallets.ts';
import { recognise } from '../../workers/wallet/recognise.ts';
import { addressAt, strangerAddress } from '../spending/imagined.js';
import { startDemo } from '../support/demo.js';
import { lookalikeOf } from '../support/lookalike.js';
import { scratch } from '../support/scratch.js';
import { PASSWORD, walletsOn } from '../support/wallets.js';

const [ALICE, BOB, CAROL] = ['alice', 'bob', 'carol'].map(strangerAddress);
const MAINNET = 'addr1vx2fxv2umyhttkxyxp8x0dlpdt3k6cwng5pxj3jhsydzers66hrl8';

let demo, user, account, contacts;

beforeAll(async () => {
  demo = await startDemo();
  user = await walletsOn(demo);
  account = await user.restore(demo.phrase);
  ({ contacts } = user.wallets);
  await contacts.save({ name: ' Alice ', address: ` ${ALICE.toUpperCase()}\n` });
});
afterAll(() => Promise.all([user?.close(), demo?.stop()]));

function openIn(folder) {
  const wallets = openWallets(user.client, folder);
  onTestFinished(() => wallets.close());
  return wallets;
}

test('a contact is saved as it was meant, and another program on the same wallets sees it', async () => {
  const other = openIn(join(user.folder, 'wallets'));
  await other.refresh();
  expect(other.contacts.list()).toEqual([{ name: 'Alice', address: ALICE }]);
});

test('no name leads to two addresses, and no address is of another network', async () => {
  await expect(contacts.save({ name: 'alice', address: BOB })).rejects.toThrow('Another address is called “Alice”');
  await expect(contacts.save({ name: 'Bob', address: MAINNET })).rejects.toMatchObject({ code: 'wrongNetwork' });
  await expect(contacts.save({ name: ' ', address: BOB })).rejects.toThrow('Give it a name');
  expect(contacts.list()).toHaveLength(1);
});

test('a look-alike of a contact, of a payee or of the account is told from each', async () => {
  const { spending } = account;
  const draft = await spending.draft({ payments: [{ address: BOB, lovelace: '2000000' }] });
  await spending.send((await spending.sign(draft, PASSWORD)).cbor, { sources: user.sources });
  await user.sync();
  const own = account.freshAddress().address;
  const told = (address) => recognise(address, account, contacts.list());

  expect(told(ALICE)).toEqual({ contact: 'Alice' });
  expect(told(lookalikeOf(ALICE))).toEqual({ resembles: { kind: 'contact', name: 'Alice', address: ALICE } });
  expect(told(lookalikeOf(BOB, { bytes: 6, characters: 0 }))).toEqual({ resembles: { kind: 'paid', address: BOB } });
  expect(told(lookalikeOf(own))).toEqual({ resembles: { kind: 'own', address: own } });
  // These three have one stake key, as a person's addresses do.
  expect([BOB, CAROL, own].map(told)).toEqual([{}, {}, {}]);
  const key = { purpose: 1852, role: 0, index: 0 };
  const friend = [{ name: 'Dan', address: addressAt('base', key) }];
  expect(recognise(addressAt('mangled', key), account, friend)).toEqual({});
});

test('a backup brings contacts and frozen outputs, and redirects no name', async () => {
  const [place] = account.outputs().keys();
  await account.spending.setFrozen([place], true);
  const { file } = await user.wallets.backup(PASSWORD);

  const other = openIn(scratch());
  await other.contacts.save({ name: 'Alice', address: CAROL });
  await other.restoreBackup(file, PASSWORD);
  expect([...(await other.account(account.wallet.id)).spending.frozen()]).toEqual([place]);
  expect(other.contacts.list()).toEqual([
    { name: 'Alice', address: CAROL },
    { name: 'Alice (from a backup)', address: ALICE },
  ]);
});
