// The client API over an engine on this thread. browser.ts and node.ts say where its files and sources are.
import { PerdixError, type Client, type SyncResult } from './client-api';
import type { Engine } from './engine/engine';
import type { OpenSource } from './sources/source';
import { raise, sync } from './sync/sync';

/** Takes the engine over, and closes it with the client. */
export async function createClient(engine: Engine, openSource: OpenSource): Promise<Client> {
  const store = await engine.call('open', {}).catch((error: unknown) => {
    engine.close();
    throw error;
  });
  const closing = new AbortController();
  let running: Promise<SyncResult> | undefined;

  function runAlone(job: (signal: AbortSignal) => Promise<SyncResult>, signal?: AbortSignal) {
    if (running) return Promise.reject(new PerdixError('input', 'A sync is already running.'));
    running = job(signal ? AbortSignal.any([signal, closing.signal]) : closing.signal).finally(() => {
      running = undefined;
    });
    return running;
  }

  return {
    status: async () => (store.exists ? engine.call('status', {}) : null),
    sync: (options) =>
      runAlone((signal) => sync({ engine, store, openSource }, { ...options, signal }), options.signal),
    raise: (options = {}) => runAlone((signal) => raise(engine, { ...options, signal }), options.signal),
    epochs: (query = {}) => engine.call('epochs', query),
    search: (text) => engine.call('search', { text }),
    balance: (id, options) => engine.call('balance', { id, ...options }),
    historyPage: (id, options) => engine.call('historyPage', { id, ...options }),
    history: (id, options) => engine.call('history', { id, ...options }),
    transaction: (id, options) => engine.call('transaction', { id, ...options }),
    block: (by) => engine.call('block', by),
    async close() {
      closing.abort();
      await Promise.allSettled([running]);
      engine.close();
    },
  };
}
