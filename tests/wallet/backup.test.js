// The backup file, through the library and the command. The wallet is the one that release 0.1.0 stored.
import { createHash } from 'node:crypto';
import { cpSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sodium from 'libsodium-wrappers-sumo';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { openClient, openWallets } from '../../workers/library/node';
import { readOwner } from '../../workers/wallet/typed.ts';
import { xpub } from '../support/account.js';
import { perdix, succeed } from '../support/command.js';
import { RELEASED, unpackRelease } from '../support/released.js';
import { scratch } from '../support/scratch.js';
import { PASSWORD } from '../support/wallets.js';

const SECRET = 'pässword of the backup';
const SHOP = 'stake_test1upv7n2x0lxepkyx8ux2gjt74ecaa39tjgaccxl6hw5fwzngpzf5zt';
const SETTINGS = { theme: 'dark' };

let client, file;

function open({ folder = scratch(), network, on = client } = {}) {
  const wallets = openWallets(on, folder, network);
  onTestFinished(wallets.close);
  return wallets;
}

beforeAll(async () => {
  const folder = unpackRelease();
  client = await openClient({ store: join(folder, 'archive'), threads: 1 });
  // As the page would name this network.
  const wallets = openWallets(client, join(folder, 'wallets'), 'private-0123456789abcdef');
  const shop = await wallets.watch({ name: 'Shop', owner: SHOP });
  await (await wallets.account(shop.id)).setLabel('row', 'In the shop');
  ({ file } = await wallets.backup(SECRET, { settings: SETTINGS }));
  await wallets.close();
});
afterAll(() => client?.close());

const namesIn = async (wallets) => (await wallets.list()).map(({ name }) => name).sort();
const textOf = (bytes) => Buffer.from(bytes).toString();
const checksumOf = (...parts) =>
  createHash('sha256')
    .update(`3/65536/${parts.join('/')}`)
    .digest('hex');

/** Opens a file by the steps in the manual. `reseal` makes a file of the contents as they are then. */
async function contentsOf(bytes) {
  const envelope = JSON.parse(textOf(bytes));
  await sodium.ready;
  const [salt, nonce] = [envelope.argon2id.salt, envelope.nonce].map((text) => Buffer.from(text, 'hex'));
  const key = sodium.crypto_pwhash(32, SECRET, salt, 3, 2 ** 26, sodium.crypto_pwhash_ALG_ARGON2ID13);
  const [ciphertext, purpose] = [Buffer.from(envelope.sealed, 'base64'), 'perdix/backup/1'];
  const contents = JSON.parse(
    textOf(sodium.crypto_aead_xchacha20poly1305_ietf_decrypt(null, ciphertext, purpose, nonce, key)),
  );
  function reseal() {
    const box = sodium.crypto_aead_xchacha20poly1305_ietf_encrypt(JSON.stringify(contents), purpose, null, nonce, key);
    const sealed = Buffer.from(box).toString('base64');
    const checksum = checksumOf(envelope.argon2id.salt, envelope.nonce, sealed);
    return Buffer.from(JSON.stringify({ ...envelope, sealed, checksum }));
  }
  return { contents, reseal };
}

test('the file shows nothing, and opens by the steps in the manual', async () => {
  expect(textOf(file)).not.toMatch(new RegExp(`Savings|First pay|acct_xvk|${RELEASED.wallet}`));
  const { format, version, argon2id, nonce, checksum, sealed } = JSON.parse(textOf(file));
  const { passes, memoryKiB, salt } = argon2id;
  expect([format, version, passes, memoryKiB]).toEqual(['perdix-backup', 1, 3, 65536]);
  expect(checksum).toBe(checksumOf(salt, nonce, sealed));
  expect((await contentsOf(file)).contents).toMatchObject({ tables: { keys: [[RELEASED.wallet, { version: 1 }]] } });
});

test('a restored wallet has its keys, labels and pending payment, and a watched address follows its network', async () => {
  const folder = scratch();
  const wallets = open({ folder });
  const restored = await wallets.restoreBackup(file, SECRET.normalize('NFD'));
  expect(restored).toMatchObject({ labels: 2, skipped: [], settings: SETTINGS });
  expect(await namesIn(wallets)).toEqual(['Savings', 'Shop']);
  const account = await wallets.account(RELEASED.wallet);
  expect(account.rows().rows).toMatchObject([{ id: RELEASED.payment, label: 'First pay' }]);
  expect(account.spending.sent()).toMatchObject([{ id: RELEASED.pending, state: 'pending' }]);
  expect(await wallets.vault.accountKeys(RELEASED.wallet, PASSWORD, 0)).toMatchObject({ index: 0 });

  const { code, details } = await wallets.watch({ name: 'Twice', owner: SHOP }).catch((error) => error);
  expect(code).toBe('walletExists');
  const [labels] = readdirSync(join(folder, 'labels')).filter((name) => name.startsWith(details.id));
  expect(readFileSync(join(folder, 'labels', labels), 'utf8')).toContain('In the shop');
});

test('a watched address does not show on another network, and moves on to the page’s name for its own', async () => {
  const on = (name, identity) => ({ status: async () => ({ network: { name, identity }, tipTime: null }) });
  const [preview, mainnet] = [on('preview', 'a'.repeat(64)), on('mainnet', 'b'.repeat(64))];
  const command = open({ on: { ...preview, search: async () => ({}) } });
  await command.watch({ name: 'Shop', owner: SHOP });
  const backup = await command.backup(SECRET);

  const folder = scratch();
  const other = open({ folder, on: mainnet });
  expect((await other.restoreBackup(backup.file, SECRET)).wallets).toMatchObject([{ onlyOn: 'preview' }]);
  expect(await namesIn(other)).toEqual([]);
  expect(await namesIn(open({ folder, on: preview, network: 'preview' }))).toEqual(['Shop']);
});

test('restoring loses nothing that is there, and replaces what is damaged', async () => {
  const folder = join(unpackRelease(), 'wallets');
  const wallets = open({ folder });
  const account = await wallets.account(RELEASED.wallet);
  await wallets.rename(RELEASED.wallet, 'Renamed');
  await wallets.changePassword(RELEASED.wallet, PASSWORD, 'a newer password');
  await wallets.addAccount(RELEASED.wallet, 'a newer password');
  await account.setLabel(RELEASED.payment, 'Newer label');
  const [before] = await wallets.list();
  await wallets.restoreBackup(file, SECRET);
  expect(await wallets.list()).toContainEqual(before);
  expect(account.rows().rows).toMatchObject([{ label: 'Newer label' }]);
  expect(account.spending.sent()).toHaveLength(1);
  await wallets.vault.accountKeys(RELEASED.wallet, 'a newer password', 0);

  for (const path of readdirSync(folder, { recursive: true })) {
    if (path.endsWith('.json')) writeFileSync(join(folder, path), '');
  }
  await wallets.restoreBackup(file, SECRET);
  expect(await wallets.damaged()).toEqual([]);
  expect((await wallets.account(RELEASED.wallet)).rows().rows).toMatchObject([{ label: 'First pay' }]);
  await wallets.vault.accountKeys(RELEASED.wallet, PASSWORD, 0);
});

const FOREIGN = readOwner(xpub);

test.each([
  [
    'another account under its id',
    (tables, wallet) => {
      wallet.accounts = [{ index: 1, name: 'Account 2', owner: FOREIGN, gap: 20 }];
      tables.candidates = [[wallet.id, { version: 1, owners: [FOREIGN, FOREIGN], searched: [] }]];
    },
    /account keys for “Savings” do not match/,
  ],
  [
    'records under names that no wallet has',
    (tables, wallet) =>
      tables.keys.push(...[`${wallet.id}/x`, 'x'.repeat(300)].map((name) => [name, tables.keys[0][1]])),
    /names that Perdix does not use/,
  ],
])('a wallet that is here stays as it is when a backup has %s', async (_, forge, reason) => {
  const { contents, reseal } = await contentsOf(file);
  forge(contents.tables, new Map(contents.tables.wallets).get(RELEASED.wallet));
  const folder = join(unpackRelease(), 'wallets');
  const wallets = open({ folder });
  const [before] = await wallets.list();
  const { skipped } = await wallets.restoreBackup(reseal(), SECRET);
  expect(await wallets.list()).toContainEqual(before);
  expect(await wallets.damaged()).toEqual([]);
  expect(readdirSync(folder)).not.toContain('candidates');
  expect(skipped).toEqual([expect.stringMatching(reason)]);
});

test('the payments of a removed wallet are no longer due to be deleted once a backup has brought it back', async () => {
  const folder = join(unpackRelease(), 'wallets');
  const path = join(folder, 'payments', readdirSync(join(folder, 'payments'))[0]);
  writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path, 'utf8')), sent: [], keepUntil: 1 }));
  const wallets = open({ folder });
  await wallets.restoreBackup(file, SECRET);
  expect((await wallets.account(RELEASED.wallet)).spending.sent()).toMatchObject([{ id: RELEASED.pending }]);
  expect(JSON.parse(readFileSync(path, 'utf8')).keepUntil).toBeUndefined();
});

const edited = (change) => () => Buffer.from(change(textOf(file)));

test.each([
  ['a wrong password', () => file, 'wrongPassword', /password is wrong/],
  ['an empty file', () => new Uint8Array(), 'badBackup', /empty/],
  ['a file that is cut short', () => file.slice(0, -40), 'badBackup', /cut short/],
  ['a changed byte', edited((text) => text.replace(/....("\}\n)$/, 'AAAA$1')), 'badBackup', /damaged/],
  ['a cost that would hang', edited((text) => text.replace('"passes":3', '"passes":9999')), 'badBackup', /damaged/],
  ['a newer format', edited((text) => text.replace('"version":1', '"version":2')), 'badBackup', /newer version/],
  ['other JSON', edited(() => '{"type":"Tx ConwayEra"}'), 'badBackup', /not a Perdix backup/],
  ['a picture', () => Buffer.from('89504e470d0a1a0a', 'hex'), 'badBackup', /not a Perdix backup/],
  ['a huge file', () => new Uint8Array(2 ** 25 + 1), 'badBackup', /at most 32 MiB/],
])('%s is named, and nothing is saved', async (_, bytes, code, cause) => {
  const folder = scratch();
  const refusal = open({ folder }).restoreBackup(bytes(), 'not the password');
  await expect(refusal).rejects.toMatchObject({ code, message: expect.stringMatching(cause) });
  expect(readdirSync(folder)).toEqual([]);
});

test('the command restores a backup and makes one, and never writes over a file', async () => {
  const [folder, data] = [unpackRelease(), join(scratch(), 'data')];
  cpSync(join(folder, 'archive'), data, { recursive: true });
  const [given, made, passwordFile] = ['given', 'made', 'password'].map((name) => join(folder, name));
  writeFileSync(given, file);
  writeFileSync(passwordFile, `\ufeff${SECRET}\r\n`);
  const flags = ['--data', data, '--password-file', passwordFile];

  expect(await perdix('restore-backup', given, '--data', data)).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/No password/),
  });
  const { wallets } = await succeed('restore-backup', given, ...flags);
  expect(wallets.map(({ name, onlyOn }) => [name, onlyOn]).sort()).toEqual([
    ['Savings', undefined],
    ['Shop', undefined],
  ]);
  expect(await succeed('backup', made, ...flags)).toEqual({ file: made, wallets: 2, skipped: [] });
  expect(statSync(made).mode & 0o077).toBe(0);
  expect((await perdix('backup', given, ...flags)).code).toBe(2);
  expect(readFileSync(given, 'utf8')).toBe(textOf(file));

  const page = open({ network: 'private-0123456789abcdef' });
  await page.restoreBackup(readFileSync(made), SECRET);
  expect(await namesIn(page)).toEqual(['Savings', 'Shop']);
});
