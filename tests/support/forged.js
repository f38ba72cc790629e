// A private network's chain from `perdix devnet`, for tests that need blocks but no shared data.
import { EventEmitter } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { openClient, withEngine } from '../../workers/platform/node/client.ts';
import { publish, succeed } from './command.js';
import { chunkFile, editManifest, manifestOf, nodeChunkFiles } from './mirror.js';
import { scratch } from './scratch.js';
import { host } from './server.js';

/** What `devnet` printed, with the `node` folder, and the `network` as the client API takes it. */
export async function forgeChain(...options) {
  const node = scratch();
  const forged = await succeed('devnet', '--out', node, ...options);
  const read = (name) => readFileSync(join(node, name), 'utf8');
  const eras = ['byron', 'shelley', 'alonzo', 'conway'];
  const genesis = Object.fromEntries(eras.map((era) => [era, read(`${era}-genesis.json`)]));
  return { ...forged, node, network: { config: read('config.json'), genesis } };
}

/** The cheapest chain with many commits: each epoch has 40 blocks, and is one of the node's files. */
export const forgeShortEpochs = (epochs) =>
  forgeChain('--epochs', epochs, '--k', 4, '--f', 1, '--pools', 1, '--txs-per-block', 1);

/** Packs a block stream into a mirror's folder, and adds its entry to `chunks`. */
export async function addChunk(engine, mirror, chunks, raw) {
  const { result, bytes } = await engine.exchange('pack', { byronEpochSlots: 1, level: 1, dropTrailing: false }, raw);
  const { chunk, headers, rawSize, blocks, firstSlot, lastSlot, lastHash } = result;
  writeFileSync(chunkFile(mirror, chunk), bytes.subarray(0, chunk.size));
  writeFileSync(join(mirror, 'headers', `${headers.hash}.zst`), bytes.subarray(chunk.size));
  const offset = chunks.reduce((sum, each) => sum + each.rawSize, 0);
  chunks.push({ ...chunk, headers, offset, rawSize, blocks, firstSlot, lastSlot, lastHash });
}

/** A mirror whose chunks each hold `filesPerChunk` of the node's, since `publish` would make one of so short a chain. */
export async function publishInPieces(node, filesPerChunk) {
  const mirror = await publish(node);
  const files = nodeChunkFiles(node);
  const chunks = [];
  await withEngine(async (engine) => {
    while (files.length > 0) {
      const raw = Buffer.concat(files.splice(0, filesPerChunk).map((file) => readFileSync(file)));
      await addChunk(engine, mirror, chunks, raw);
    }
  }, 1);
  editManifest(mirror, (manifest) => Object.assign(manifest, { chunks }));
  return mirror;
}

/**
 * Hosts a mirror, but keeps a request for a chunk waiting until `release` has been given a count that includes it.
 * `withLast` gives the last chunk out from the start, which is how a sync tests a source that has its chain.
 */
export async function gatedHost(mirror, { withLast = false } = {}) {
  const { chunks } = manifestOf(mirror);
  const gate = new EventEmitter().setMaxListeners(0);
  let released = 0;
  const server = await host(mirror, (request, response) => {
    const index = chunks.findIndex(({ hash }) => request.url === `/chunks/${hash}.zst`);
    if (index < released || (withLast && index === chunks.length - 1)) return false;
    gate.once(index, () => response.end(readFileSync(chunkFile(mirror, chunks[index]))));
    return true;
  });
  function release(count = chunks.length) {
    while (released < count) gate.emit(released++);
  }
  return { ...server, chunks, release };
}

/** All that a store says of its chain, and nothing of how its files lie. `call` takes a client's method and arguments. */
export async function stateOf(call, { stakeAddress }) {
  const status = await call('status');
  for (const field of ['storeBytes', 'storage', 'threads']) delete status[field];
  const ids = new Set([stakeAddress]);
  for (const height of [1, status.tip.height >> 1, status.tip.height]) {
    const [{ id }] = (await call('block', { height })).transactions;
    for (const { address } of (await call('transaction', id)).outputs) ids.add(address);
  }
  const histories = {};
  for (const id of ids) histories[id] = await call('history', id);
  return { status, epochs: await call('epochs'), histories };
}

/** The state after one sync that nothing disturbs, under Node. It is checked against what the forger says. */
export async function undisturbedState(chain, mirror) {
  const client = await openClient({ store: scratch(), threads: 2 });
  try {
    await client.sync({ sources: [mirror], network: chain.network });
    const state = await stateOf((method, ...args) => client[method](...args), chain);
    const { tip, blocks, transactions, utxos, utxoLovelace } = chain;
    expect(state.status).toMatchObject({ tip, blocks, transactions, utxos, utxoLovelace });
    return state;
  } finally {
    await client.close();
  }
}
