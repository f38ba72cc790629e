// What a benchmark's worker can do. A worker does one task and is ended, so every task has an engine of its own.
import { createClient } from '../../../workers/client';
import { DEVTOOLS, Engine, type Folder } from '../../../workers/engine';
import { completeGenesis } from '../../../workers/network';
import { openOpfsFolder } from '../../../workers/platform/browser';
import type { NetworkFiles, ScriptCase } from '../../../workers/protocol';
import { httpFiles, MirrorSource, openRemoteSource } from '../../../workers/sources';
import type { SyncOptions } from '../../../workers/sync';

/** As much of a long chain as is held in memory at once, packed. */
const MOST_CHUNK_BYTES = 256 * 1024 * 1024;

const NEVER = new AbortController().signal;

const noFiles = () => Promise.reject(new Error('this engine has no store'));
const NO_STORE: Folder = { open: noFiles, remove: noFiles, list: noFiles };

async function withEngine<T>(store: string | null, threads: number, work: (engine: Engine) => Promise<T>): Promise<T> {
  const engine = await Engine.start(
    store === null ? NO_STORE : await openOpfsFolder(store),
    threads,
    undefined,
    DEVTOOLS,
  );
  try {
    return await work(engine);
  } finally {
    engine.close();
  }
}

async function networkOf(mirror: MirrorSource): Promise<NetworkFiles> {
  return {
    config: await mirror.config(NEVER),
    genesis: await completeGenesis({}, (era) => mirror.genesis(era, NEVER)),
  };
}

/** A mirror's network, and as many of its chunks as fit, end to end. */
async function download(url: string, engine: Engine) {
  const mirror = new MirrorSource(httpFiles(url), engine);
  const all = await mirror.list(NEVER);
  let size = 0;
  const chunks = all.filter((chunk) => (size += chunk.size) <= MOST_CHUNK_BYTES);
  const parts = [];
  for (const chunk of chunks) parts.push((await chunk.load(NEVER)) as Uint8Array<ArrayBuffer>);
  return {
    network: await networkOf(mirror),
    chunks: chunks.map(({ hash = '', size }) => ({ hash, size })),
    bytes: new Uint8Array(await new Blob(parts).arrayBuffer()),
    whole: chunks.length === all.length,
  };
}

const usageOf = async (engine: Engine) => ({
  stages: await engine.call('benchTimeSpent', {}),
  memoryBytes: engine.memoryBytes(),
});

/** The archive is the compressed chain (engine/store/archive.hpp). The other files hold the tables. */
async function fileSizes(store: string) {
  const folder = await openOpfsFolder(store);
  const sizes = { archive: 0, tables: 0 };
  for (const name of await folder.list()) {
    const file = await folder.open(name);
    sizes[name.startsWith('chain-') ? 'archive' : 'tables'] += file.size();
    await file.close();
  }
  return sizes;
}

interface Place {
  mirror: string;
  store: string;
  threads: number;
}

type SyncTask = Place &
  Pick<SyncOptions, 'validation' | 'keeping' | 'watch' | 'toSlot'> & {
    /** An aggregator's URL. The blocks then come from there, and only the network's files from the mirror. */
    mithril?: string;
  };

export const tasks = {
  /** What the app's worker does (workers/platform/browser/worker.ts), and then what that cost. */
  async sync({ mirror, mithril, store, threads, ...options }: SyncTask) {
    const synced = await withEngine(store, threads, async (engine) => {
      const openMirror = () => new MirrorSource(httpFiles(mirror), engine);
      const open = async (location: string) =>
        location === mirror ? openMirror() : openRemoteSource(location, engine);
      const client = await createClient(engine, open);
      const files = (await client.status()) ? undefined : await networkOf(openMirror());
      // Mithril has no checkpoints file, and the benchmark must not look for one at the public locations.
      const network = files && { ...files, genesisUrls: [] };
      const sources = [mithril === undefined ? mirror : `mithril:${mithril}`];
      const result = await client.sync({ ...options, network, sources, onProgress: () => {} });
      if (result.outcome !== 'done') throw new Error(`The sync did not finish: ${result.refused[0]?.message}`);
      return { ...result, ...(await usageOf(engine)) };
    });
    return { ...synced, files: await fileSizes(store) };
  },

  index: ({ mirror, store, threads, id }: Place & { id?: string }) =>
    withEngine(store, threads, async (engine) => {
      const { network, chunks, bytes, whole } = await download(mirror, engine);
      const result = await engine.call('benchIndexing', { ...network, chunks, id, now: Date.now() }, bytes);
      return { ...result, ...(await usageOf(engine)), whole };
    }),

  /** In the order given, as a sync would meet them. */
  blocks: (runs: { mirror: string; nonce: string }[]) =>
    withEngine(null, 1, async (engine) => {
      const results = [];
      for (const { mirror, nonce } of runs) {
        const { network, chunks, bytes } = await download(mirror, engine);
        results.push(await engine.call('benchBlocks', { ...network, chunks, nonce }, bytes));
      }
      return results;
    }),

  primitives: async () => withEngine(null, 1, (await import('./primitives')).timePrimitives),

  collectScripts: ({ store, transactions }: { store: string; transactions: number }) =>
    withEngine(store, 1, async (engine) => {
      await engine.call('open', {});
      return engine.call('benchCollectScripts', { transactions });
    }),

  scripts: (cases: ScriptCase[]) => withEngine(null, 1, (engine) => engine.call('benchScripts', { cases })),

  peerScripts: async (cases: ScriptCase[]) => (await import('./peer-scripts')).timeScripts(cases),

  scalusScripts: async (cases: ScriptCase[]) => (await import('./scalus-scripts')).timeScripts(cases),

  /** Each pass is a list of files of transactions. One engine takes them all, in order. */
  transactions: (passes: { name: string; url: string }[][]) =>
    withEngine(null, 1, async (engine) => {
      const results = [];
      for (const files of passes) {
        const pass = [];
        for (const { name, url } of files) {
          const bytes = new Uint8Array(await (await fetch(url)).arrayBuffer());
          pass.push(await engine.call('benchTransactions', { name }, bytes));
        }
        results.push(pass);
      }
      return results;
    }),

  /** For a page whose server measures no yardstick. */
  verifyTime: async () => (await import('./primitives')).libsodiumVerifyTime(),
};

export type Tasks = typeof tasks;
