// A disk that fills up at any write of a head start: the import, the front, the proof or the takeover.
import { readFileSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { createClient } from '../../workers/client/client.ts';
import { Engine } from '../../workers/engine/engine.ts';
import { NODE_PLACES } from '../../workers/platform/node/snapshot-places.ts';
import { openSource } from '../../workers/platform/node/sources.ts';
import { openStoreFolder } from '../../workers/platform/node/store.ts';
import { falseSnapshot } from '../support/false-snapshots.js';
import { PAYEE, withForge } from '../support/forks.js';
import { fileOf, fromGenesis, snapshotOf } from '../support/head-start.js';
import { scratch } from '../support/scratch.js';

const TRIALS = 14;

let net, snapshots, truth;

const stateOf = async (client) => ({
  digest: (await snapshotOf(client)).digest,
  history: await client.history(PAYEE.address),
});

beforeAll(async () => {
  net = await withForge(async (forge) => {
    const at = await forge.grow(await forge.grow(forge.origin, 4), 110, { pay: 7_000_000 });
    const { folder } = await forge.mirror(await forge.grow(at, 40, { pay: 2_000_000 }), 20);
    return { network: forge.network, sources: [folder], slot: at.tip.slot };
  });
  const { network, sources, slot } = net;
  await fromGenesis({ network, sources, toSlot: slot }, async (client) => {
    const { path } = await snapshotOf(client);
    const { file } = await falseSnapshot(readFileSync(path), 'pots');
    snapshots = { proven: path, disproven: fileOf('false.snapshot', file) };
    await client.sync({ sources });
    truth = await stateOf(client);
  });
});

/** Lends out a client whose disk takes `room` writes. Resolves with the number that it took. */
async function withRoom(path, room, use) {
  const folder = openStoreFolder(path);
  let writes = 0;
  async function open(name) {
    const file = await folder.open(name);
    function write(...args) {
      if (writes === room) throw Object.assign(new Error('no space left'), { code: 'ENOSPC' });
      writes++;
      return file.write(...args);
    }
    return { ...file, write };
  }
  const engine = await Engine.start({ ...folder, open }, 1);
  const client = await createClient(engine, (location, context) => openSource(location, engine, context), NODE_PLACES);
  await use(client).finally(() => client.close());
  return writes;
}

test.each(['proven', 'disproven'])(
  'a full disk is named, and with room the same sync ends %s',
  { timeout: 600_000 },
  async (state) => {
    const { network, sources } = net;
    const watch = [{ id: PAYEE.address }];
    const sync = (client) =>
      client.sync({ network, sources, keeping: 'wallet', watch, startFrom: { from: snapshots[state] } });
    async function finish(client) {
      expect(await sync(client)).toMatchObject({ outcome: 'done', start: { state }, refused: [], damage: null });
      expect(await stateOf(client)).toEqual(truth);
    }
    const writes = await withRoom(scratch(), Infinity, finish);

    let refusals = 0;
    for (let trial = 1; trial <= TRIALS; trial++) {
      const [path, room] = [scratch(), Math.floor((writes * trial) / (TRIALS + 1))];
      let failure;
      await withRoom(path, room, (client) => sync(client).catch((error) => (failure = error)));
      if (failure) {
        refusals++;
        expect(failure, `after ${room} writes`).toMatchObject({ kind: 'storage', trouble: 'full' });
      } else {
        // How often a sync writes depends on timing, so the last trials may have had room. All must then be saved.
        await withRoom(path, Infinity, async (client) => {
          expect(await client.status(), `after ${room} writes`).toMatchObject({ start: { state }, damage: null });
          expect(await stateOf(client)).toEqual(truth);
        });
      }
      await withRoom(path, Infinity, finish);
    }
    expect(refusals).toBeGreaterThan(TRIALS / 2);
  },
);
