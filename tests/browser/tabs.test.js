// Several tabs of Chromium on one store: one engine, one sync, and a tab that takes over when the leading one goes.
import { cpSync, readFileSync, readdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { ISOLATION_HEADERS } from '../../cli/serve/headers.ts';
import { startServer } from '../../cli/serve/server.ts';
import { launchChromium } from '../support/browsers.js';
import { forgeShortEpochs, gatedHost, publishInPieces } from '../support/forged.js';
import { manifestOf } from '../support/mirror.js';
import { host } from '../support/server.js';
import { ifSlow, slowTest } from '../support/slow.js';
import { buildTabPage, EVENTUALLY, Tab } from '../support/tabs.js';

let app, browser, server, chain, mirror;
/** Each test's own. */
let store, source, options;

beforeAll(async () => {
  [app, browser, chain] = await Promise.all([buildTabPage(), launchChromium(), forgeShortEpochs(13)]);
  [server, mirror] = await Promise.all([startServer({ app, port: 0 }), publishInPieces(chain.node, 1)]);
});

afterAll(() => Promise.all([browser?.close(), server?.close()]));

beforeEach(async () => {
  store = crypto.randomUUID();
  source = await gatedHost(mirror);
  options = { sources: [source.url], network: chain.network };
  return source.stop;
});

async function newTab(url = server.url) {
  const tab = await Tab.at(browser, url);
  onTestFinished(() => tab.page.isClosed() || tab.page.close());
  return tab;
}

/** The first is the one that leads. */
async function openTabs(count, more = {}, url = server.url) {
  const tabs = [];
  while (tabs.length < count) {
    tabs.push(await newTab(url));
    await tabs.at(-1).call('open', { store, threads: 1, ...more });
  }
  return tabs;
}

/** Starts a sync that commits some blocks, and then waits for its source's last chunks. */
async function syncHalfway(tab) {
  source.release(source.chunks.length - 2);
  await tab.call('begin', 'sync', options);
  return tab.call('commitAbove', 0);
}

const heard = (tab, what, method = 'sync') =>
  expect.poll(async () => (await tab.call('heard', method))[what], EVENTUALLY);
const requestsFor = (path) => source.requests.filter((url) => url.includes(path)).length;
const devTools = async (tab, ...command) => (await tab.page.createCDPSession()).send(...command);

describe('one engine', () => {
  test('serves every tab, and a second sync joins the first', async () => {
    const [first, second] = await openTabs(2);
    await syncHalfway(second);
    await first.call('begin', 'sync', options);
    for (const tab of [first, second]) await heard(tab, 'progress').toMatchObject({ source: source.url });
    expect([first.leads, second.leads]).toEqual([true, false]);

    source.release();
    const result = await second.call('end', 'sync');
    expect(result).toMatchObject({ outcome: 'done', tip: chain.tip });
    expect(await first.call('end', 'sync')).toEqual(result);
    for (const { hash } of source.chunks.slice(0, 2)) expect(requestsFor(hash)).toBe(1);

    const history = await second.call('history', chain.stakeAddress);
    expect(history.transactions).not.toEqual([]);
    expect(history).toEqual(await first.call('history', chain.stakeAddress));
    await expect(second.call('balance', 'no such ID')).rejects.toMatchObject({ kind: 'input' });
  });

  test("takes a transaction's bytes as they are, to a source that is named relative to the page", async () => {
    const taken = JSON.stringify({ id: 'ab'.repeat(32) });
    let posted;
    const site = await host(app, (request, response) => {
      for (const [name, value] of Object.entries(ISOLATION_HEADERS)) response.setHeader(name, value);
      if (request.url === '/mirror/manifest.json')
        response.end(JSON.stringify({ ...manifestOf(mirror), submit: true }));
      if (request.url === '/mirror/submit') posted = buffer(request).finally(() => response.writeHead(202).end(taken));
      return request.url.startsWith('/mirror/');
    });
    onTestFinished(site.stop);
    const [, second] = await openTabs(2, {}, site.url);
    const outcome = await second.page.evaluate(() =>
      globalThis.perform('submit', [Uint8Array.of(0x84, 0, 0xff), { sources: ['./mirror/'] }]),
    );
    expect(outcome).toEqual({ result: { takenBy: [`${site.url}mirror/`], failures: [] } });
    expect([...(await posted)]).toEqual([0x84, 0, 0xff]);
  });

  test('tells another tab how each source failed', async () => {
    const gone = await host(mirror);
    await gone.stop();
    const [, second] = await openTabs(2);
    const notMirror = await host(mirror, (request, response) =>
      response.setHeader('Access-Control-Allow-Origin', '*').end('[]'),
    );
    onTestFinished(notMirror.stop);
    await expect(second.call('chainSize', { sources: [gone.url, notMirror.url] })).rejects.toMatchObject({
      kind: 'source',
      failures: [
        { source: gone.url, state: 'unreachable' },
        { source: notMirror.url, state: 'setAside' },
      ],
    });
  });

  test('stops for all when any tab says so', async () => {
    const tabs = await openTabs(2);
    await syncHalfway(tabs[0]);
    await tabs[1].call('begin', 'sync', options);
    await tabs[1].call('stop', 'sync');
    for (const tab of tabs) expect(await tab.call('end', 'sync')).toMatchObject({ outcome: 'stopped' });
  });

  test('goes on when a tab closes its client', async () => {
    const [first, second] = await openTabs(2);
    await syncHalfway(second);
    await second.call('close');
    await expect(second.call('end', 'sync')).rejects.toThrow('closed');
    await expect(second.call('status')).rejects.toThrow('closed');
    source.release();
    await expect.poll(async () => (await first.call('status')).tip, EVENTUALLY).toEqual(chain.tip);
  });

  test('follows the tip for every tab, and makes room for another job', async () => {
    const [first, second] = await openTabs(2);
    const following = { ...options, validation: 'consensus', follow: true };
    source.release();
    await first.call('begin', 'sync', following);
    await heard(first, 'caughtUp').toMatchObject({ tip: chain.tip, validation: 'consensus' });
    await second.call('begin', 'sync', following);
    await heard(second, 'caughtUp').toMatchObject({ tip: chain.tip });

    expect(await second.call('raise')).toMatchObject({ outcome: 'done', validation: 'full' });
    await heard(first, 'caughtUp').toMatchObject({ validation: 'full' });
    await first.call('stop', 'sync');
    expect(await second.call('end', 'sync')).toMatchObject({ tip: chain.tip });
  });

  slowTest('names the memory setting when it runs out, and starts again', async () => {
    const [first, second] = await openTabs(2, { memory: 256 });
    // As a JSON string, each of these takes six bytes.
    const outcome = await second.page.evaluate(() => globalThis.perform('search', ['\0'.repeat(30 << 20)]));
    expect(outcome.error).toMatchObject({ message: expect.stringContaining('memory setting at 256 MiB') });
    source.release();
    expect(await first.call('sync', options)).toMatchObject({ tip: chain.tip });
  });
});

slowTest('an engine whose load never ends is replaced', async () => {
  let loads = 0;
  const site = await host(app, (request, response) => {
    for (const [name, value] of Object.entries(ISOLATION_HEADERS)) response.setHeader(name, value);
    return request.url.endsWith('.wasm') && ++loads === 1;
  });
  onTestFinished(site.stop);
  const [tab] = await openTabs(1, {}, site.url);
  expect(await tab.call('status')).toBeNull();
  expect(loads).toBeGreaterThan(1);
});

describe('the next tab takes over, with its queries and the sync', () => {
  const crash = (tab) =>
    new Promise((crashed) => {
      tab.page.once('error', crashed);
      // The command has no answer.
      devTools(tab, 'Page.crash').catch(() => {});
    });

  test.each([
    ['closes', (tab) => tab.page.close()],
    ...ifSlow(['closes its client', (tab) => tab.call('close')], ['crashes', crash]),
  ])('when the leading one %s', async (_, depart) => {
    const [first, second] = await openTabs(2);
    const { height } = await syncHalfway(first);
    await second.call('begin', 'sync', options);
    // This query waits for a source that answers only after the first tab has gone.
    let answering = false;
    const slow = await host(mirror, () => !answering);
    onTestFinished(slow.stop);
    await second.call('begin', 'chainSize', { sources: [slow.url] });
    await expect.poll(() => slow.requests.length, EVENTUALLY).toBe(1);

    answering = true;
    await depart(first);
    const { offset, rawSize } = source.chunks.at(-1);
    expect(await second.call('end', 'chainSize')).toMatchObject({ rawBytes: offset + rawSize });
    expect((await second.call('status')).tip.height).toBeGreaterThanOrEqual(height);
    source.release();
    expect(await second.call('end', 'sync')).toMatchObject({ outcome: 'done', tip: chain.tip });
    expect(second.leads).toBe(true);
  });

  slowTest('also a sync that it never asked for', async () => {
    const [first, second] = await openTabs(2);
    await syncHalfway(first);
    await first.page.close();
    await expect.poll(() => second.leads, EVENTUALLY).toBe(true);
    source.release();
    await expect.poll(async () => (await second.call('status')).tip, EVENTUALLY).toEqual(chain.tip);
  });

  const lifecycle = (state) => (tab) => devTools(tab, 'Page.setWebLifecycleState', { state });
  const goAway = (tab) => tab.page.goto(`${server.url}index.html?elsewhere`);

  test.each([
    ['frozen', lifecycle('frozen'), lifecycle('active')],
    ...ifSlow(['in the back-forward cache', goAway, (tab) => tab.page.goBack()]),
  ])('when the leading one is %s, and that one has its result once it is back', async (_, sleep, wake) => {
    const [first, second] = await openTabs(2);
    await syncHalfway(first);
    await second.call('begin', 'sync', options);
    await sleep(first);
    await expect.poll(() => second.leads, EVENTUALLY).toBe(true);
    source.release();
    const result = await second.call('end', 'sync');
    expect(result).toMatchObject({ outcome: 'done', tip: chain.tip });
    await wake(first);
    expect(await first.call('end', 'sync')).toEqual(result);
  });
});

describe('a tab that cannot be served says why', () => {
  /** Its patience is counted in ticks of a timer. */
  const hurry = (tab) =>
    tab.page.evaluate(() => {
      const every = setInterval;
      globalThis.setInterval = (tick) => every(tick, 50);
    });

  slowTest('when another version of the app leads, and leads itself once that has gone', async () => {
    const newer = join(app, 'newer');
    cpSync(join(app, 'assets'), join(newer, 'assets'), { recursive: true });
    cpSync(join(app, 'index.html'), join(newer, 'index.html'));
    const asset = (start) => readdirSync(join(newer, 'assets')).find((name) => name.startsWith(start));
    const [worker, script] = [asset('worker-'), join(newer, 'assets', asset('index-'))];
    renameSync(join(newer, 'assets', worker), join(newer, 'assets', 'worker-newer.js'));
    writeFileSync(script, readFileSync(script, 'utf8').replace(worker, 'worker-newer.js'));

    const [[old], updated] = [await openTabs(1), await newTab(`${server.url}newer/index.html`)];
    await expect(updated.call('open', { store })).rejects.toMatchObject({
      kind: 'unsupported',
      message: expect.stringContaining('another version'),
    });
    const opening = updated.call('open', { store, threads: 1 });
    await old.page.close();
    await opening;
    expect(await updated.call('status')).toBeNull();
  });

  test('when the tab with the lock never answers', async () => {
    const [stuck, waiting] = [await newTab(), await newTab()];
    await stuck.page.evaluate(
      (name) => new Promise((held) => navigator.locks.request(name, () => new Promise(() => held()))),
      `perdix-store:${store}`,
    );
    await hurry(waiting);
    await expect(waiting.call('open', { store })).rejects.toThrow('does not answer');
  });
});

describe('a store that is deleted', () => {
  slowTest('by a tab, while others sync it, is new to all of them', async () => {
    const [first, second] = await openTabs(2);
    await syncHalfway(second);
    const outsider = await newTab();
    expect(await outsider.call('storeState', store)).toMatchObject({ state: 'kept' });
    await outsider.call('deleteStore', store);
    await expect(second.call('end', 'sync')).rejects.toThrow('was deleted');
    for (const tab of [first, second]) expect(await tab.call('status')).toBeNull();
    expect(await outsider.call('storeState', store)).toEqual({ state: 'none', bytes: 0 });

    source.release();
    expect(await first.call('sync', options)).toMatchObject({ tip: chain.tip });
  });

  const evicted = { kind: 'storage', trouble: 'evicted' };
  /** What Chromium deletes when it evicts an origin: all that counts against its quota. */
  const evict = (tab) =>
    devTools(tab, 'Storage.clearDataForOrigin', {
      origin: new URL(server.url).origin,
      storageTypes: 'file_systems,indexeddb,cache_storage,service_workers',
    });

  test('by the browser between visits is told from one that never was', async () => {
    const [tab] = await openTabs(1);
    expect(await tab.call('storeState', store)).toEqual({ state: 'none', bytes: 0 });
    source.release();
    const { storeBytes } = await tab.call('sync', options);
    await tab.call('close');
    const { bytes } = await tab.call('storeState', store);
    expect(bytes).toBeGreaterThanOrEqual(storeBytes * 0.9);
    expect((await tab.call('storageState')).usage).toBeGreaterThanOrEqual(bytes);

    await evict(tab);
    await tab.page.reload();
    expect(await tab.call('evictedStores')).toContain(store);
    expect(await tab.call('storeState', store)).toEqual({ state: 'evicted', bytes: 0 });
    await tab.call('open', { store, threads: 1 });
    // Not even a sync starts again before someone has been told.
    await expect(tab.call('sync', options)).rejects.toMatchObject(evicted);
    await expect(tab.call('status')).rejects.toMatchObject(evicted);
    expect(await tab.call('sync', options)).toMatchObject({ tip: chain.tip });
    expect(await tab.call('evictedStores')).not.toContain(store);
  });

  slowTest('by the browser in the middle of a sync is reported to every tab', async () => {
    const [first, second] = await openTabs(2);
    await syncHalfway(second);
    await evict(first);
    source.release();
    await expect(second.call('end', 'sync')).rejects.toMatchObject(evicted);
    await expect(first.call('epochs')).rejects.toMatchObject(evicted);
    expect(await second.call('sync', options)).toMatchObject({ outcome: 'done', tip: chain.tip });
  });

  test('by the browser while it waits at the tip is noticed unasked', async () => {
    const [tab] = await openTabs(1);
    source.release();
    await tab.call('begin', 'sync', { ...options, follow: true, pollMs: 3_600_000 });
    await heard(tab, 'caughtUp').toMatchObject({ tip: chain.tip });
    await evict(tab);
    await expect(tab.call('end', 'sync')).rejects.toMatchObject(evicted);
    await tab.call('deleteStore', store);
    expect(await tab.call('status')).toBeNull();
  });
});

test.each(['denied', 'granted'])('a request for persistence can be %s', async (answer) => {
  const tab = await newTab();
  const origin = new URL(server.url).origin;
  await devTools(tab, 'Browser.setPermission', { origin, permission: { name: 'persistent-storage' }, setting: answer });
  expect(await tab.call('requestPersistence')).toBe(answer);
  expect(await tab.call('storageState')).toMatchObject({ persistent: answer === 'granted' });
});
