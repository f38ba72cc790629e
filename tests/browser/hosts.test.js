// The built app on the hosts that docs/reference/hosting.md describes, in Chromium.
import { readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { built, publish } from '../support/command.js';
import { forgeShortEpochs } from '../support/forged.js';
import { chunkFile, manifestOf } from '../support/mirror.js';
import { startNginx } from '../support/nginx.js';
import { plainHost } from '../support/plain-host.js';
import { ifSlow } from '../support/slow.js';
import { Visitor } from '../web/visitor.js';

let chain, mirror, nginx, visitor, page;

beforeAll(async () => {
  [chain, visitor] = await Promise.all([forgeShortEpochs(3), Visitor.arrive()]);
  mirror = await publish(chain.node);
  nginx = await startNginx({ app: built('app'), mirror });
  page = visitor.page;
});

afterAll(() => Promise.all([visitor?.leave(), nginx?.stop()]));

async function expectSync() {
  await visitor.setUpPrivate(chain.node, { source: nginx.mirrorUrl });
  await visitor.reaches('The chain is checked');
  await page.getByTitle(chain.tip.hash).first().waitFor();
  expect(visitor.faults).toEqual([]);
}

/** Counts the times that the page is loaded from now on. */
function countLoads() {
  const loads = { count: 0 };
  const count = (request) => request.isNavigationRequest() && loads.count++;
  page.on('request', count);
  onTestFinished(() => page.off('request', count));
  return loads;
}

describe('nginx', () => {
  /** As the app's origin sees it. */
  const get = (path, headers) =>
    page.evaluate(
      async ([url, init]) => {
        const response = await fetch(url, init);
        const body = [...new Uint8Array(await response.arrayBuffer())];
        return { status: response.status, ...Object.fromEntries(response.headers), body };
      },
      [nginx.mirrorUrl + path, { headers }],
    );

  test('isolates the app at once, which syncs from the mirror on its other origin', async () => {
    const loads = countLoads();
    await page.goto(nginx.appUrl);
    await expectSync();
    expect(loads.count).toBe(1);
  });

  test('serves a range of a chunk, as inert bytes that never change', async () => {
    await page.goto(nginx.appUrl);
    const [chunk] = manifestOf(mirror).chunks;
    const from = chunk.size - 100;
    expect(await get(`chunks/${chunk.hash}.zst`, { Range: `bytes=${from}-` })).toMatchObject({
      status: 206,
      'content-range': `bytes ${from}-${chunk.size - 1}/${chunk.size}`,
      'content-type': 'application/octet-stream',
      'cache-control': expect.stringContaining('immutable'),
      body: [...readFileSync(chunkFile(mirror, chunk)).subarray(from)],
    });
    const missing = await get(`chunks/${'0'.repeat(64)}.zst`);
    expect([missing.status, missing['cache-control']]).toEqual([404, undefined]);
  });

  test('lets no manifest or tip file go stale', async () => {
    await page.goto(nginx.appUrl);
    const uncached = { status: 200, 'cache-control': 'no-cache', 'content-type': 'application/octet-stream' };
    expect(await get('manifest.json')).toMatchObject(uncached);
    for (const byte of [1, 2]) {
      // Both have one size and one time, long enough ago for a browser to guess that the file is fresh.
      writeFileSync(join(mirror, 'tip.json'), Uint8Array.of(byte));
      utimesSync(join(mirror, 'tip.json'), 1e9, 1e9);
      expect(await get('tip.json')).toMatchObject({ ...uncached, body: [byte] });
    }
  });
});

describe('a host that sets no headers', () => {
  async function visit(...args) {
    const server = await plainHost(built('app'), ...args);
    onTestFinished(server.stop);
    const loads = countLoads();
    await page.goto(server.url, { waitUntil: 'commit' });
    return loads;
  }

  const missingHeaders = /without cross-origin isolation.*Cross-Origin-Embedder-Policy: require-corp/;

  test.each([...ifSlow('/'), '/some/one/perdix/'])('serves the app at %s, after one reload', async (base) => {
    const loads = await visit(base);
    await expectSync();
    expect(loads.count).toBe(2);
    await page.reload();
    await visitor.reaches('The chain is checked');
    expect(loads.count).toBe(3);
  });

  test('gets no reload if it alters the files, and the headers are named', async () => {
    const loads = await visit('/', (path, bytes) => (path === 'index.html' ? `${bytes}<!-- analytics -->` : bytes));
    expect(await visitor.alert()).toMatch(missingHeaders);
    expect(loads.count).toBe(1);
  });

  test('gets only one if the service worker does not help', async () => {
    const session = await visitor.browser.newCDPSession(page);
    onTestFinished(() => session.detach());
    await session.send('Network.enable');
    await session.send('Network.setBypassServiceWorker', { bypass: true });
    const loads = await visit();
    expect(await visitor.alert()).toMatch(missingHeaders);
    expect(loads.count).toBe(2);
  });
});
