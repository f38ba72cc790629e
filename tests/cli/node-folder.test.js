// A node's folder as operators have it: with db/, stray files, a half-written block, and the forks of volatile/.
import { appendFileSync, cpSync, mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { withEngine } from '../../workers/platform/node/client.ts';
import { NodeChain } from '../../workers/platform/node/node-chain/node-chain.ts';
import { clientFor } from '../support/client.js';
import { perdix, serve, succeed } from '../support/command.js';
import { dataPath, describeWithData, unpack } from '../support/data.js';
import { forgeChains, mirrorOf, streamOf } from '../support/forks.js';
import { manifestOf } from '../support/mirror.js';
import { copyOf, scratch } from '../support/scratch.js';

const SOON = { timeout: 60_000, interval: 100 };
/** How the files start in which macOS keeps attributes on other systems' disks. */
const APPLE_DOUBLE = Buffer.concat([Buffer.from('\0\x05\x16\x07\0\x02\0\0Mac OS X        '), Buffer.alloc(4072)]);

let net, honest;

beforeAll(async () => {
  net = await forgeChains();
  honest = net.honest.blocks;
});

const tipOf = ({ slot, height, hash }) => ({ slot, height, hash });
const contentOf = (content) => (Array.isArray(content) ? streamOf(content) : content);

/** `files` has the blocks or bytes of each path in the database, which lies in `database`. */
function nodeWith(files, database = '') {
  const node = copyOf(net.node);
  const write = (path, content) => {
    mkdirSync(join(node, database, path, '..'), { recursive: true });
    writeFileSync(join(node, database, path), contentOf(content));
  };
  for (const [path, content] of Object.entries(files)) write(path, content);
  return { node, write, append: (path, content) => appendFileSync(join(node, database, path), contentOf(content)) };
}

const immutable = (end) => ({
  'immutable/00000.chunk': honest.slice(0, 50),
  'immutable/00001.chunk': honest.slice(50, end),
});
const halfOf = ({ bytes }) => Buffer.from(bytes.subarray(0, bytes.length >> 1));
const publishTo = (mirror, node) => succeed('publish', node, '--out', mirror, '--level', 1);

async function expectTip(source, tip, client) {
  const result = await (client ?? (await clientFor(net.node))).sync(source);
  expect(result).toMatchObject({ outcome: 'done', tip: tipOf(tip) });
  return result;
}

describe('a sync and a mirror both reach the last whole block', () => {
  const strays = () => ({
    'immutable/._00001.chunk': APPLE_DOUBLE,
    'immutable/00001 copy.chunk': honest.slice(50, 60),
    'immutable/old.chunk': APPLE_DOUBLE,
    'immutable/1.chunk': APPLE_DOUBLE,
    'volatile/._blocks-0.dat': APPLE_DOUBLE,
  });
  const torn = (end, ...rest) => Buffer.concat([streamOf(honest.slice(50, end)), ...rest]);

  test.each([
    ['in db/', 99, () => nodeWith(immutable(100), 'db')],
    ['among stray files', 99, () => nodeWith({ ...immutable(100), ...strays() })],
    [
      'before half a block',
      99,
      () => nodeWith({ ...immutable(), 'immutable/00001.chunk': torn(100, halfOf(honest[100])) }),
    ],
    [
      'before a new file with half a block',
      99,
      () => nodeWith({ ...immutable(100), 'immutable/00002.chunk': halfOf(honest[100]) }),
    ],
    [
      'before the zeros of a power cut',
      99,
      () => nodeWith({ ...immutable(), 'immutable/00001.chunk': torn(100, halfOf(honest[100]), Buffer.alloc(9000)) }),
    ],
    [
      'in volatile/ alone',
      29,
      () => nodeWith({ 'immutable/00000.chunk': [], 'volatile/blocks-0.dat': honest.slice(0, 30) }),
    ],
    [
      'in volatile/, among old, repeated, unordered, unlinked and torn blocks, and a shorter fork',
      127,
      () =>
        nodeWith(
          {
            ...immutable(100),
            'volatile/blocks-9.dat': [...honest.slice(90, 110).reverse(), ...net.shorter.blocks.slice(124)],
            'volatile/blocks-10.dat': Buffer.concat([streamOf(honest.slice(120, 128)), halfOf(honest[128])]),
            'volatile/blocks-11.dat': Buffer.concat([streamOf([honest[129], ...honest.slice(105, 120)]), APPLE_DOUBLE]),
            'volatile/blocks-12.dat': [],
          },
          'db',
        ),
    ],
  ])('%s', async (_, height, make) => {
    const [{ node }, mirror] = [make(), scratch()];
    expect(await expectTip(node, honest[height])).toMatchObject({ refused: [] });
    expect(await publishTo(mirror, node)).toMatchObject({ blocks: height + 1, lastSlot: honest[height].slot });
    await expectTip(mirror, honest[height]);
  });
});

test('db/ itself is a node folder, with the configuration beside it', async () => {
  const { node } = nodeWith(immutable(60), 'db');
  expect(await publishTo(scratch(), join(node, 'db'))).toMatchObject({ blocks: 60 });
});

test('damage before blocks that the index lists is not taken for half a block', async () => {
  const index = Buffer.alloc(3 * 56);
  const [first, second] = [halfOf(honest[51]).subarray(0, 3), honest[52].bytes];
  index.writeBigUInt64BE(BigInt(honest[50].bytes.length), 56);
  index.writeBigUInt64BE(BigInt(honest[50].bytes.length + first.length), 112);
  const damaged = Buffer.concat([honest[50].bytes, first, second]);
  const { node } = nodeWith({ ...immutable(), 'immutable/00001.chunk': damaged, 'immutable/00001.secondary': index });
  await expect((await clientFor(net.node)).sync(node)).rejects.toThrow('immutable/00001.chunk is damaged');
});

test('a longer branch with an invalid block loses to the valid one', async () => {
  const volatile = [...net.invalid.blocks.slice(100), ...honest.slice(124)];
  await expectTip(nodeWith({ ...immutable(100), 'volatile/blocks-0.dat': volatile }).node, net.honest.tip);
});

test("an invalid block with no better branch is refused in the folder's name", async () => {
  const { node } = nodeWith({ ...immutable(100), 'volatile/blocks-0.dat': net.invalid.blocks.slice(100) });
  const refused = [{ source: expect.stringContaining(node), slot: net.invalid.slot }];
  const tip = tipOf(net.invalid.blocks[125]);
  expect(await (await clientFor(net.node)).sync(node)).toMatchObject({ outcome: 'refused', tip, refused });
});

describe('a block of an unknown era', () => {
  const newer = (index) => ({ bytes: Buffer.from(honest[index].bytes).fill(8, 1, 2) });
  const inVolatile = () => ({
    ...immutable(100),
    'volatile/blocks-0.dat': [...net.shorter.blocks.slice(100), ...honest.slice(124, 129), newer(129)],
  });
  const inImmutable = () => ({ ...immutable(), 'immutable/00001.chunk': [...honest.slice(50, 129), newer(129)] });

  test.each([
    ['immutable/', inImmutable],
    ['volatile/', inVolatile],
  ])('in %s ends a sync and a mirror at the block before it, with the advice to update', async (_, files) => {
    const [{ node }, mirror] = [nodeWith(files()), scratch()];
    await publishTo(mirror, node);
    for (const source of [node, mirror]) {
      const client = await clientFor(net.node);
      await expect(client.sync(source)).rejects.toThrow('update the app');
      expect((await client.status()).tip).toEqual(tipOf(honest[128]));
    }
  });

  test('is taken for damage if the chain goes on in a later volatile file', async () => {
    const volatile = { 'volatile/blocks-0.dat': [newer(90)], 'volatile/blocks-1.dat': honest.slice(100) };
    await expectTip(nodeWith({ ...immutable(100), ...volatile }).node, net.honest.tip);
  });
});

describe('while the node runs', () => {
  /** It stores an invalid fork, goes on, switches to a longer fork, and moves blocks to immutable/. */
  async function run({ node, write, append }, reached, { withInvalid }) {
    await reached(honest[123]);
    if (withInvalid) {
      append('volatile/blocks-0.dat', net.invalid.blocks.slice(124));
      await reached(net.invalid.blocks[125]);
    }
    append('volatile/blocks-0.dat', honest.slice(124));
    await reached(net.honest.tip);
    write('volatile/blocks-1.dat', net.longer.blocks.slice(124));
    append('immutable/00001.chunk', honest.slice(100, 110));
    write('immutable/00002.chunk', honest.slice(110, 124));
    rmSync(join(node, 'volatile/blocks-0.dat'));
    await reached(net.longer.tip);
  }
  const running = () => nodeWith({ ...immutable(100), 'volatile/blocks-0.dat': honest.slice(95, 124) });

  async function follower(source) {
    const [client, stop] = [await clientFor(net.node), new AbortController()];
    const following = client.sync(source, { follow: true, pollMs: 100, signal: stop.signal });
    onTestFinished(() => (stop.abort(), following));
    return (tip) => expect.poll(async () => (await client.status())?.tip, SOON).toEqual(tipOf(tip));
  }

  test('a sync follows it, also past an invalid block that it has stored', async () => {
    const folder = running();
    await run(folder, await follower(folder.node), { withInvalid: true });
  });

  test('a sync that does not follow reaches the tip although the blocks move after they were listed', async () => {
    const { node, write } = running();
    const { load } = NodeChain.prototype;
    const spy = vi.spyOn(NodeChain.prototype, 'load').mockImplementationOnce(function (blocks) {
      write('immutable/00002.chunk', honest.slice(100, 126));
      write('volatile/blocks-1.dat', honest.slice(126));
      rmSync(join(node, 'volatile/blocks-0.dat'));
      return load.call(this, blocks);
    });
    onTestFinished(() => spy.mockRestore());
    await expectTip(node, net.honest.tip);
  });

  test('serve follows it', async () => {
    const folder = running();
    const server = await serve(folder.node);
    onTestFinished(server.stop);
    await run(folder, await follower(server.url), { withInvalid: false });
  });

  test('publish replaces the volatile blocks, and removes the files that were replaced before', async () => {
    const [folder, mirror, client] = [running(), scratch(), await clientFor(net.node)];
    const reached = (tip) => publishTo(mirror, folder.node).then(() => expectTip(mirror, tip, client));
    await run(folder, reached, { withInvalid: false });
    expect(await publishTo(mirror, folder.node)).toMatchObject({ addedChunks: 0, blocks: 132 });
    const named = [...manifestOf(mirror).chunks, ...JSON.parse(readFileSync(join(mirror, 'tip.json'))).chunks];
    expect(readdirSync(join(mirror, 'chunks')).sort()).toEqual(named.map(({ hash }) => `${hash}.zst`).sort());
  });
});

test.each([
  ['at its end', () => [...honest.slice(0, 90), { bytes: APPLE_DOUBLE }], 3],
  ['that repeats blocks', () => [...honest.slice(0, 75), ...honest.slice(50, 60)], 3],
  ['at its start', () => [{ bytes: APPLE_DOUBLE }, ...honest.slice(0, 90)], 0],
])('publish mends a mirror that has a stray file %s', async (_, items, kept) => {
  const mirror = await withEngine((engine) => mirrorOf(engine, net.network, items(), 25, { split: true }), 1);
  const before = manifestOf(mirror).chunks;
  const { node } = nodeWith({ ...immutable(100), 'immutable/._00001.chunk': APPLE_DOUBLE });
  const mended = { code: 0, json: { blocks: 100 }, stderr: expect.stringContaining('is written again') };
  expect(await perdix('publish', node, '--out', mirror)).toMatchObject(mended);
  expect(manifestOf(mirror).chunks.slice(0, -1)).toEqual(before.slice(0, kept));
  await expectTip(mirror, honest[99]);
});

describeWithData("Haskell nodes' own blocks", () => {
  test('volatile/ with the blocks of all 30 nodes, and their forks, gives the best chain', async () => {
    const [pools, node] = [join(unpack('chains/conway-30-pools.tar.zst'), 'conway-30-pools'), scratch()];
    mkdirSync(join(node, 'immutable'));
    for (let pool = 1; pool <= 30; pool++) {
      cpSync(join(pools, `volatile/pool${pool}.blocks`), join(node, `volatile/blocks-${pool}.dat`));
    }
    const tip = { slot: 1523, hash: 'f7e6319f07eace0d1271e3c97337e0683b9bce0c6c2b664e911c811034f77c1a' };
    expect(await (await clientFor(pools)).sync(node)).toMatchObject({ outcome: 'done', tip, refused: [] });
  });

  test("volatile/ with preprod's first blocks leads from Byron's genesis into Shelley", async () => {
    const [preprod, node] = [dataPath('chains/preprod-byron-to-shelley'), scratch()];
    cpSync(join(preprod, 'immutable/00000.chunk'), join(node, 'volatile/blocks-0.dat'));
    const tip = { slot: 86480, hash: '6b1c0c2ccd1fec376235c6580a667b67be92028e183dc46236eb551f1c40d621' };
    expect(await (await clientFor(preprod)).sync(node)).toMatchObject({ outcome: 'done', tip });
  });
});
