// Stores that the command begins at the snapshots which Haskell nodes wrote.
import { cpSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { finished, perdix, perdixText, start, storeFor, succeed } from '../support/command.js';
import { dataPath, describeWithData } from '../support/data.js';
import { falseSnapshot } from '../support/false-snapshots.js';
import { scratch } from '../support/scratch.js';
import { ifSlow } from '../support/slow.js';

const SPARSE_SNAPSHOT = dataPath('chains/conway-sparse/ledger/86354_db-analyser');

async function snapshotOf({ data }, ...flags) {
  const path = join(scratch(), 'ledger.snapshot');
  return { path, ...(await succeed('snapshot', '--data', data, '--out', path, ...flags)) };
}

/** The digest stands for the whole ledger. */
async function stateOf(store, status, ...flags) {
  const { tip, blocks, utxos, utxoLovelace, chainBytes, ranges, verified } = status;
  const [{ digest }, epochs] = [
    await snapshotOf(store, ...flags),
    await succeed('epochs', '--data', store.data, ...flags),
  ];
  return { tip, blocks, utxos, utxoLovelace, chainBytes, ranges, verified, digest, epochs };
}

/** Made when a test first needs it. */
function once(make) {
  let made;
  return () => (made ??= make());
}

const stateFromGenesis = (node) =>
  once(async () => {
    const store = storeFor(node());
    return stateOf(store, await succeed(...store.syncArgs(node())));
  });

describeWithData('conway-devnet', () => {
  /** With the blocks after its last immutable one, among which is that of the last snapshot. */
  const node = once(() => {
    const [given, folder] = [dataPath('chains/conway-devnet'), scratch()];
    mkdirSync(join(folder, 'immutable'));
    for (const part of ['.', 'immutable']) {
      const names = readdirSync(join(given, part)).filter((name) => /\.(json|chunk)$/.test(name));
      for (const name of names) cpSync(join(given, part, name), join(folder, part, name));
    }
    cpSync(join(given, 'after-immutable.blocks'), join(folder, 'immutable', '00099.chunk'));
    return folder;
  });
  const truth = stateFromGenesis(node);

  /** The states come without their tables. The network has the sparse chain's genesis funds, and neither spent any. */
  function ledgerFolder(slot) {
    const folder = join(scratch(), String(slot));
    const state = readFileSync(dataPath(`chains/conway-devnet/expected/state.${slot}`));
    const tables = readFileSync(join(SPARSE_SNAPSHOT, 'tables/tvar'));
    mkdirSync(join(folder, 'tables'), { recursive: true });
    writeFileSync(join(folder, 'state'), state);
    writeFileSync(join(folder, 'tables/tvar'), tables);
    const checksum = crc32(`${crc32(state)}${crc32(tables)}`);
    writeFileSync(join(folder, 'meta'), JSON.stringify({ backend: 'utxohd-mem', checksum }));
    return folder;
  }

  test.each([
    [86392, '1d38de4ffae6090c24151578d331b1021adb8f37d158011616db4d47d1704968'],
    [172786, '932b9688167139cf4792e97ae4771b6dc762ad25752908cce7b24c2917847516'],
    [259174, 'a07da7616822a1ccb4811e907b1f3a3c5274365908a241f4d5ffab2a69eb8802'],
  ])('from slot %i it is proven, and ends as a sync from genesis does', async (slot, hash) => {
    const store = storeFor(node());
    const { code, json } = await store.sync(node(), '--start-from', ledgerFolder(slot));
    expect({ code, ...json }).toMatchObject({ code: 0, start: { slot, hash, state: 'proven', provenToSlot: slot } });
    expect(await stateOf(store, json)).toEqual(await truth());
  });
});

describeWithData('conway-sparse', () => {
  const node = dataPath('chains/conway-sparse');
  const tip = { slot: 172731, hash: 'b680c3e7732dfd5cf64856c3083cdb48832a87f69fa3d15f30034e68e718f7f7' };
  const truth = stateFromGenesis(() => node);

  test.each([[[]], ...ifSlow([['--browser']])])(
    'the next sync proves a store that was left provisional %j',
    async (flags) => {
      const store = storeFor(node, ...flags);
      const provisional = {
        tip,
        start: { slot: 86354, state: 'provisional', provenToSlot: 0, voucher: { kind: 'node' } },
      };
      const front = await store.sync(node, '--start-from', SPARSE_SNAPSHOT, '--prove', 'later');
      expect(front).toMatchObject({ code: 0, json: provisional });
      expect(await store.status()).toMatchObject(provisional);
      const { utxos, utxoLovelace } = await truth();
      expect(front.json).toMatchObject({ utxos, utxoLovelace });

      const { code, json } = await store.sync(node);
      expect({ code, ...json }).toMatchObject({ code: 0, tip, start: { state: 'proven', provenToSlot: 86354 } });
      expect(await stateOf(store, json, ...flags)).toEqual(await truth());
    },
  );

  test('perdix api proves while it follows', async () => {
    const store = storeFor(node);
    const child = start(['api', ...store.syncArgs(node, '--start-from', SPARSE_SNAPSHOT, '--port', 0).slice(1)]);
    onTestFinished(() => child.kill());
    const ended = finished(child);
    const status = async () => (await perdix('status', '--data', store.data)).json;
    await expect.poll(status, { timeout: 120_000, interval: 500 }).toMatchObject({ tip, start: { state: 'proven' } });
    child.kill();
    expect((await ended).code).toBe(0);
  });

  test('a false snapshot gives exit code 3, the differences in words, and the true state', async () => {
    const maker = storeFor(node);
    expect((await maker.sync(node, '--to-slot', 100_000)).json.start).toBeNull();
    const { path } = await snapshotOf(maker);
    const { file, digest } = await falseSnapshot(readFileSync(path), 'pots');
    writeFileSync(path, file);

    const store = storeFor(node);
    const { code, json } = await store.sync(node, '--start-from', path, '--digest', digest);
    expect({ code, ...json }).toMatchObject({ code: 3, tip, start: { state: 'disproven' } });
    expect(await stateOf(store, json)).toEqual(await truth());
    expect(await perdix('status', '--data', store.data)).toMatchObject({ code: 3, json: { start: json.start } });
    const { stdout } = await perdixText('status', '--data', store.data);
    expect(stdout).toMatch(
      /disproven[^]*pots: 1 entry differs\n +in the snapshot: .*reserves.*\n +on the chain: +.*reserves/,
    );
  });

  test.each([
    [['--digest', 'ab'], '--digest needs --start-from'],
    [['--start-from', SPARSE_SNAPSHOT, '--prove', 'never'], '--prove must be now or later'],
  ])('%j is wrong usage', async (flags, words) => {
    const { code, json } = await storeFor(node).sync(node, ...flags);
    expect([code, json.error.message]).toEqual([2, expect.stringContaining(words)]);
  });
});
