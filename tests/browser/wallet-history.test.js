// The history's screens, on the demo network.
import { readFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startDemo } from '../support/demo.js';
import { SOON, Visitor } from '../web/visitor.js';

const MARKUP = '<img src=x onerror=alert(1)>';
const MESSAGE = ['=HYPERLINK("https://example.com")', '<a href="https://example.com">Claim</a>'];

let demo, visitor, page, address, gift;

const titles = async () => (await visitor.history()).map(({ direction }) => direction);
const ids = async () => (await visitor.history()).map(({ id }) => id);

beforeAll(async () => {
  [demo, visitor] = await Promise.all([startDemo(), Visitor.arrive()]);
  page = visitor.page;
  await visitor.openDemo(demo.url);
  address = await visitor.freshAddress();
  gift = await demo.pay(address, 7_654_321, { tokens: { [MARKUP]: 3 }, message: MESSAGE });
  await visitor.turnTo('History');
  await visitor.sees(MARKUP);
});

afterAll(() => Promise.all([visitor?.leave(), demo?.stop()]));

test('says what happened, as the view of the stake address does', async () => {
  const rows = await visitor.history();
  const kinds = ['Received', 'Sent', 'Own transfer', 'Reward', 'Reward withdrawal', 'Deposit paid', 'Minted'];
  expect(await titles()).toEqual(expect.arrayContaining([...kinds, 'Collateral lost']));
  await visitor.lookUp(demo.stakeAddress);
  expect(await visitor.history()).toEqual(rows.filter(({ id }) => id !== null));
  await page.goto(demo.url);
  await visitor.turnTo('History');
});

test('finds rows by their words, kind and day', async () => {
  for (const words of ['claim HYPERLINK', 'onerror', '7.654321', gift.id.slice(0, 12)]) {
    await visitor.type('Search the history', words);
    expect(await ids()).toEqual([gift.id]);
  }
  await page.getByLabel('Kind').selectOption('Reward');
  await visitor.sees('Nothing matches');
  await visitor.type('Search the history', '');
  expect(new Set(await titles())).toEqual(new Set(['Reward']));
  await visitor.type('Last day', '2020-01-01');
  await visitor.sees('Nothing matches');
  await visitor.press('Clear the filters');
});

test('keeps a label over a reload, and finds it', async () => {
  await page.getByRole('button', { name: 'Add a label' }).first().click();
  await visitor.type('Label', '-1 <b>birthday</b>');
  await page.keyboard.press('Enter');
  await page.getByRole('button', { name: 'Edit the label' }).and(page.locator(':focus')).waitFor();
  await page.reload();
  await visitor.type('Search the history', 'birthday');
  expect(await ids()).toEqual([gift.id]);
  await visitor.sees('-1 <b>birthday</b>');
});

test('shows markup as text in every view, passes axe, and comes back to the search', async () => {
  const expectText = async (...texts) => {
    for (const text of texts) await visitor.sees(text);
    expect(await page.locator('main :is(img, a[href*="example.com"])').count()).toBe(0);
    expect(await visitor.violations()).toEqual([]);
  };
  await expectText(MARKUP, MESSAGE[1]);
  await visitor.card('History').getByRole('listitem').getByRole('link').click();
  await visitor.card('Message').waitFor();
  await expectText(MARKUP, MESSAGE[1]);
  await page.goBack();
  expect(await ids()).toEqual([gift.id]);
  for (const tab of ['Tokens', 'Outputs', 'Overview']) {
    await visitor.turnTo(tab);
    await expectText(MARKUP);
  }
});

test('exports rows that add up to the total, at which the chart ends', async () => {
  await visitor.turnTo('Overview');
  const total = await visitor.figure('Total');
  const chart = page.getByRole('slider');
  const charted = async () => (await chart.getAttribute('aria-valuetext')).split(' ')[0].replace(/\D/g, '');
  expect(await charted()).toBe(total);
  await chart.press('Home');
  const firstBalance = await charted();

  await visitor.turnTo('History');
  await visitor.press('Export');
  expect(await visitor.violations()).toEqual([]);
  const [download] = await Promise.all([page.waitForEvent('download'), visitor.press('Download')]);
  expect(download.suggestedFilename()).toBe('history-Demo-wallet.csv');
  const lines = parse(readFileSync(await download.path()), { columns: true });
  expect(String(lines.reduce((sum, line) => sum + BigInt(line.net_ada.replace('.', '')), 0n))).toBe(total);
  expect(lines[0].balance_ada.replace('.', '')).toBe(firstBalance);
  expect(lines.filter(({ id }) => id === gift.id)).toMatchObject([
    { net_ada: '7.654321', label: "'-1 <b>birthday</b>", message: `'${MESSAGE.join(' ')}` },
    { token_name: MARKUP, token_net: '3' },
  ]);
});

test('follows the money back and forth through the graph', async () => {
  const { id } = (await visitor.history()).find(({ direction }) => direction === 'Sent');
  await page.locator(`a[href*="${id}"]`).click();
  const input = page.getByRole('list', { name: 'It came from' }).getByRole('link', { name: 'This owner' }).first();
  await input.press('Enter');
  await page.waitForURL((url) => !url.hash.includes(id));
  const outputs = page.getByRole('list', { name: 'It went to' });
  await outputs
    .getByRole('link', { name: `Spent by ${id.slice(0, 8)}` })
    .first()
    .click();
  await page.waitForURL((url) => url.hash.includes(id));
  await visitor.follow('Demo wallet');
});

test('holds still under a new block while it is read', async () => {
  const before = await ids();
  await visitor.card('History').getByRole('listitem').first().hover();
  const { id } = await demo.pay(address, 2_000_000);
  await visitor.sees('Show newer transactions');
  expect(await ids()).toEqual(before);
  await visitor.press('Show newer transactions');
  expect((await ids())[0]).toBe(id);
});

test('keeps a later page as it is, though nobody points at it', async () => {
  await page.mouse.move(0, 0);
  for (let rows = (await ids()).length; rows <= 25; rows++) await demo.pay(address, 1_000_000);
  await page.getByText(/^1–25 of/).waitFor();
  await visitor.press('Next page');
  const before = await visitor.history();
  const { id } = await demo.pay(address, 3_000_000);
  await visitor.sees('Show newer transactions');
  expect(await visitor.history()).toEqual(before);
  await visitor.press('First page');
  await expect.poll(ids, SOON).toContain(id);
});

test('broke no policy', () => expect(visitor.faults).toEqual([]));
