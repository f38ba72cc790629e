// The Haskell node's snapshot of conway-sparse, and an engine with no store yet to import snapshots into.
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { saveSnapshot } from '../../workers/client/snapshot.ts';
import { Engine } from '../../workers/engine/engine.ts';
import { openClient } from '../../workers/platform/node/client.ts';
import { readNetwork } from '../../workers/platform/node/node-folder.ts';
import { NODE_PLACES } from '../../workers/platform/node/snapshot-places.ts';
import { openSource } from '../../workers/platform/node/sources.ts';
import { openStoreFolder } from '../../workers/platform/node/store.ts';
import { importSnapshot } from '../../workers/start/import-snapshot.ts';
import { filesIn } from '../support/ancillary.js';
import { dataPath } from '../support/data.js';
import { scratch } from '../support/scratch.js';

export const SPARSE = dataPath('chains/conway-sparse');
export const SLOT = 86354;
export const NODE_SNAPSHOT = join(SPARSE, 'ledger/86354_db-analyser');

/** The three files of the node's snapshot, by their paths after `prefix`. */
export const nodeFiles = (prefix = '') => filesIn(NODE_SNAPSHOT, prefix);
export const devnetState = (slot) => readFileSync(dataPath(`chains/conway-devnet/expected/state.${slot}`));

export async function networkOf(node) {
  const { config, genesis } = await readNetwork(join(node, 'config.json'));
  return { config, genesis };
}

/** Our file of the same block as the node's snapshot, from a sync from genesis, with its `digest` and `hash`. */
export async function ourSnapshot() {
  const client = await openClient({ store: scratch(), threads: 2 });
  try {
    await client.sync({ sources: [SPARSE], network: await networkOf(SPARSE), toSlot: SLOT });
    const pieces = [];
    const saved = await saveSnapshot(client, async (bytes) => void pieces.push(bytes));
    return { ...saved, file: Buffer.concat(pieces) };
  } finally {
    await client.close();
  }
}

export async function stoppedAfterTest(starting) {
  const server = await starting;
  onTestFinished(server.stop);
  return server;
}

/** `wrap` may stand between the engine and its folder. The engine is closed when the test ends. */
export async function newStore({ node = SPARSE, path = scratch(), wrap = (folder) => folder } = {}) {
  const [engine, network] = await Promise.all([Engine.start(wrap(openStoreFolder(path)), 2), networkOf(node)]);
  onTestFinished(() => engine.close());
  expect(await engine.call('open', {})).toEqual({ exists: false });

  /** `from` may also be a whole `StartFrom`. Resolves with the new store's status. */
  async function start(from, { sources = [], signal = new AbortController().signal, ...more } = {}) {
    const open = async (name) => ({ name, source: await openSource(name, engine, { network: async () => undefined }) });
    const options = { network, places: NODE_PLACES, signal, sources: await Promise.all(sources.map(open)), ...more };
    await importSnapshot(engine, from.from ? from : { from }, options);
    return engine.call('status', {});
  }

  /** Expects a failure that leaves no file. */
  async function refuses(from, kind, cause, more) {
    const failure = await start(from, more).catch((error) => error);
    expect({ kind: failure.kind, message: failure.message }).toEqual({ kind, message: expect.stringMatching(cause) });
    expect(readdirSync(path)).toEqual([]);
    return failure;
  }
  return { engine, path, start, refuses };
}
