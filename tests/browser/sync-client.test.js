// What a browser can lack.
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { startServer } from '../../cli/serve/server.ts';
import { openChromium } from '../support/chromium.js';
import { built } from '../support/command.js';
import { host } from '../support/server.js';

describe('the client API in a page', () => {
  let browser, server;

  beforeAll(async () => {
    browser = await openChromium();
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

  test('refuses a field that it does not know', async () => {
    const { call } = await openTab();
    expect((await call('open', { store: 'any', memroy: 512 })).error).toMatchObject({
      kind: 'input',
      message: expect.stringContaining('Did you mean "memory"?'),
    });
    await call('open', { store: 'any', threads: 1 });
    expect((await call('epochs', { epoch: 3 })).error.message).toMatch(/^"epoch" is not a field/);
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
