// What the page says of long jobs after a pause, after a reload and in another tab. The tests run in order.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { serve } from '../support/command.js';
import { gatedHost } from '../support/forged.js';
import { PAYEE, withForge } from '../support/forks.js';
import { SOON, Visitor } from '../web/visitor.js';

/** Of 40 blocks, so that some are committed while later chunks are waited for. */
const SHORT_EPOCHS = { securityParam: 4, activeSlotCoefficient: { numerator: 1, denominator: 1 } };

/** Of the chunks, those that the source gives at first. */
const SHARE = 3 / 4;

let node, chain, source, slow, app, visitor, page;

/** Runs in the page. It counts the wake locks that are held, since a headless browser may refuse real ones. */
function countWakeLocks() {
  globalThis.wakeLocks = 0;
  const request = async () => (globalThis.wakeLocks++, { release: async () => void globalThis.wakeLocks-- });
  Object.defineProperty(navigator, 'wakeLock', { value: { request } });
}

beforeAll(async () => {
  await withForge(async (forge) => {
    const paid = await forge.grow(await forge.grow(forge.origin, 190), 10, { pay: 5_000_000 });
    [node, chain] = [forge.node, await forge.mirror(paid, 10)];
  }, SHORT_EPOCHS);
  [source, slow, app] = await Promise.all([
    gatedHost(chain.folder),
    gatedHost(chain.folder, { withLast: true }),
    serve(),
  ]);
  visitor = await Visitor.arrive();
  page = visitor.page;
  await page.addInitScript(countWakeLocks);
  await page.goto(app.url);
});

afterAll(async () => {
  await Promise.all([visitor?.leave(), source?.stop(), slow?.stop(), app?.stop()]);
  expect(visitor.faults).toEqual([]);
});

const percentIn = async (locator, label) =>
  Number(new RegExp(`${label}\\s+(\\d+)%`).exec(await locator.innerText())?.[1]);
const strip = (tab = visitor) => tab.page.getByRole('complementary', { name: 'Sync' });
const wakeLocks = () => page.evaluate(() => globalThis.wakeLocks);
const rawBytes = (chunks) => chunks.reduce((sum, { rawSize }) => sum + rawSize, 0);
const kilobytes = (text) => Number(/([\d.]+) kB/.exec(text)?.[1] ?? 0);

async function expectShareSaved() {
  const [given, all] = [rawBytes(source.chunks.slice(0, source.chunks.length * SHARE)), rawBytes(source.chunks)];
  await visitor.reaches('Checking the chain');
  // A pause saves only the blocks that were applied, so less is saved than was given.
  await expect.poll(() => percentIn(strip(), 'Syncing'), { timeout: 20_000 }).toBeGreaterThan(25);
  expect(await percentIn(strip(), 'Syncing')).toBeLessThanOrEqual((100 * given) / all);
  const figure = page.locator('dt', { hasText: 'Saved, of' });
  expect(kilobytes(await figure.innerText()) * 1000).toBeGreaterThan(0.95 * all);
  expect(kilobytes(await figure.innerText()) * 1000).toBeLessThan(1.15 * all);
  expect(kilobytes(await figure.locator('+ dd').innerText()) * 1000).toBeGreaterThan(all / 4);
}

test('a sync that is paused or reloaded goes on from the share that is saved', async () => {
  source.release(source.chunks.length * SHARE);
  await visitor.setUpPrivate(node, { source: source.url, watch: [] });
  const applied = () => page.getByRole('progressbar', { name: 'Applied' }).getAttribute('aria-valuenow');
  await expect.poll(async () => Number(await applied()), SOON).toBeGreaterThan(55);
  await visitor.press('Pause');
  await visitor.reaches('Paused');
  const paused = await percentIn(strip(), 'Paused');
  expect(paused).toBeGreaterThan(25);
  expect(paused).toBeLessThanOrEqual(100 * SHARE);
  await page.reload();
  await visitor.sees(`It stopped at ${paused}%`);
  expect(await percentIn(strip(), 'Paused')).toBe(paused);
  await visitor.press('Resume');
  await expectShareSaved();
  await page.reload();
  await expectShareSaved();
});

test('the machine is kept awake during the sync, and no longer', async () => {
  await expect.poll(wakeLocks, { timeout: 10_000 }).toBe(1);
  source.release();
  await visitor.reaches('The chain is checked');
  await expect.poll(wakeLocks, SOON).toBe(0);
});

test('a rescan is seen by another tab and after a reload, and either tab can stop it', async () => {
  source.release();
  await visitor.hasTip(chain.tip);
  await visitor.follow('Settings');
  await page.getByLabel('Mirror address').fill(slow.url);
  await visitor.press('Save and sync');
  await visitor.reaches('The chain is checked');
  await visitor.lookUp(PAYEE.stakeAddress);
  await visitor.press('Watch this wallet');
  await visitor.sees('were not kept');
  const other = await visitor.openTab();
  await other.sees('Rescan the chain');

  slow.release(slow.chunks.length >> 1);
  await visitor.press('Rescan the chain');
  const share = (tab) => tab.page.getByRole('progressbar', { name: 'Rescanning' }).getAttribute('aria-valuenow');
  const isHalfDone = (tab) =>
    expect.poll(async () => Number(await share(tab)), { timeout: 20_000 }).toBeGreaterThan(25);
  await Promise.all([isHalfDone(visitor), isHalfDone(other)]);
  await other.page.close();
  await page.reload();
  await isHalfDone(visitor);
  expect(await percentIn(strip(), 'Rescanning')).toBeGreaterThan(25);

  const third = await visitor.openTab();
  await isHalfDone(third);
  await third.press('Stop');
  await visitor.sees('Rescan the chain');
  await page.reload();
  await visitor.press('Rescan the chain');
  slow.release();
  for (const tab of [visitor, third]) expect(await tab.history()).toHaveLength(1);
  await page.reload();
  await visitor.history();
  expect(await strip().innerText()).not.toContain('Rescanning');
});
