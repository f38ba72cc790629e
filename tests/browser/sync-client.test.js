// What only a browser can get wrong: what it lacks, and reading folders through --browser.
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { launchChromium } from '../../cli/browser/chromium.ts';
import { startServer } from '../../cli/serve/server.ts';
import { built, publish, storeFor } from '../support/command.js';
import { describeWithData, refusalCases, refusalChain } from '../support/data.js';
import { scratch } from '../support/scratch.js';
import { host } from '../support/server.js';

describe('the client API in a page', () => {
  let browser, server;

  beforeAll(async () => {
    browser = await launchChromium(scratch());
    server = await startServer({ app: built('command-page'), port: 0 });
  });
  afterAll(() => Promise.all([browser?.close(), server?.close()]));

  async function openTab(url = server.url) {
    const page = await browser.newPage();
    onTestFinished(() => page.close());
    await page.goto(url);
    const call = async (method, ...args) =>
      JSON.parse(await page.evaluate((request) => globalThis.perdixCall(...request), [method, args]));
    return { page, call };
  }

  test('names the headers that a page without cross-origin isolation lacks', async () => {
    const plain = await host(built('command-page'));
    onTestFinished(plain.stop);
    const { error } = await (await openTab(plain.url)).call('open', { store: 'any' });
    expect(error.kind).toBe('unsupported');
    expect(error.message).toMatch(/cross-origin isolation.*Cross-Origin-Opener-Policy.*Cross-Origin-Embedder-Policy/);
  });

  test('says so when there is no OPFS', async () => {
    const { page, call } = await openTab();
    await page.evaluate(() => delete StorageManager.prototype.getDirectory);
    expect((await call('open', { store: 'any' })).error).toEqual({
      kind: 'unsupported',
      message: expect.stringContaining('OPFS'),
    });
  });
});

describeWithData('perdix --browser', () => {
  test('reads node and mirror folders, and names them as they were given', async () => {
    const [bad, cases] = [refusalChain('kes-forged'), refusalCases()];
    const store = storeFor(bad, '--browser');
    const refused = { tip: cases['kes-forged'].tip, refused: [{ source: bad, slot: cases['kes-forged'].badSlot }] };
    expect(await store.sync(bad)).toMatchObject({ code: 3, json: refused });
    expect(await store.status()).toMatchObject(refused);

    const missing = join(scratch(), 'missing');
    expect(await store.sync([missing, await publish(refusalChain('sound'))])).toMatchObject({
      code: 0,
      json: { tip: cases.sound.tip, refused: [], failures: [{ source: missing }] },
    });
  });
});
