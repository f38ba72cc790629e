// The page with a wallet and more than one network. The tests run in order.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { serve } from '../support/command.js';
import { withForge } from '../support/forks.js';
import { scratch } from '../support/scratch.js';
import { host } from '../support/server.js';
import { SOON, Visitor } from '../web/visitor.js';

const WALLET = { name: 'Savings', password: 'long enough to pass' };
/** From CIP-19. */
const ON_MAINNET = 'addr1vx2fxv2umyhttkxyxp8x0dlpdt3k6cwng5pxj3jhsydzers66hrl8';

const profile = scratch();
let node, chain, source, app, visitor, page;

beforeAll(async () => {
  await withForge(async (forge) => {
    [node, chain] = [forge.node, await forge.mirror(await forge.grow(forge.origin, 60), 5)];
  });
  [source, app, visitor] = await Promise.all([host(chain.folder), serve(), Visitor.arrive(profile)]);
  page = visitor.page;
  await page.goto(app.url);
  await visitor.setUpPrivate(node, { source: source.url, watch: [] });
  await visitor.hasTip(chain.tip);
  await visitor.createWallet(WALLET);
});

afterAll(async () => {
  await Promise.all([visitor?.leave(), source?.stop(), app?.stop()]);
  expect(visitor.faults).toEqual([]);
});

const sourcesOf = async (tab) => {
  await tab.follow('Settings');
  await tab.page.getByLabel('Mirror address').first().waitFor();
  return tab.page.getByLabel('Mirror address').evaluateAll((fields) => fields.map(({ value }) => value));
};

async function expectOn(tab, title) {
  await tab.follow('Settings');
  expect(await tab.page.getByRole('heading', { name: /^Syncing / }).innerText()).toBe(`Syncing ${title}`);
}

async function switchTo(tab, title) {
  await tab.follow('Settings');
  await tab.row(title).getByRole('button', { name: 'Switch to it' }).click();
  await tab.sees(`Syncing ${title}`);
}

async function addNetwork(tab) {
  await tab.follow('Settings');
  await tab.follow('Add a network');
  await tab.reaches('Add a network');
}

test('a user with keys is told that the browser has not agreed to keep them, until they have read it', async () => {
  const warning = page.getByText('This browser has not agreed to keep your wallets');
  await warning.waitFor({ timeout: 20_000 });
  await page.reload();
  await visitor.press('I understand');
  await page.reload();
  await visitor.follow('Wallets');
  await visitor.sees('0 transactions');
  expect(await warning.count()).toBe(0);
});

test('the list of wallets shows no failure while the chain data opens', async () => {
  await visitor.follow('Wallets');
  await page.addInitScript(() => {
    globalThis.shown = new Set();
    const note = () => document.querySelectorAll('.error, .note').forEach((it) => globalThis.shown.add(it.textContent));
    new MutationObserver(note).observe(document, { subtree: true, childList: true, characterData: true });
  });
  await page.reload();
  await visitor.sees('0 transactions');
  expect(await page.evaluate(() => [...globalThis.shown].join('\n'))).not.toMatch(/not open|No chain/);
});

test('adding a network offers one that is new, and never replaces the sources of one that is not', async () => {
  // The source has another network's genesis files, so Preview never gets a block.
  const [first, second] = [`${source.url}first/`, `${source.url}second/`];
  await addNetwork(visitor);
  await visitor.type('Mirror address', first);
  await visitor.choose('Consensus');
  await visitor.startChecking();
  await expectOn(visitor, 'Preview');

  await addNetwork(visitor);
  const offered = await page.getByRole('radio', { name: 'Preprod', exact: true }).isChecked();
  await visitor.choose('Preview');
  await visitor.type('Mirror address', second);
  await visitor.startChecking();
  await expect.poll(() => sourcesOf(visitor), { timeout: 10_000 }).toEqual([first, second]);
  expect(await page.getByRole('radio', { name: 'Consensus', exact: true }).isChecked()).toBe(true);
  expect(offered).toBe(true);
});

test('a tab is on its own network after a reload, and a tab that it opens is too', async () => {
  await switchTo(visitor, 'Private');
  const other = await visitor.openTab();
  await switchTo(other, 'Preview');
  await page.reload();
  await expectOn(visitor, 'Private');
  const opened = await visitor.openTab();
  await expectOn(opened, 'Private');
  await other.page.reload();
  await expectOn(other, 'Preview');

  await opened.row('Preview').getByRole('button', { name: 'Delete…' }).click();
  await opened.press('Remove the network too');
  await other.sees('Another tab has removed Preview');
  await Promise.all([other.page.close(), opened.page.close()]);
});

test('an eviction of the chain leaves the wallets and the settings', async () => {
  await page.goto(`${app.url}icon.svg`);
  const evicted = await page.evaluate(async () => {
    const names = await navigator.storageBuckets.keys();
    for (const name of names) await navigator.storageBuckets.delete(name);
    return names.length;
  });
  expect(evicted).toBe(1);
  await page.goto(`${app.url}#/wallets`);
  expect(await visitor.alert()).toContain('The browser has deleted the chain data');
  await visitor.row(WALLET.name).waitFor();
  await visitor.press('Sync from the start');
  await visitor.sees('0 transactions');
});

test('a watched address of another network is named, and does not stop the sync', async () => {
  await visitor.follow('Storage');
  await visitor.press('Delete…');
  await visitor.press('Delete chain data');
  await visitor.sees('no chain data');
  // With no chain data, there is no genesis to hold the address against.
  await visitor.follow('Wallets');
  await visitor.follow('Watch a wallet');
  await visitor.type('Account key or address', ON_MAINNET);
  await visitor.press('Watch it');
  await visitor.sees('No chain to look in yet');
  await visitor.follow('Chain');
  await visitor.press('Resume');
  const heading = () => page.getByRole('heading', { level: 1 }).innerText();
  await expect.poll(heading, SOON).toBe('The chain is checked');
  await visitor.hasTip(chain.tip);
  await visitor.sees(`The sync goes on without ${ON_MAINNET}`);
});

test('the chain data can be deleted when the site is over its quota, and the sync stays paused', async () => {
  // Chromium goes on letting a database write for a while after its quota has shrunk, but not after a restart.
  await visitor.leave();
  const { faults } = visitor;
  visitor = Object.assign(await Visitor.arrive(profile), { faults });
  page = visitor.page;
  const origin = new URL(app.url).origin;
  const devTools = await visitor.browser.newCDPSession(page);
  await devTools.send('Storage.overrideQuotaForOrigin', { origin, quotaSize: 1 });

  await page.goto(`${app.url}#/storage`);
  await visitor.sees('Private takes');
  await visitor.press('Delete…');
  await visitor.press('Delete chain data');
  await expect.poll(() => page.getByRole('main').innerText(), { timeout: 20_000 }).toContain('no chain data');
  await visitor.follow('Chain');
  await visitor.sees('Paused');
  expect(await page.getByText(/no room|quota/).count()).toBe(0);
  await devTools.send('Storage.overrideQuotaForOrigin', { origin });
  await visitor.press('Resume');
  await visitor.hasTip(chain.tip);
});
