// When a session starts, retries, pauses, raises and rescans, and which IDs it has the store watch.
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { copyName } from '../../workers/wallet/book/copy-names.ts';
import { PerdixError } from '../../workers/base/errors.ts';
import { reachOf } from '../../workers/session/pace.ts';
import { Browser, PROFILE, STATUS, settle } from './tabs.js';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const phaseOf = (tab) => tab.state.open.state.phase;
const failure = (state) => new PerdixError('source', 'No.', undefined, [{ source: 'one', state, message: 'No.' }]);

async function catchUp(browser, ...states) {
  const sources = states.map((state, index) => ({ source: `${index}`, state }));
  for (const { options } of browser.running('sync')) options.onCaughtUp({ outcome: 'done', sources });
  await settle();
}

test('a pause in one tab stops the sync in all, and lasts over a reload', async () => {
  const browser = new Browser(PROFILE);
  const [one, other] = [await browser.openTab(), await browser.openTab()];
  expect(browser.running('sync').map(({ options }) => options.follow)).toEqual([true, true]);
  await one.adjust({ paused: true });
  await settle();
  expect([one, other, await browser.openTab()].map(phaseOf)).toEqual(['paused', 'paused', 'paused']);
  expect(browser.running('sync')).toEqual([]);
});

test.each([
  [['serving', 'setAside'], 'done'],
  [['behind'], 'done'],
  [['offering', 'unreachable'], 'connecting'],
  [['unreachable', 'setAside'], 'unreachable'],
])('sources that are %j leave the sync %s', async (states, phase) => {
  const browser = new Browser(PROFILE);
  const tab = await browser.openTab();
  await catchUp(browser, ...states);
  expect(phaseOf(tab)).toBe(phase);
});

test('a sync that waits for the genesis files shows that no source can be reached, until one can', async () => {
  const browser = new Browser(PROFILE);
  const tab = await browser.openTab();
  const [{ options }] = browser.running('sync');
  for (const [state, phase] of [
    ['unreachable', 'unreachable'],
    ['asking', 'connecting'],
  ]) {
    options.onProgress({ totalBytes: 0, seconds: 1, sources: [{ source: 'a', state, transferred: 0 }] });
    await settle();
    expect(phaseOf(tab)).toBe(phase);
  }
});

test('a sync that cannot begin is tried again ever less often, and one with only bad sources is not', async () => {
  const browser = new Browser(PROFILE);
  const tab = await browser.openTab();
  for (const seconds of [2, 4, 8, 16, 30, 30]) {
    browser.running('sync')[0].reject(failure('unreachable'));
    await vi.advanceTimersByTimeAsync(seconds * 1000 - 1);
    expect([phaseOf(tab), browser.running('sync')]).toEqual(['unreachable', []]);
    await vi.advanceTimersByTimeAsync(1);
  }
  browser.running('sync')[0].reject(failure('setAside'));
  await vi.advanceTimersByTimeAsync(3_600_000);
  expect([phaseOf(tab), browser.running('sync')]).toEqual(['failed', []]);
});

test.each([
  ['archive', ['raise', 'sync']],
  ['wallet', ['sync']],
])('a store of the %s mode at a lower level starts with %j', async (keeping, methods) => {
  const browser = new Browser({ ...PROFILE, keeping });
  browser.status = { ...STATUS, validation: 'consensus', keeping };
  await browser.openTab();
  expect(browser.jobs.map(({ method }) => method)).toEqual(methods);
});

test('an evicted store waits for the user', async () => {
  const browser = new Browser(PROFILE);
  const tab = await browser.openTab();
  browser.running('sync')[0].reject(new PerdixError('storage', 'Gone.', 'evicted'));
  await vi.advanceTimersByTimeAsync(3_600_000);
  expect(tab.state.open.state).toMatchObject({ phase: 'failed', status: null, storeError: { trouble: 'evicted' } });
  expect(browser.jobs).toHaveLength(1);
});

test('a rescan is joined by other tabs and by later ones, leaves the sync alone, and ends for good', async () => {
  const browser = new Browser({ ...PROFILE, keeping: 'wallet' });
  const tabs = [await browser.openTab(), await browser.openTab()];
  tabs[0].state.open.rescan.start();
  await settle();
  tabs.push(await browser.openTab());
  const rescanning = () => tabs.map((tab) => tab.state.open.rescan.state.running);
  expect(rescanning()).toEqual([true, true, true]);

  for (const job of browser.running('rescan')) job.resolve({ outcome: 'done' });
  await settle();
  tabs.push(await browser.openTab());
  expect(rescanning()).toEqual([false, false, false, false]);
  expect(browser.jobs.filter(({ method }) => method === 'sync')).toHaveLength(4);
});

test('a rescan outlasts the tab that closes, but not the deletion of its store', async () => {
  const browser = new Browser({ ...PROFILE, keeping: 'wallet' });
  const first = await browser.openTab();
  first.state.open.rescan.start();
  await settle();
  await first.state.open.close();
  browser.running('rescan')[0].resolve({ outcome: 'stopped' });
  const second = await browser.openTab();
  expect(second.state.open.rescan.state.running).toBe(true);
  await second.deleteChainData(PROFILE.store);
  expect(browser.settings.profiles).toEqual([{ ...PROFILE, keeping: 'wallet', paused: true }]);
});

test('a restored wallet’s first ten accounts are watched until the search has shown which are used', async () => {
  const owners = Array.from({ length: 100 }, (_, index) => `account ${index}`);
  const browser = new Browser({ ...PROFILE, keeping: 'wallet' });
  browser.wallets = [
    { id: 'restored', keys: {}, accounts: [{ owner: owners[0], gap: 50 }] },
    { id: 'new', keys: {}, fresh: true, accounts: [{ owner: 'own', gap: 20 }] },
  ];
  browser.candidates = { restored: { owners, searched: ['another network'] }, new: { owners: ['x'], searched: [] } };
  const asked = () => browser.jobs.at(-1).options.watch.map(({ id }) => id);
  await browser.openTab();
  expect(asked()).toEqual([owners[0], 'own', ...owners.slice(1, 10)]);

  browser.watched = asked();
  browser.wallets[0].accounts.push({ owner: owners[3], gap: 20 });
  browser.candidates.restored.searched.push(STATUS.network.identity);
  await browser.openTab();
  expect(asked()).toEqual([owners[0], owners[3], 'own']);
  expect(browser.watched).toEqual([owners[0], 'own', owners[3]]);
});

test('progress counts what was done before the job resumed', () => {
  const progress = { earlierBytes: 600, totalBytes: 400, stages: { committed: { bytes: 100 } } };
  expect(reachOf(progress)).toEqual({ done: 700, total: 1000, fraction: 0.7 });
  expect(reachOf(progress, { bytes: 900 }).fraction).toBe(1);
});

test('removing a network drops its kept names and no other’s, and deleting its chain data drops none', async () => {
  const browser = new Browser(PROFILE, { ...PROFILE, store: 'preview-2' });
  const names = ['preview/check', 'preview/pools-0', 'preview-2/pools-0'];
  browser.keptNames = new Set(names);
  const tab = await browser.openTab();
  await tab.deleteChainData('preview');
  expect([...browser.keptNames]).toEqual(names);
  await tab.remove('preview');
  expect([tab.state.error, ...browser.keptNames]).toEqual([null, 'preview-2/pools-0']);
});

test.each(['deleteChainData', 'remove'])('%s drops the histories saved on that network alone', async (deletion) => {
  const browser = new Browser(PROFILE, { ...PROFILE, store: 'preview-2' });
  const [gone, kept] = ['preview', 'preview-2'].map((store) => copyName('wallet/0/identity', store));
  browser.copies = new Set([gone, kept]);
  const tab = await browser.openTab();
  await tab[deletion]('preview');
  expect([tab.state.error, ...browser.copies]).toEqual([null, kept]);
});
