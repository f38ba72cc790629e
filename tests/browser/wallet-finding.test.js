// Finding, labelling and exporting, with the demo's wallet, in a zone whose date is not that of UTC.
import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import CSL from '@emurgo/cardano-serialization-lib-nodejs';
import { parse } from 'csv-parse/sync';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { gateTo } from '../spending/gate.js';
import { strangerAddress } from '../spending/imagined.js';
import { serve } from '../support/command.js';
import { startDemo } from '../support/demo.js';
import { accountOf, entropyOf, rootOf } from '../vault/reference.js';
import { SOON, Visitor } from '../web/visitor.js';

const [ZONE, HOURS] = new Date().getUTCHours() < 11 ? ['Etc/GMT+12', -12] : ['Etc/GMT-14', 14];

let demo, gate, app, visitor, page, home, address, gift;

const ids = async () => (await visitor.history()).map(({ id }) => id);
const open = (tab) => page.goto(home.replace(/overview$/, tab));
const rowOf = (id) => page.getByRole('listitem').filter({ has: page.locator(`a[href*="${id}"]`) });

async function exported(format = 'CSV') {
  await visitor.choose(format);
  const [download] = await Promise.all([page.waitForEvent('download'), visitor.press('Download')]);
  return readFileSync(await download.path(), 'utf8');
}

beforeAll(async () => {
  [demo, app, visitor] = await Promise.all([startDemo(), serve(), Visitor.arrive()]);
  gate = await gateTo(demo);
  page = visitor.page;
  await (await visitor.browser.newCDPSession(page)).send('Emulation.setTimezoneOverride', { timezoneId: ZONE });
  await page.goto(app.url);
  await visitor.setUpPrivate(dirname(demo.config), { source: gate.url });
  await visitor.reaches('The chain is checked');
  await visitor.restoreWallet({ name: 'Mine', phrase: demo.phrase, password: demo.password });
  home = page.url();
  address = await visitor.freshAddress();
  // CIP-67 gives 000de140 as the label 222, and 417065 is "Ape".
  gift = await demo.pay(address, 7_654_321, { tokens: { '0x000de140417065': 1, '0xff': 2, Fig: 3, Yam: 4 } });
  await open('history');
  await rowOf(gift.id).waitFor();
});

afterAll(async () => {
  await Promise.all([visitor?.leave(), gate?.stop(), demo?.stop(), app?.stop()]);
  expect(visitor.faults).toEqual([]);
});

test('every row of History is found by its whole text, and by each line of it', async () => {
  const rows = await visitor
    .card('History')
    .getByRole('listitem')
    .evaluateAll((all) => all.map((row) => ({ href: row.querySelector('a').hash, text: row.innerText })));
  expect(rows.length).toBeGreaterThan(15);
  const box = await page.getByLabel('Search the history').elementHandle();
  const missed = await box.evaluate(async (input, all) => {
    const texts = all.flatMap(({ href, text }) => [text, ...text.split('\n')].map((part) => [href, part]));
    const lost = [];
    for (const [href, text] of texts) {
      input.value = text.replaceAll('\n', ' ');
      input.dispatchEvent(new Event('input', { bubbles: true }));
      await new Promise((resolve) => setTimeout(resolve));
      if (![...input.closest('section').querySelectorAll('li > a')].some(({ hash }) => hash === href)) lost.push(text);
    }
    return lost;
  }, rows);
  expect(missed).toEqual([]);

  for (const [text, lovelace] of [
    ['640 ada', '640000000'],
    ['1,200 Pear', '3000000'],
    ['Ape (222)', '7654321'],
  ]) {
    await visitor.type('Search the history', text);
    expect(await visitor.history()).toMatchObject([{ lovelace }]);
  }
});

test('an export holds the rows that History shows, by the reader’s days', async () => {
  await open('overview');
  const time = Date.parse(await rowOf(gift.id).locator('time').getAttribute('datetime'));
  const day = new Date(time + HOURS * 3_600_000).toISOString().slice(0, 10);
  await visitor.turnTo('History');
  await visitor.type('First day', day);
  await visitor.type('Last day', day);
  await page.getByLabel('Kind').selectOption('Received');
  await visitor.type('Search the history', 'Ape');
  expect(await ids()).toEqual([gift.id]);
  const total = await page.getByText('Balance:').locator('+ data').getAttribute('value');

  await visitor.press('Export');
  expect(await visitor.violations()).toEqual([]);
  const lines = parse(await exported(), { columns: true }).filter((line) => !line.token_id);
  expect(lines).toMatchObject([
    { id: gift.id, time_local: expect.stringContaining(day) },
    { kind: 'warning', note: expect.stringMatching(/only the rows that are of the kind received and match “Ape”/) },
  ]);
  expect(lines[0].balance_ada.replace('.', '')).toBe(total);

  await visitor.press('Export');
  await page.getByLabel('Time zone').selectOption('UTC');
  await visitor.sees('0 rows will be exported');
  await page.getByLabel('Time zone').selectOption(ZONE);
  await visitor.press('Drop these filters');
  const { rows, ...statement } = JSON.parse(await exported('JSON'));
  expect(statement).toMatchObject({ timeZone: ZONE, filter: null, warnings: [] });
  await page.getByLabel('Kind').selectOption('');
  await visitor.type('Search the history', '');
  expect(rows.map(({ id, kind }) => (kind === 'reward' ? null : id)).reverse()).toEqual(await ids());
});

test('a label that is being typed outlasts new rows', async () => {
  await open('overview');
  const last = visitor.card('Recent activity').getByRole('listitem').last();
  const href = await last.getByRole('link').getAttribute('href');
  await last.getByRole('button', { name: 'Add a label' }).click();
  await page.keyboard.type('Half a ');
  const { id } = await demo.pay(address, 2_000_000);
  await rowOf(id).waitFor();
  await page.keyboard.type('thought');
  expect(await page.getByLabel('Label', { exact: true }).evaluateAll((all) => all.map(({ value }) => value))).toEqual([
    'Half a thought',
  ]);
  await page.keyboard.press('Enter');
  await expect.poll(() => visitor.card('Recent activity').getByRole('listitem').count(), SOON).toBe(5);
  await visitor.turnTo('History');
  await visitor.type('Search the history', 'Half a thought');
  expect(await visitor.card('History').getByRole('listitem').getByRole('link').getAttribute('href')).toBe(href);
});

test('a transaction’s screen shows its label, however it was reached, and changes it', async () => {
  await open('overview');
  await rowOf(gift.id).getByRole('button', { name: 'Add a label' }).click();
  await visitor.type('Label', 'From the zoo');
  await page.keyboard.press('Enter');
  await rowOf(gift.id).getByText('From the zoo').waitFor();
  await rowOf(gift.id).getByRole('link').click();
  await visitor.reaches('Transaction');
  await visitor.sees('From the zoo');
  await visitor.follow('Epochs');
  await visitor.reaches('Epochs');
  await visitor.lookUp(gift.id);
  await page.getByRole('button', { name: 'Edit the label' }).click();
  expect(await visitor.violations()).toEqual([]);
  await page.keyboard.type(', with love');
  await page.keyboard.press('Enter');
  await visitor.sees('From the zoo, with love');
});

test('the search box takes what the page shows, and what Perdix takes elsewhere', async () => {
  await open('overview');
  const titles = visitor.card('Delegation').locator('code');
  await titles.nth(1).waitFor();
  const [pool, drep] = await titles.evaluateAll((all) => all.map(({ title }) => title));
  const key = accountOf(rootOf(entropyOf(demo.phrase)), 0).to_public();
  for (const [text, heading, shown] of [
    ['Block 12', 'Block 12', 'Confirmations'],
    ['epoch 3', 'Epoch 3', 'with stake'],
    [pool, 'Stake pool', 'Delegates to it'],
    [drep, 'DRep', '500.000000'],
    [CSL.Ed25519KeyHash.from_bech32(pool).to_hex(), 'Stake pool', pool],
    [CSL.DRep.from_bech32(drep).to_key_hash().to_hex(), 'DRep', 'Delegates to it'],
    [gift.policy, 'Token policy', '+7.654321'],
    [`${gift.policy}.466967`, 'Token', 'Fig'],
    ['5a'.repeat(28), 'Token policy', 'Not found in your wallets'],
    [CSL.Address.from_bech32(address).to_hex(), 'Address', address],
    [key.to_bech32(), 'Account', '+7.654321'],
    [`cardano:${address}?amount=5`, 'Address', address],
    [key.to_hex(), 'Account', '+7.654321'],
    ['epoch 9,999', 'Search', 'Not found'],
  ]) {
    await visitor.search(text);
    await page.getByRole('heading', { level: 1, name: heading, exact: true }).waitFor();
    await visitor.sees(shown);
    if ([pool, gift.policy].includes(text)) expect(await visitor.violations()).toEqual([]);
  }
});

test('a rolled-back row is found, and once dismissed stays away over a reload', async () => {
  await open('overview');
  const { id } = await demo.pay(address, 42_000_000);
  await rowOf(id).waitFor();
  await demo.fork(2);
  const rolledBack = page.getByRole('list', { name: 'Rolled back' });
  await rolledBack.getByText('+42.000000').waitFor();
  expect(await rowOf(id).getByRole('button', { name: 'Dismiss' }).count()).toBe(1);
  await visitor.turnTo('History');
  await visitor.type('Search the history', '640 ada');
  await rolledBack.waitFor({ state: 'detached' });
  await visitor.type('Search the history', 'Rolled back +42.000000');
  await rowOf(id).getByRole('button', { name: 'Dismiss' }).click();
  await rolledBack.waitFor({ state: 'detached' });
  await page.reload();
  await rowOf(gift.id).waitFor();
  expect(await rowOf(id).count()).toBe(0);
});

test('a watched stake address or single address says that it is not a wallet, and so does its file', async () => {
  for (const [owner, words] of [
    [demo.stakeAddress, 'A stake address is not a wallet'],
    [address, 'One address is not a wallet'],
  ]) {
    await visitor.follow('Wallets');
    await visitor.follow('Watch a wallet');
    await visitor.type('Account key or address', owner);
    await visitor.type('Wallet name', owner.slice(0, 4));
    await page.keyboard.press('Enter');
    await visitor.reaches(owner.slice(0, 4));
    await visitor.sees(words);
    await visitor.turnTo('History');
    await visitor.press('Export');
    await page.getByRole('dialog').getByText(words).waitFor();
    expect(await exported('CSV for tax tools')).toContain(`WARNING: ${words}`);
  }
  await open('overview');
  await visitor.card('Recent activity').waitFor();
  expect(await page.getByText('not a wallet').count()).toBe(0);
});

test('a payment that is not in the chain leads to its wallet’s Send tab, from anywhere', async () => {
  gate.mode = 'losing';
  await open('send');
  await visitor.type('Address', strangerAddress('alice'));
  await visitor.type('Amount', '5');
  await visitor.press('Review');
  await visitor.type('Spending password', demo.password);
  await visitor.press('Sign and send');
  const pending = visitor.card('Not in the chain');
  const id = /\b[0-9a-f]{64}\b/.exec(await pending.innerHTML())[0];
  await page.goto(`${app.url}#/epochs`);
  await page.reload();
  await visitor.search(id);
  await page.waitForURL(home.replace(/overview$/, 'send'));
  await pending.waitFor();
});
