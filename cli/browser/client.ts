// The client API in headless Chromium, for --browser. The store is in OPFS, in a profile under the --data folder.
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import {
  PerdixError,
  type Client,
  type OpenOptions,
  type SyncOptions,
  type SyncResult,
} from '../../workers/client-api';
import { lockFolder } from '../../workers/node/lock';
import { jointFailure } from '../../workers/sync/sync';
import { COMMAND_PAGE_FOLDER } from '../paths';
import { startServer } from '../serve/server';
import { launchChromium } from './chromium';
import type { PageMethod } from './page/main';
import { serveSources } from './sources';

/**
 * OPFS belongs to an origin, port included. The browser is told that this name lives at whichever port the page's
 * server got, so the origin is the same on every run. Names under .localhost are secure contexts.
 */
const HOST = 'perdix.localhost';

export const profileIn = (folder: string) => join(folder, 'browser-profile');

async function clientIn(page: Page, store: OpenOptions): Promise<Client> {
  let listener: SyncOptions['onProgress'];
  await page.exposeFunction('perdixProgress', (progress: never) => listener?.(progress));
  await page.goto(`http://${HOST}/`);

  async function call<Result>(method: PageMethod, ...args: unknown[]): Promise<Result> {
    const reply = await page
      .evaluate(([name, values]) => globalThis.perdixCall(name, values), [method, args] as [PageMethod, unknown[]])
      .catch((error: unknown) => {
        throw PerdixError.from(error, 'internal', 'The browser stopped');
      });
    const { result, error } = JSON.parse(reply);
    if (error) throw new PerdixError(error.kind, error.message);
    return result;
  }

  function run(method: 'sync' | 'raise', { signal, onProgress, ...options }: Partial<SyncOptions> = {}) {
    // If the browser is gone, the call below says so.
    const stop = () => void call('stop').catch(() => {});
    listener = onProgress;
    const result = call<SyncResult>(method, options);
    if (signal?.aborted) stop();
    signal?.addEventListener('abort', stop);
    return result.finally(() => signal?.removeEventListener('abort', stop));
  }

  async function sync(options: SyncOptions): Promise<SyncResult> {
    const { sources, sourceNames, failures, close } = await serveSources(options);
    try {
      if (sources.length === 0) throw jointFailure(failures);
      const result = await run('sync', { ...options, sources, sourceNames });
      return failures.length > 0 ? { ...result, failures: [...failures, ...(result.failures ?? [])] } : result;
    } finally {
      await close();
    }
  }

  await call('open', store);
  return {
    sync,
    raise: (options) => run('raise', options),
    status: () => call('status'),
    epochs: (...args) => call('epochs', ...args),
    search: (...args) => call('search', ...args),
    balance: (...args) => call('balance', ...args),
    historyPage: (...args) => call('historyPage', ...args),
    history: (...args) => call('history', ...args),
    transaction: (...args) => call('transaction', ...args),
    block: (...args) => call('block', ...args),
    close: () => call('close'),
  };
}

export async function openBrowserClient({ store, threads }: OpenOptions): Promise<Client> {
  const toClose: (() => Promise<unknown>)[] = [await lockFolder(store, 'store')];
  async function close() {
    for (const step of toClose.splice(0).reverse()) await Promise.allSettled([step()]);
  }
  try {
    const server = await startServer({ app: COMMAND_PAGE_FOLDER, port: 0 });
    toClose.push(server.close);
    const browser = await launchChromium(profileIn(store), [
      `--host-resolver-rules=MAP ${HOST} 127.0.0.1:${server.port}`,
    ]);
    toClose.push(() => browser.close());
    const client = await clientIn(browser.pages()[0] ?? (await browser.newPage()), { store: 'chain', threads });
    toClose.push(client.close);
    return { ...client, close };
  } catch (error) {
    await close();
    throw PerdixError.from(error, 'internal', "The browser's page did not load");
  }
}
