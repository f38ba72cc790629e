// Runs the follower in the test's own process, where its patience can be short.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, vi } from 'vitest';
import { LiveMirror } from '../../cli/publish/live-mirror.ts';
import { followRelays } from '../../cli/relay/follow.ts';
import { parseAddress } from '../../workers/platform/node/relay/address.ts';
import { Engine } from '../../workers/engine/engine.ts';
import { readNetwork } from '../../workers/platform/node/node-folder.ts';
import { readJson } from '../support/data.js';
import { blake2b256, manifestOf } from '../support/mirror.js';
import { blocksIn } from '../support/split.js';
import { scratch } from '../support/scratch.js';
import { K, forgeChain } from './chains.js';
import { startRelay } from '../support/relay.js';

export const eventually = (check) => vi.waitFor(check, { timeout: 120_000, interval: 10 });

/** Runs until the test ends. */
export async function mockRelay(settings) {
  const relay = await startRelay(settings);
  onTestFinished(relay.stop);
  return relay;
}

/** The chunks that a reader of the mirror is shown. */
function chunksOf(folder) {
  const { chunks } = manifestOf(folder);
  if (!existsSync(join(folder, 'tip.json'))) return chunks;
  const tip = readJson(join(folder, 'tip.json'));
  return [...chunks.slice(0, tip.continues.chunks), ...tip.chunks];
}

/** Waits until the mirror ends where the chain does, and then it must have the chain's very bytes. */
export async function expectMirrored(folder, chain) {
  await eventually(() => expect(chunksOf(folder).at(-1)?.lastHash).toBe(chain.at(-1)?.hash));
  const published = chunksOf(folder).map((chunk) => blocksIn(folder, chunk));
  expect(blake2b256(Buffer.concat(published))).toBe(blake2b256(Buffer.concat(chain.map(({ bytes }) => bytes))));
}

/** One forged network and one engine for a test file. */
export function useNetwork() {
  let network;
  const world = {
    relay: (settings) => mockRelay({ magic: world.magic, chain: world.chain, ...settings }),

    async follow(relay, { folder = scratch(), patience } = {}) {
      const mirror = await LiveMirror.open({
        folder,
        engine: world.engine,
        network,
        temporary: true,
        level: 1,
        chunkBytes: 50_000,
      });
      const stopping = new AbortController();
      const warnings = [];
      const { submit, done } = followRelays({
        addresses: [relay].flat().map(({ address }) => parseAddress(address)),
        magic: world.magic,
        byronEpochSlots: 10 * K,
        engine: world.engine,
        mirror,
        signal: stopping.signal,
        warn: (message) => warnings.push(message),
        patience: { firstRetry: 20, longestRetry: 200, ...patience },
      });
      const closed = done.catch(() => {}).then(() => mirror.close());
      const stop = () => (stopping.abort(), closed);
      onTestFinished(stop);
      const warned = (words) => eventually(() => expect(warnings.join('\n')).toContain(words));
      return { folder, mirror, submit, done, stop, warnings, warned };
    },
  };
  beforeAll(async () => {
    Object.assign(world, await forgeChain());
    network = await readNetwork(join(world.node, 'config.json'));
    world.engine = await Engine.start({}, 1);
  });
  afterAll(() => world.engine?.close());
  return world;
}
