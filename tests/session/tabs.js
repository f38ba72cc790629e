// Networks as several tabs have them, under Node and without Svelte: shared settings, and clients that a test answers for.
import { vi } from 'vitest';
import { Networks } from '../../workers/session/networks.ts';
import { NO_SETTINGS } from '../../workers/session/settings.ts';

// Node 20 lacks it, and sessions run only in browsers.
Promise.withResolvers ??= () => {
  const made = {};
  made.promise = new Promise((resolve, reject) => Object.assign(made, { resolve, reject }));
  return made;
};

export const PROFILE = {
  store: 'preview',
  title: 'Preview',
  network: { name: 'preview' },
  sources: ['https://one.example/'],
  validation: 'full',
  keeping: 'archive',
  watch: [],
  paused: false,
};

export const STATUS = {
  network: { identity: 'ab' },
  tip: { hash: 'cd' },
  validation: 'full',
  keeping: 'archive',
  rollback: null,
};

/** Lets every promise that can settle do so. The test must use fake timers. */
export const settle = () => vi.advanceTimersByTimeAsync(0);

export class Browser {
  /** Each job that was asked for, with its `method`, its `options`, and `resolve` and `reject` to end it. */
  jobs = [];
  status = STATUS;
  wallets = [];
  /** The saved candidate accounts, by wallet. */
  candidates = {};
  /** The records of kept names, by their names. */
  keptNames = new Set();
  copies = new Set();
  watched = [];
  missingBefore = null;
  #listeners = [];

  constructor(...profiles) {
    this.settings = { ...NO_SETTINGS, profiles, current: profiles[0]?.store ?? null };
  }

  running = (method) => this.jobs.filter((job) => job.method === method && !job.ended);

  #job = (method) => (options) => {
    const job = { method, options, ...Promise.withResolvers() };
    options.signal.addEventListener('abort', () => job.resolve({ outcome: 'stopped' }));
    this.jobs.push(job);
    return job.promise.finally(() => (job.ended = true));
  };

  #client = () => ({
    ...Object.fromEntries(['sync', 'raise', 'mend', 'rescan'].map((method) => [method, this.#job(method)])),
    status: async () => this.status,
    watched: async () => this.watched.map((id) => ({ id, missingBefore: this.missingBefore })),
    unwatch: async (id) => void this.watched.splice(this.watched.indexOf(id), 1),
    subscribe: () => () => {},
    close: async () => {},
  });

  async openTab() {
    let own;
    const networks = new Networks({
      stores: {
        openClient: async () => this.#client(),
        openWallets: () => ({
          list: async () => this.wallets,
          close: async () => {},
          names: { keepUp: async () => {} },
        }),
        deleteStore: async () => void (this.status = null),
        storeState: async () => ({ state: 'kept', bytes: 0 }),
      },
      records: (table) => ({
        get: async (id) => this.candidates[id],
        names: async () => (table === 'names' ? [...this.keptNames] : []),
        remove: async (name) => void this.keptNames.delete(name),
      }),
      copies: { names: async () => [...this.copies], remove: async (name) => void this.copies.delete(name) },
      changeSettings: async (change) => (this.settings = structuredClone(change(this.settings))),
      exclusively: (_, work) => work(),
      announce: (store) => this.#listeners.forEach((listener) => listener !== own && listener(store)),
      onAnnounced: (listener) => this.#listeners.push((own = listener)),
    });
    await networks.load();
    await settle();
    return networks;
  }
}
