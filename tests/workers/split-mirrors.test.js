// Syncs from mirrors of split chunks. A wallet store at `consensus` leaves out the witnesses that it does not need.
import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { withEngine } from '../../workers/platform/node/client.ts';
import { readBlocks } from '../support/blocks.js';
import { clientFor } from '../support/client.js';
import { describeWithData, refusalCases, refusalChain } from '../support/data.js';
import { mirrorOf, PAYEE, withForge } from '../support/forks.js';
import { hostMirror } from '../support/hosts.js';
import { blake2b256, chunkFile, editManifest, manifestOf, rawChain } from '../support/mirror.js';
import { copyOf } from '../support/scratch.js';
import { fileIn, rewriteChunk, streamsOf } from '../support/split.js';
import { readNetwork } from '../../workers/platform/node/node-folder.ts';

/** Twice k. */
const CHUNK_BLOCKS = 20;
const WALLETS = { keeping: 'wallet', validation: 'consensus', watch: [{ id: PAYEE.address }] };
let net;

beforeAll(async () => {
  net = await withForge(async (forge) => {
    const early = await forge.grow(forge.origin, 45);
    const paid = await forge.grow(early, 60, { pay: 42_000_000 });
    const honest = await forge.grow(paid, 55);
    // One pool has no majority, so nothing vouches for the blocks that it makes alone.
    const stalled = await forge.grow(paid, 95, { pools: [0] });
    const spoiled = await forge.grow(paid, 75, { pools: [0], spoil: true });
    const split = (chain) => forge.mirror(chain, CHUNK_BLOCKS, { split: true });
    return {
      node: forge.node,
      paid,
      plain: await forge.mirror(honest, CHUNK_BLOCKS),
      honest: await split(honest),
      stalled: await split(stalled),
      spoiled: await split(spoiled),
    };
  });
});

async function syncFrom(folder, options) {
  const [host, store] = [await hostMirror(folder), await clientFor(net.node)];
  onTestFinished(host.stop);
  const result = await store.sync(host.url, options);
  const { chunks } = manifestOf(folder);
  const numbers = host.asked('witnesses').map((hash) => chunks.findIndex(({ witnesses }) => witnesses.hash === hash));
  return { host, store, result, witnessesOf: numbers.sort((a, b) => a - b) };
}

function chainOf({ tip, blocks, transactions, chainBytes, utxos, utxoLovelace, validation, verified, ranges }) {
  return { tip, blocks, transactions, chainBytes, utxos, utxoLovelace, validation, verified, ranges };
}

test.each([
  ['archive', 'full'],
  ['archive', 'consensus'],
  ['wallet', 'full'],
])('a store that keeps %s at %s takes all witnesses, and ends as from plain chunks', async (keeping, validation) => {
  const options = { keeping, validation, ...(keeping === 'wallet' && { watch: WALLETS.watch }) };
  const [split, plain] = [await syncFrom(net.honest.folder, options), await syncFrom(net.plain.folder, options)];
  expect(split.witnessesOf).toEqual([0, 1, 2, 3, 4, 5, 6, 7]);
  expect(chainOf(split.result)).toEqual({ ...chainOf(plain.result), tip: net.honest.tip });
  expect(split.result.sources).toMatchObject([{ state: 'serving' }]);
  const { id, bytes } = net.paid.payment;
  expect(await split.store.transaction(id)).toEqual(await plain.store.transaction(id));
  expect((await split.store.transaction(id)).cbor).toBe(Buffer.from(bytes).toString('hex'));
});

test('a wallet store at consensus takes only the last witnesses, whatever it watches', async () => {
  const [split, plain] = [await syncFrom(net.honest.folder, WALLETS), await syncFrom(net.plain.folder, WALLETS)];
  expect(split.witnessesOf).toEqual([7]);
  expect(chainOf(split.result)).toEqual({ ...chainOf(plain.result), tip: net.honest.tip });
  expect(await split.store.epochs()).toEqual(await plain.store.epochs());
  const history = await split.store.history(PAYEE.address);
  expect(history).toEqual(await plain.store.history(PAYEE.address));
  expect(history).toMatchObject({ lovelace: '42000000', transactions: [{ id: net.paid.payment.id }] });

  const { cbor, size, ...known } = await plain.store.transaction(net.paid.payment.id);
  expect(cbor).toBe(Buffer.from(net.paid.payment.bytes).toString('hex'));
  expect(await split.store.transaction(known.id)).toEqual({ ...known, size: null, withoutWitnesses: true });
  expect(await split.store.mend({ sources: [] })).toMatchObject({ found: null, tip: net.honest.tip });

  const { packedBytes, witnessBytes } = await split.store.chainSize({ sources: [net.honest.folder] });
  const bytesIn = (folder) =>
    readdirSync(join(net.honest.folder, folder)).reduce(
      (sum, name) => sum + statSync(join(net.honest.folder, folder, name)).size,
      0,
    );
  expect([packedBytes - witnessBytes, witnessBytes]).toEqual([
    bytesIn('chunks') + bytesIn('headers'),
    bytesIn('witnesses'),
  ]);

  const idle = await syncFrom(net.honest.folder, { ...WALLETS, watch: [] });
  expect(idle.host.requests.toSorted()).toEqual(split.host.requests.toSorted());
  await idle.store.watch(PAYEE.address);
  await idle.store.rescan({ sources: [idle.host.url] });
  expect(await idle.store.history(PAYEE.address)).toEqual(history);
  expect(await idle.store.transaction(known.id)).toMatchObject({ cbor, size });
});

test('the last k blocks before a slot limit come with witnesses, and the next sync goes on', async () => {
  const block = net.honest.blocks[4 * CHUNK_BLOCKS + 2];
  const { store, host, result, witnessesOf } = await syncFrom(net.honest.folder, { ...WALLETS, toSlot: block.slot });
  expect([result.tip.hash, witnessesOf]).toEqual([block.hash, [3, 4]]);
  expect(await store.sync(host.url, WALLETS)).toMatchObject({ tip: net.honest.tip, sources: [{ state: 'serving' }] });
});

test('blocks that nobody vouches for are fetched again with their witnesses, and checked', async () => {
  const { result, witnessesOf } = await syncFrom(net.stalled.folder, WALLETS);
  expect(result).toMatchObject({ tip: net.stalled.tip, outcome: 'done', sources: [{ state: 'serving' }] });
  expect(witnessesOf).toEqual(expect.arrayContaining([5, 6, 7, 8, 9]));
  expect(witnessesOf).not.toContain(0);
  expect(result.ranges).toMatchObject([{ validation: 'consensus' }, { validation: 'full' }]);
  expect(result.ranges[0].toSlot).toBeLessThanOrEqual(net.paid.tip.slot);
});

test('an unsigned transaction that nobody vouches for is refused, however deep it lies', async () => {
  const { result } = await syncFrom(net.spoiled.folder, WALLETS);
  const refused = [{ rule: 'MissingVKeyWitnessesUTXOW', slot: net.spoiled.blocks[net.paid.blocks.length].slot }];
  expect(result).toMatchObject({ outcome: 'refused', tip: net.paid.tip, refused });
});

test('a mirror that withholds witnesses gets no block committed that needs them', async () => {
  const [mirror, store] = [copyOf(net.spoiled.folder), await clientFor(net.node)];
  for (const { witnesses } of manifestOf(mirror).chunks) rmSync(fileIn(mirror, 'witnesses', witnesses));
  await expect(store.sync(mirror, WALLETS)).rejects.toThrow(/witnesses\/\w+\.zst/);
  expect((await store.status()).tip?.slot ?? 0).toBeLessThan(net.paid.tip.slot);
});

test.each([
  ['an archive', { validation: 'consensus' }],
  ['a wallet store', WALLETS],
])('%s refuses a stand-in for witnesses that it has asked for', async (_, options) => {
  const mirror = copyOf(net.honest.folder);
  rewriteChunk(mirror, 7, ({ layout, witnesses, witnessHashes }) => {
    const size = layout.find((entry) => entry.witnesses > 0).witnesses;
    const standIn = witnesses.subarray(0, size).fill(0);
    standIn.writeUInt32BE(size - 5, 1);
    standIn[0] = 0x5a;
    standIn.set(witnessHashes.subarray(0, 32), 5);
    witnessHashes.set(Buffer.from(blake2b256(standIn), 'hex'));
  });
  const { result } = await syncFrom(mirror, options);
  expect(result).toMatchObject({ outcome: 'refused', refused: [{ rule: 'MalformedBlock' }] });
});

/** Each changes a byte within a hash or a signature, so that all still decodes. */
const LIES = {
  headers: ({ headers }) => headers[headers.length - 9]++,
  bodies: ({ bodies }) => bodies[bodies.indexOf(Buffer.from([0x82, 0x58, 0x20])) + 9]++,
  witnessHashes: ({ witnessHashes }) => witnessHashes[0]++,
  other: ({ other }) => other[other.length - 1]++,
};

test.each(Object.keys(LIES))('a lie in the %s of an early chunk is caught, and its mirror named', async (stream) => {
  const [liar, store] = [copyOf(net.honest.folder), await clientFor(net.node)];
  rewriteChunk(liar, 3, LIES[stream]);
  const { refused, failures } = await store.sync(liar, WALLETS).catch((error) => error);
  expect(refused?.length ? refused : failures).toMatchObject([{ source: liar }]);
  const { slot } = (await store.status()).tip;
  expect(slot).toBeGreaterThanOrEqual(manifestOf(liar).chunks[2].lastSlot);
  expect(slot).toBeLessThan(manifestOf(liar).chunks[3].lastSlot);
  expect(await store.sync([liar, net.honest.folder], WALLETS)).toMatchObject({ tip: net.honest.tip });
});

test('a lie in the witnesses is caught where they are taken', async () => {
  const liar = copyOf(net.honest.folder);
  rewriteChunk(liar, 3, ({ witnesses }) => witnesses[20]++);
  const { result } = await syncFrom(liar, {});
  expect(result).toMatchObject({ outcome: 'refused', refused: [{ rule: 'InvalidBodyHashBBODY' }] });
});

test('a wrong hint changes no verdict, and its mirror is named from then on', async () => {
  const liar = copyOf(net.honest.folder);
  expect(streamsOf(liar, manifestOf(liar).chunks[1]).hints.length).toBeGreaterThan(0);
  rewriteChunk(liar, 1, ({ hints }) => hints[3]++);
  const { result, store, host } = await syncFrom(liar, {});
  const reason = `chunks/${manifestOf(liar).chunks[1].hash}.zst has a wrong hint for the block at slot ${net.honest.blocks[CHUNK_BLOCKS].slot}.`;
  const named = { outcome: 'done', tip: net.honest.tip, refused: [], sources: [{ state: 'setAside', reason }] };
  expect(result).toMatchObject(named);
  expect(await store.sync(host.url)).toMatchObject(named);
});

test('of two mirrors that list the same chunks, only the one that sends other witnesses is set aside', async () => {
  const [liar, store] = [copyOf(net.honest.folder), await clientFor(net.node)];
  editManifest(liar, ({ chunks }) => {
    for (const { witnesses } of chunks) {
      const bytes = readFileSync(fileIn(liar, 'witnesses', witnesses));
      bytes[20]++;
      witnesses.hash = blake2b256(bytes);
      writeFileSync(fileIn(liar, 'witnesses', witnesses), bytes);
    }
  });
  expect(await store.sync([liar, net.honest.folder])).toMatchObject({
    tip: net.honest.tip,
    sources: [{ state: 'setAside', reason: expect.stringMatching(/^witnesses\/.* is damaged/) }, { state: 'serving' }],
  });
});

test('a mirror of plain chunks takes over from a split one that is damaged', async () => {
  const [damaged, store] = [copyOf(net.honest.folder), await clientFor(net.node)];
  const chunk = manifestOf(damaged).chunks[4];
  writeFileSync(chunkFile(damaged, chunk), Buffer.alloc(chunk.size));
  await expect(store.sync(damaged, WALLETS)).rejects.toThrow(`${chunk.hash}.zst is damaged`);
  expect((await store.status()).tip.hash).toBe(manifestOf(damaged).chunks[3].lastHash);
  expect(await store.sync([damaged, net.plain.folder], WALLETS)).toMatchObject({ tip: net.honest.tip });
  expect(await store.history(PAYEE.address)).toMatchObject({ lovelace: '42000000' });
});

describeWithData('the chains with one defect each', () => {
  const defects = Object.entries(refusalCases()).filter(([name]) => name !== 'sound');

  test('end alike in a wallet store at consensus, from split chunks and from plain ones', { timeout: 600_000 }, () =>
    withEngine(async (engine) => {
      let skipping = 0;
      for (const [name] of defects) {
        const node = refusalChain(name);
        const [network, blocks] = [await readNetwork(`${node}/config.json`), readBlocks(rawChain(node))];
        const endFrom = async (split) => {
          const [host, store] = [
            await hostMirror(await mirrorOf(engine, network, blocks, 40, { split })),
            await clientFor(node),
          ];
          const { tip, refused } = await store.sync(host.url, { ...WALLETS, watch: [] });
          if (split && host.asked('witnesses').length < host.asked('chunks').length) skipping++;
          await Promise.all([host.stop(), store.close()]);
          return { name, tip, refused: refused.map(({ slot, rule }) => ({ slot, rule })) };
        };
        expect(await endFrom(true)).toEqual(await endFrom(false));
      }
      expect(skipping).toBe(38);
    }, 1),
  );
});
