// The client API in headless Chromium, for --browser. The store is in OPFS, in a profile under the --data folder.
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { errorFromData, PerdixError, type SourceFailure } from '../../workers/base';
import {
  CLIENT_METHODS,
  type Client,
  type ClientMethod,
  type OpenOptions,
  type SnapshotPiece,
} from '../../workers/client';
import { lockFolder } from '../../workers/platform/node';
import type { Status } from '../../workers/protocol';
import { jointFailure, reportOf, type StartFrom, type SyncOptions, type SyncResult } from '../../workers/sync';
import { warn } from '../output/progress';
import { COMMAND_PAGE_FOLDER } from '../paths';
import { startServer } from '../serve/server';
import { launchChromium } from './chromium';
import type { Callback, PageMethod, PageStartFrom } from './page/main';
import { withSnapshotInReach } from './snapshot';
import { serveSources } from './sources';

/**
 * OPFS belongs to an origin, port included. The browser is told that this name lives at whichever port the page's
 * server got, so the origin is the same on every run. Names under .localhost are secure contexts.
 */
const HOST = 'perdix.localhost';

export const profileIn = (folder: string) => join(folder, 'browser-profile');

/** Adds the sources that could not be served to what the page says of the others. */
function withUnserved<Result extends Pick<SyncResult, 'failures' | 'sources'>>(
  result: Result,
  unserved: SourceFailure[],
) {
  if (unserved.length === 0) return result;
  return {
    ...result,
    failures: [...unserved, ...(result.failures ?? [])],
    sources: result.sources && [...result.sources, ...unserved.map(reportOf)],
  };
}

type JobOptions = Partial<Omit<SyncOptions, 'startFrom'>> & { startFrom?: StartFrom | PageStartFrom };

async function clientIn(page: Page, store: OpenOptions): Promise<Client> {
  const listeners = new Map<ClientMethod, Pick<SyncOptions, Callback>>();
  await page.exposeFunction('perdixTell', (job: ClientMethod, callback: Callback, value: never) =>
    listeners.get(job)?.[callback]?.(value),
  );
  const subscribers = new Set<(status: Status) => void>();
  await page.exposeFunction('perdixCommitted', (status: Status) => subscribers.forEach((listener) => listener(status)));
  await page.goto(`http://${HOST}/`);

  async function call<Result>(method: PageMethod, ...args: unknown[]): Promise<Result> {
    const reply = await page
      .evaluate(([name, values]) => globalThis.perdixCall(name, values), [method, args] as [PageMethod, unknown[]])
      .catch((error: unknown) => {
        throw PerdixError.from(error, 'internal', 'The browser stopped');
      });
    const { result, error } = JSON.parse(reply);
    if (error) throw errorFromData(error);
    return result;
  }

  function run<Result>(job: ClientMethod, { signal, onProgress, onCaughtUp, ...options }: JobOptions = {}) {
    // If the browser is gone, the call below says so.
    const stop = () => void call('stop', job).catch(() => {});
    listeners.set(job, { onProgress, onCaughtUp });
    const result = call<Result>(job, options);
    if (signal?.aborted) stop();
    signal?.addEventListener('abort', stop);
    return result.finally(() => signal?.removeEventListener('abort', stop));
  }

  async function serving<Result extends object>(options: SyncOptions, use: (served: SyncOptions) => Promise<Result>) {
    const { sources, sourceNames, failures, close } = await serveSources(options);
    try {
      if (sources.length === 0 && failures.length > 0) throw jointFailure(failures);
      const result = await use({ ...options, sources, sourceNames }).catch((thrown: unknown) => {
        const served = PerdixError.from(thrown).failures;
        throw served.length > 0 && failures.length > 0 ? jointFailure([...failures, ...served]) : thrown;
      });
      return withUnserved(result, failures);
    } finally {
      await close();
    }
  }

  await call('open', store);
  const forwarded = Object.keys(CLIENT_METHODS).map((method) => [
    method,
    (...args: unknown[]) => call(method as ClientMethod, ...args),
  ]);
  return {
    ...(Object.fromEntries(forwarded) as Client),
    raise: (options) => run('raise', options),
    sync: (options) =>
      serving(options, async (served) => {
        // A store that exists does not read its snapshot again.
        if (!options.startFrom || (await call('status'))) return run('sync', served);
        return withSnapshotInReach(page, options, (startFrom) => run('sync', { ...served, startFrom }));
      }),
    mend: (options) => serving(options, (served) => run('mend', served)),
    rescan: (options) => serving(options, (served) => run('rescan', served)),
    chainSize: (options) => serving(options, (served) => call('chainSize', served)),
    submit: (transaction, options) => serving(options, (served) => call('submit', [...transaction], served)),
    async snapshotPiece(cursor) {
      const piece = await call<SnapshotPiece & { bytes: string }>('snapshotPiece', cursor);
      return { ...piece, bytes: Buffer.from(piece.bytes, 'base64') };
    },
    subscribe(listener) {
      subscribers.add(listener);
      return () => void subscribers.delete(listener);
    },
  };
}

export async function openBrowserClient({ store, ...options }: OpenOptions): Promise<Client> {
  const toClose: (() => Promise<unknown>)[] = [await lockFolder(store, 'store')];
  async function close() {
    for (const step of toClose.splice(0).reverse()) await Promise.allSettled([step()]);
  }
  try {
    const server = await startServer({ app: COMMAND_PAGE_FOLDER, port: 0 });
    toClose.push(server.close);
    const browser = await launchChromium(
      profileIn(store),
      [`--host-resolver-rules=MAP ${HOST} 127.0.0.1:${server.port}`],
      warn,
    );
    toClose.push(() => browser.close());
    const client = await clientIn(browser.pages()[0] ?? (await browser.newPage()), { ...options, store: 'chain' });
    toClose.push(client.close);
    return { ...client, close };
  } catch (error) {
    await close();
    throw PerdixError.from(error, 'internal', "The browser's page did not load");
  }
}
