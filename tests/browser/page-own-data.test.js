// The user's own data in the page and the extension, on the demo network: making and restoring wallets, damaged records
// in IndexedDB, and the backup file. Addresses come from CSL.
import { join } from 'node:path';
import CSL from '@emurgo/cardano-serialization-lib-nodejs';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { startDemo } from '../support/demo.js';
import { Extension, Site } from '../support/extension.js';
import { scratch } from '../support/scratch.js';
import { listen } from '../support/server.js';
import { accountOf, entropyOf, PHRASE, rootOf } from '../vault/reference.js';
import { SOON, Visitor } from '../web/visitor.js';

const PASSWORD = 'a long enough one';
const SECRET = 'the password of the backup';

let demo, visitor, page;

beforeAll(async () => {
  [demo, visitor] = await Promise.all([startDemo(), Visitor.arrive()]);
  const key = accountOf(rootOf(entropyOf(PHRASE)), 8)
    .derive(0)
    .derive(0)
    .to_public()
    .to_raw_key();
  await demo.pay(CSL.EnterpriseAddress.new(0, CSL.Credential.from_keyhash(key.hash())).to_address().to_bech32(), 9e6);
  page = visitor.page;
  await visitor.openDemo(demo.url);
});

afterAll(async () => {
  await Promise.all([visitor?.leave(), demo?.stop()]);
  expect(visitor.faults).toEqual([]);
});

const shows = (who, name, text) => expect.poll(() => who.row(name).allInnerTexts().then(String), SOON).toMatch(text);

/** Up to the press of the last button. */
async function fillInRestore(who, phrase, password) {
  await who.follow('Wallets');
  await who.follow('Restore a wallet');
  await who.type('Recovery phrase', phrase);
  await who.press('Continue');
  await who.sees('Choose what to restore');
  await who.press('Continue');
  for (const label of ['Spending password', 'Repeat the password']) await who.type(label, password);
}

/** Writes `value` over each record of a table whose name starts with `prefix`, and resolves with their number. */
const damage = (where, table, prefix, value) =>
  where.evaluate(
    async ([table, prefix, value]) => {
      const settled = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
      const database = await settled(indexedDB.open(`perdix-${table}`));
      const [storeName] = database.objectStoreNames;
      const store = database.transaction(storeName, 'readwrite').objectStore(storeName);
      const names = (await settled(store.getAllKeys())).filter((name) => name.startsWith?.(prefix));
      for (const name of names) store.put(value, name);
      await new Promise((resolve) => (store.transaction.oncomplete = resolve));
      database.close();
      return names.length;
    },
    [table, prefix, value],
  );

const idOnScreen = () => /#\/wallet\/(\w+)/.exec(page.url())[1];

test('Back and Forward keep the phrase of a new wallet, and a reload says that it has changed', async () => {
  await visitor.follow('Wallets');
  await visitor.follow('Create a wallet');
  const phrase = await visitor.shownPhrase();
  await page.goBack();
  await visitor.reaches('Wallets');
  await page.goForward();
  expect(await visitor.shownPhrase()).toBe(phrase);
  expect(await page.getByText('These are new words').count()).toBe(0);

  await page.reload();
  await visitor.sees('These are new words');
  const used = await visitor.createWallet({ name: 'Fresh', password: PASSWORD });
  await visitor.follow('Wallets');
  await visitor.follow('Create a wallet');
  expect(new Set([phrase, used, await visitor.shownPhrase()]).size).toBe(3);
  expect(await page.getByText('These are new words').count()).toBe(0);
});

test('a restore finds a ninth account, and a new password keeps the wallet’s name', async () => {
  await visitor.restoreWallet({ phrase: PHRASE, name: 'Savings', password: PASSWORD });
  await visitor.follow('Wallets');
  await visitor.row('Demo wallet').waitFor();
  expect.soft(await visitor.row('Savings · Account 9').count()).toBe(1);

  await fillInRestore(visitor, PHRASE, `${PASSWORD}!`);
  await visitor.press('Restore the wallet');
  await visitor.press('Replace its password');
  await page.waitForURL(/#\/wallet\//);
  await page.getByRole('navigation', { name: 'Wallet', exact: true }).waitFor();
  expect(await page.getByRole('heading', { level: 1 }).innerText()).toBe('Savings');
});

test('an account that was added by mistake can be removed', async () => {
  await visitor.turnTo('Manage');
  await visitor.press('Add an account');
  await visitor.type('Spending password', `${PASSWORD}!`);
  await visitor.press('Add it');
  await page.waitForURL(/\/1\/overview$/);
  await visitor.turnTo('Manage');
  await visitor.press('Remove the account');
  await visitor.press('Remove it');
  await shows(visitor, 'Savings · Account 9', /9\.000000/);
  await visitor.row('Savings · Account 2').waitFor({ state: 'detached' });
});

test('of two tabs that restore one phrase at once, only one sets the password', async () => {
  const tabs = [visitor, await visitor.openTab()];
  onTestFinished(() => tabs[1].page.close());
  for (const [at, tab] of tabs.entries()) await fillInRestore(tab, `${'abandon '.repeat(11)}about`, PASSWORD + at);
  // One message presses the button in both tabs, so that the two restores overlap.
  for (const tab of tabs) {
    await tab.page.getByRole('button', { name: 'Restore the wallet' }).evaluate((button) => {
      (globalThis.signal = new BroadcastChannel('press')).onmessage = () => button.click();
    });
  }
  await page.evaluate(() => new BroadcastChannel('press').postMessage(null));
  async function outcome({ page }) {
    const refusal = page.getByText('This wallet is already here');
    await refusal.or(page.getByRole('navigation', { name: 'Wallet', exact: true })).waitFor();
    return (await refusal.isVisible()) ? 'refused' : 'restored';
  }
  expect((await Promise.all(tabs.map(outcome))).sort()).toEqual(['refused', 'restored']);
});

test('damaged records in IndexedDB are named, harm no others, and give way', async () => {
  await visitor.openWallet('Fresh');
  const fresh = idOnScreen();
  await visitor.openWallet('Savings');
  const savings = idOnScreen();
  expect(await damage(page, 'furthest', `${savings}/8`, { version: 1 })).toBe(1);
  expect(await damage(page, 'keys', savings, [])).toBe(1);
  expect(await damage(page, 'wallets', fresh, null)).toBe(1);
  await visitor.follow('Wallets');
  await page.reload();
  await shows(visitor, 'Savings · Account 9', /9\.000000/);
  await visitor.sees(`wallets/${fresh}`);
  await visitor.sees('The keys of “Savings” cannot be read');
  await visitor.sees('The saved addresses of “Savings · Account 9” cannot be read');
  expect(await visitor.violations()).toEqual([]);

  await visitor.press('Clear this record');
  await visitor.press('Clear it');
  await visitor.press('Remove this wallet');
  await visitor.press('Remove it');
  await visitor.sees('Type “remove” to confirm.');
  await page.getByLabel('To confirm').fill('remove');
  await visitor.press('Remove it');
  await fillInRestore(visitor, PHRASE, PASSWORD);
  await visitor.press('Restore the wallet');
  await visitor.reaches('Savings');
  await expect.poll(() => page.getByText('cannot be read').count(), SOON).toBe(0);
  expect(await damage(page, 'keys', fresh, null)).toBe(0);
});

test('a backup moves wallets, labels and settings to a new extension, whose damaged sites give way too', async () => {
  await page.getByLabel('Account', { exact: true }).selectOption('Account 9');
  await page.waitForURL(/\/8\/overview$/);
  await visitor.turnTo('History');
  await page.getByRole('button', { name: /label/i }).first().click();
  await page.keyboard.insertText('From my aunt');
  await page.keyboard.press('Enter');
  await visitor.sees('From my aunt');
  await visitor.follow('Settings');
  await visitor.choose('Dark');
  await visitor.follow('Save or restore a backup');
  for (const label of ['Password for the backup', 'Repeat the password']) await visitor.type(label, SECRET);
  expect(await visitor.violations()).toEqual([]);
  const file = join(scratch(), 'backup');
  await Promise.all([page.waitForEvent('download').then((it) => it.saveAs(file)), visitor.press('Save the backup')]);

  const extension = await Extension.launch(scratch());
  onTestFinished(() => extension.browser.close());
  const moved = await extension.open('index.html');
  await moved.follow('Open a backup');
  await moved.page.getByLabel('Backup file').setInputFiles(file);
  await moved.type('The backup’s password', PASSWORD);
  await moved.press('Restore the backup');
  await moved.sees('The password is wrong.');
  await moved.type('The backup’s password', SECRET);
  await moved.press('Restore the backup');
  await moved.sees('It added 1 label and 1 network');
  await moved.follow('See your wallets');
  await shows(moved, 'Savings · Account 9', /9\.000000/);
  await moved.row('Savings · Account 9').click();
  await moved.turnTo('History');
  await moved.sees('From my aunt');
  expect(await moved.page.evaluate(() => document.documentElement.dataset.theme)).toBe('dark');

  const host = await listen((_, response) => response.writeHead(200, { 'Content-Type': 'text/html' }).end('A site'));
  onTestFinished(host.stop);
  const site = await Site.at(extension.browser, host.url);
  const connect = async () => (await extension.prompt(site.enable)).answer('Connect');
  await connect();
  expect(await damage(moved.page, 'connections', site.origin, null)).toBe(1);
  expect(await site.isEnabled()).toBe(false);
  await moved.follow('Sites');
  await moved.sees(`The connection of ${site.origin} cannot be read`);
  await connect();
  expect(await site.call('getNetworkId')).toEqual({ result: 0 });
  await moved.row(site.origin).waitFor();
  expect(extension.faults).toEqual([]);
});

test('a wallet’s screen says why the chain data did not open, and opens it once the other tab has gone', async () => {
  await visitor.openWallet('Demo wallet');
  const wallet = page.url();
  await page.goto(`${demo.url}icon.svg`);
  // This tab does what one of another release does: it holds the store, and answers with its own version.
  const older = await visitor.openTab();
  await older.page.evaluate(
    (name) =>
      new Promise((held) => {
        const channel = (globalThis.channel = new BroadcastChannel(name));
        channel.onmessage = () => channel.postMessage({ type: 'state', jobs: [], engine: 'old', version: 'old' });
        void navigator.locks.request(name, () => new Promise(() => held()));
      }),
    'perdix-store:demo',
  );
  await page.goto(wallet);
  await visitor.sees('The chain data did not open');
  const text = await page.getByRole('main').innerText();
  await older.page.close();
  expect(text).toContain('another version of Perdix');
  expect(text).not.toContain('No block has been checked');
  await visitor.press('Try again');
  await visitor.sees('Spendable');
});

test('a removed demo wallet stays away until it is asked for', async () => {
  await visitor.openWallet('Demo wallet');
  await visitor.turnTo('Manage');
  await visitor.press('Remove the wallet');
  await page.getByLabel('To confirm').fill('Demo wallet');
  await visitor.press('Remove it');
  const listed = () => page.getByRole('heading', { level: 1, name: /^Wallets|Welcome/ }).waitFor();
  await listed();
  await page.reload();
  await listed();
  expect(await visitor.row('Demo wallet').count()).toBe(0);
  await visitor.press('Bring back the demo wallet');
  await visitor.row('Demo wallet').waitFor();
});

test('damaged settings are named, and new ones find the wallets as they were', async () => {
  expect(await damage(page, 'settings', 'page', { version: 2 })).toBe(1);
  await page.reload();
  await visitor.sees('The settings cannot be read');
  await visitor.press('Set the networks up again');
  await visitor.choose('Demo');
  await visitor.type('The demo’s address', demo.url);
  await visitor.press('Open the demo');
  await visitor.follow('Wallets');
  await shows(visitor, 'Savings · Account 9', /9\.000000/);
});
