// What a session does about a snapshot, its proof, and a raise beside the sync.
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { hasLongWork } from '../../workers/session/follower.ts';
import { readSettings } from '../../workers/session/settings.ts';
import { Progress } from '../../workers/sync/progress.ts';
import { Browser, PROFILE, STATUS, settle } from './tabs.js';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const PROVISIONAL = { ...STATUS, validation: 'consensus', start: { state: 'provisional' } };
const IDLE = new Progress(0).read();
const SERVING = [{ source: 'one', state: 'serving' }];

const syncOf = (tab) => tab.state.open.sync.state;

async function catchUp(browser) {
  for (const { options } of browser.running('sync')) {
    options.onCaughtUp({ ...browser.status, outcome: 'done', sources: SERVING });
  }
  await settle();
}

function withoutStore() {
  const browser = new Browser();
  browser.status = null;
  return browser;
}

test('a location is saved until the store exists, so a reload reads it again and a later one does not', async () => {
  const [browser, startFrom] = [withoutStore(), { from: 'mithril:preview', digest: 'ab' }];
  const tab = await browser.openTab();
  await tab.add(PROFILE, startFrom);
  await browser.openTab();
  expect(browser.running('sync').map(({ options }) => options.startFrom)).toEqual([startFrom, startFrom]);

  browser.running('sync')[0].options.onProgress({ ...IDLE, snapshot: { bytes: 5, totalBytes: 9 } });
  expect(syncOf(tab)).toMatchObject({ phase: 'syncing', snapshot: { bytes: 5, totalBytes: 9 } });
  expect(hasLongWork(syncOf(tab))).toBe(true);

  browser.status = PROVISIONAL;
  await catchUp(browser);
  expect(syncOf(tab)).toMatchObject({ phase: 'done', snapshot: null });
  expect(readSettings(browser.settings).profiles[0].startFrom).toBeUndefined();
  expect(browser.jobs).toHaveLength(2);
});

test('a tab without the picked file never starts from genesis, and joins once the store exists', async () => {
  const [browser, file] = [withoutStore(), new File(['ledger'], 'preview.snapshot')];
  await (await browser.openTab()).add(PROFILE, { from: file });
  const other = await browser.openTab();
  expect(readSettings(browser.settings).profiles[0].startFrom).toEqual({ files: ['preview.snapshot'] });
  expect(browser.jobs.map(({ options }) => options.startFrom.from[0])).toEqual([file]);
  expect(syncOf(other)).toMatchObject({ phase: 'failed', needsFiles: true });

  browser.status = PROVISIONAL;
  await other.state.open.readStatus();
  await settle();
  expect(syncOf(other)).toMatchObject({ running: true, needsFiles: false });
  expect(browser.running('sync')[1].options.startFrom).toBeUndefined();
});

test('after a reload the user can start from genesis instead of the lost file', async () => {
  const browser = new Browser({ ...PROFILE, startFrom: { files: ['lost'] } });
  browser.status = null;
  const tab = await browser.openTab();
  expect(browser.jobs).toEqual([]);
  await tab.startFrom(undefined);
  await settle();
  expect(browser.running('sync').map(({ options }) => options.startFrom)).toEqual([undefined]);
});

test('a paused proof stays paused in every tab and after a reload, while the front follows', async () => {
  const browser = new Browser(PROFILE);
  browser.status = PROVISIONAL;
  const [one] = [await browser.openTab(), await browser.openTab()];
  await one.adjust({ proofPaused: true });
  await settle();
  await browser.openTab();
  const asked = () => browser.running('sync').map(({ options }) => options.prove);
  expect(asked()).toEqual(['later', 'later', 'later']);
  await one.adjust({ proofPaused: undefined });
  await settle();
  expect(asked()).toEqual([undefined, undefined, undefined]);
});

test("the proof's time left is shown at the tip, and a raise follows the proof", async () => {
  const browser = new Browser(PROFILE);
  browser.status = PROVISIONAL;
  const tab = await browser.openTab();
  await catchUp(browser);
  const tell = (proof) => browser.running('sync')[0].options.onProgress({ ...IDLE, proof: { ...IDLE, ...proof } });
  const stages = { ...IDLE.stages, verified: { slot: 1, bytes: 200 } };
  tell({ state: 'replaying', totalBytes: 1000, seconds: 2, stages });
  expect(syncOf(tab)).toMatchObject({ phase: 'done', progress: null, proofPace: { secondsLeft: 8 } });
  expect(hasLongWork(syncOf(tab))).toBe(true);
  tell({ state: 'waiting' });
  expect([syncOf(tab).proofPace, hasLongWork(syncOf(tab)), browser.running('raise')]).toEqual([null, false, []]);

  browser.status = { ...PROVISIONAL, start: { state: 'proven' } };
  await catchUp(browser);
  expect(syncOf(tab)).toMatchObject({ phase: 'raising', proof: null, sources: SERVING });
  expect(browser.running('sync')).toHaveLength(1);
  browser.running('raise')[0].resolve({ outcome: 'done' });
  await settle();
  expect(syncOf(tab)).toMatchObject({ phase: 'done', running: true });
});

test('after a disproof the sync is not done until the true chain has reached the tip', async () => {
  const browser = new Browser(PROFILE);
  browser.status = PROVISIONAL;
  const tab = await browser.openTab();
  await catchUp(browser);
  browser.status = { ...STATUS, start: { state: 'disproven' } };
  await tab.state.open.readStatus();
  expect(syncOf(tab).phase).toBe('connecting');
  browser.running('sync')[0].options.onProgress({ ...IDLE, totalBytes: 1000, seconds: 4 });
  await vi.advanceTimersByTimeAsync(10_000);
  expect(syncOf(tab).phase).toBe('syncing');
  await catchUp(browser);
  expect(syncOf(tab).phase).toBe('done');
});

test('a raise that meets an invalid block stops the sync beside it', async () => {
  const browser = new Browser(PROFILE);
  browser.status = { ...STATUS, validation: 'consensus' };
  const tab = await browser.openTab();
  browser.running('raise')[0].resolve({ outcome: 'refused' });
  await settle();
  expect([syncOf(tab).phase, browser.running('sync')]).toEqual(['refused', []]);
});

test('a wallet that was added as the proof ended is rescanned unasked', async () => {
  const browser = new Browser({ ...PROFILE, keeping: 'wallet' });
  browser.status = { ...PROVISIONAL, keeping: 'wallet' };
  await browser.openTab();
  browser.watched = ['stake_test1'];
  browser.missingBefore = 7;
  await catchUp(browser);
  expect(browser.running('rescan')).toEqual([]);
  browser.status = { ...browser.status, start: { state: 'proven' } };
  await catchUp(browser);
  expect(browser.running('rescan')).toHaveLength(1);
});

test('a wallet that is added while the snapshot is read is watched afterwards, and does not restart the reading', async () => {
  const browser = new Browser({ ...PROFILE, keeping: 'wallet', startFrom: { from: 'mithril:preview' } });
  browser.status = null;
  const session = (await browser.openTab()).state.open;
  await session.changeWallets(async () => browser.wallets.push({ id: 'w', accounts: [{ owner: 'stake_test1' }] }));
  await settle();
  expect(browser.jobs).toHaveLength(1);

  browser.status = { ...PROVISIONAL, keeping: 'wallet' };
  await session.readStatus();
  await settle();
  expect(browser.running('sync').map(({ options }) => options)).toMatchObject([
    { startFrom: undefined, watch: [{ id: 'stake_test1' }] },
  ]);
});
