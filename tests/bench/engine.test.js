// The engine's methods for the benchmark do the work that they time. How long they take is not tested.
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { DEVTOOLS } from '../../workers/engine/devtools';
import { Engine } from '../../workers/engine/engine.ts';
import { withDevtools } from '../../workers/platform/node/devtools';
import { listChunkFiles, readNetwork } from '../../workers/platform/node/node-folder.ts';
import { openStoreFolder } from '../../workers/platform/node/store.ts';
import { dataPath, describeWithData, readJson, refusalCases, refusalChain, unpack } from '../support/data.js';
import { scratch } from '../support/scratch.js';

async function packed(engine, stream) {
  const { result, bytes } = await engine.exchange(
    'pack',
    { byronEpochSlots: 1, level: 1, dropTrailing: false },
    stream,
  );
  return { chunk: result.chunk, bytes: bytes.subarray(0, result.chunk.size) };
}

/** An engine on an empty folder, and a way to index one of the private network's chains in it. */
async function indexer(name) {
  const folder = scratch();
  const engine = await Engine.start(openStoreFolder(folder), 2, undefined, DEVTOOLS);
  onTestFinished(() => engine.close());
  const files = await listChunkFiles(refusalChain(name));
  const { chunk, bytes } = await packed(engine, Buffer.concat(files.map(({ path }) => readFileSync(path))));
  const network = await readNetwork(join(refusalChain(name), 'config.json'));
  const index = (id) => engine.call('benchIndexing', { ...network, chunks: [chunk], id, now: Date.now() }, bytes);
  return { folder, engine, index };
}

describeWithData('indexing alone', () => {
  test("answers a wallet's history", async () => {
    const { wallet } = refusalCases().sound;
    const { index } = await indexer('sound');
    expect((await index(wallet.account)).historyLength).toBe(wallet.transactions);
  });

  test('takes a forged signature, and leaves no store behind', async () => {
    const { folder, engine, index } = await indexer('kes-forged');
    expect((await index()).blocks).toBeGreaterThan(refusalCases()['kes-forged'].tip.height + 1);
    expect(readdirSync(folder)).toEqual([]);
    expect(await engine.call('open', {})).toEqual({ exists: false });
  });

  test('leaves nothing behind when it fails', async () => {
    const { folder, index } = await indexer('sound');
    await expect(index('no address')).rejects.toMatchObject({ kind: 'input' });
    expect(readdirSync(folder)).toEqual([]);
  });
});

describeWithData('a run of mainnet blocks', () => {
  const nonceOf = (epoch) =>
    readJson(dataPath('ground-truth/nonces/mainnet.json')).find((row) => row.epoch_no === epoch).nonce;
  const time = (nonce) =>
    withDevtools(async (engine) => {
      const stream = readFileSync(join(unpack('mainnet/boundaries.tar.zst'), 'conway_epoch576_tail.blocks'));
      const network = await readNetwork(dataPath('chains/mainnet-epoch0/config.json'));
      const { chunk, bytes } = await packed(engine, stream);
      return engine.call('benchBlocks', { ...network, chunks: [chunk], nonce }, bytes);
    }, 1);

  test("has every header's proof verified", async () => {
    expect(await time(nonceOf(576))).toMatchObject({ blocks: 14, vrfProofs: 14, rawBytes: 139_283 });
  });

  test("fails with another epoch's nonce", async () => {
    await expect(time(nonceOf(575))).rejects.toThrow(/invalid header/);
  });
});

test('a primitive gives its real verdict, and refuses what it cannot read', () =>
  withDevtools(async (engine) => {
    const time = (name, itemSize) => engine.exchange('benchPrimitive', { name, itemSize }, new Uint8Array(128));
    expect([...(await time('ed25519', 128)).bytes]).toEqual([0]);
    expect([...(await time('ed25519Batch', 128)).bytes]).toEqual([0]);
    await expect(time('ed25519', 64)).rejects.toThrow(/too short/);
    await expect(time('sha256', 100)).rejects.toThrow(/whole number of items/);
    await expect(time('md5', 128)).rejects.toThrow(/no primitive/);
  }, 1));
