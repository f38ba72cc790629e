// Each bad input gets a message that names its cause, and what was committed before it stays.
import { appendFileSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { readBlocks } from '../support/blocks.js';
import { clientFor } from '../support/client.js';
import { perdix, publish, storeFor } from '../support/command.js';
import { dataPath, describeWithData, refusalCases, refusalChain } from '../support/data.js';
import {
  chunkFile,
  editManifest,
  manifestOf,
  nodeChunkFiles,
  publishInThirds,
  repeatingFrame,
  replaceLastChunk,
} from '../support/mirror.js';
import { copyOf, scratch } from '../support/scratch.js';

const GIB_IN_BLOCKS = 8192;

describeWithData('bad input', () => {
  const node = refusalChain('sound');
  const { tip } = refusalCases().sound;
  let goodMirror, chunks;

  beforeAll(async () => {
    goodMirror = await publishInThirds(node);
    ({ chunks } = manifestOf(goodMirror));
  });

  const lastChunk = (mirror) => chunkFile(mirror, chunks[2]);
  const failure = (code, cause) => ({ code, stderr: expect.stringMatching(cause) });
  const error = (kind, cause) => ({ kind, message: expect.stringMatching(cause) });

  function flipByte(path) {
    const bytes = readFileSync(path);
    bytes[bytes.length >> 1] ^= 1;
    writeFileSync(path, bytes);
  }

  test.each([
    ['is missing', /chunks\/\w+\.zst: no such file/, (mirror) => rmSync(lastChunk(mirror))],
    ['is truncated', /chunks\/\w+\.zst: it is truncated/, (mirror) => truncateSync(lastChunk(mirror), 1000)],
    ['is too long', /longer than the \d+ bytes/, (mirror) => appendFileSync(lastChunk(mirror), 'more')],
    ['is damaged', /chunks\/\w+\.zst is damaged.*hash/, (mirror) => flipByte(lastChunk(mirror))],
    ['is not zstd', /damaged.*zstd/, (mirror) => replaceLastChunk(mirror, Buffer.from('<html>Not found</html>'))],
    [
      'is a zstd bomb',
      /damaged.*limit/,
      (mirror) => replaceLastChunk(mirror, repeatingFrame(0, 8 * GIB_IN_BLOCKS, 2 ** 33)),
    ],
    [
      'is a bomb that hides its size',
      /damaged/,
      (mirror) => replaceLastChunk(mirror, repeatingFrame(0, GIB_IN_BLOCKS)),
    ],
    [
      'is a bomb that lies about its size',
      /damaged/,
      (mirror) => replaceLastChunk(mirror, repeatingFrame(0, GIB_IN_BLOCKS, 2 ** 20)),
    ],
    [
      'is a bomb of many small frames',
      /damaged.*limit/,
      (mirror) => replaceLastChunk(mirror, Buffer.concat(Array(4096).fill(repeatingFrame(0, 8, 2 ** 20)))),
    ],
    [
      'is arrays nested a million deep',
      /damaged/,
      (mirror) => replaceLastChunk(mirror, repeatingFrame(0x81, 8, 2 ** 20)),
    ],
  ])("a mirror's last chunk %s", async (_, cause, spoil) => {
    const [mirror, store] = [copyOf(goodMirror), await clientFor(node)];
    spoil(mirror);
    await expect(store.sync(mirror)).rejects.toMatchObject(error('source', cause));
    expect((await store.status()).tip.hash).toBe(chunks[1].lastHash);
    expect(await store.sync(goodMirror)).toMatchObject({ outcome: 'done', tip });
  });

  test("a node's last file is truncated, and has bytes after that which start no block", async () => {
    const [copy, store] = [copyOf(node), storeFor(node)];
    const last = nodeChunkFiles(copy).at(-1);
    truncateSync(last, readFileSync(last).length - readBlocks(readFileSync(last)).at(-1).bytes.length);
    appendFileSync(last, Buffer.alloc(10, 0xff));
    expect(await store.sync(copy)).toMatchObject(failure(1, /immutable\/\d+\.chunk is damaged/));
    expect((await store.status()).tip.height).toBe(tip.height - 1);
  });

  test('a block is whole, but nested 200,000 deep', async () => {
    const [copy, store] = [copyOf(node), storeFor(node)];
    const block = Buffer.concat([Buffer.from([0x82, 7]), Buffer.alloc(200_000, 0x81), Buffer.from([0])]);
    appendFileSync(nodeChunkFiles(copy).at(-1), block);
    const { code, stdout } = await store.sync(await publish(copy));
    expect([1, 3]).toContain(code);
    expect(stdout).toMatch(/damaged|Malformed|Deserialise/);
    expect((await store.status()).tip).toEqual(tip);
  });

  test.each([
    ['has lost a chunk', /manifest is wrong: chunks\[1\] starts at/, ({ chunks }) => chunks.splice(1, 1)],
    ['names a path', /manifest is wrong: chunks\[2\]\.hash/, ({ chunks }) => (chunks[2].hash = '../../config.json')],
    ['asks for a terabyte', /manifest is wrong.*over the limit/, ({ chunks }) => (chunks[2].size = 1e12)],
    ['is of a later version', /version 3.*Update the app/, (manifest) => (manifest.version = 3)],
    [
      'promises slots that are not there',
      /promises slot 5000.*end at slot 1895/,
      ({ chunks }) => (chunks[2].lastSlot = 5000),
    ],
  ])('a manifest %s', async (_, cause, edit) => {
    const [mirror, store] = [copyOf(goodMirror), await clientFor(node)];
    editManifest(mirror, edit);
    await expect(store.sync(mirror)).rejects.toThrow(cause);
  });

  test("a source has another network's genesis than the pinned one", async () => {
    const source = dataPath('chains/preview');
    const result = await perdix('sync', '--source', source, '--network', 'mainnet', '--data', scratch());
    expect(result).toMatchObject(failure(2, /genesis/));
  });

  test("a source serves another network than the user's own genesis", async () => {
    const other = dataPath('chains/conway-tiny');
    const store = await clientFor(node);
    const expectOther = (source) =>
      expect(store.sync(source)).rejects.toMatchObject(error('input', /serves another network/));
    await expectOther(other);
    expect(await store.sync([other, node])).toMatchObject({ outcome: 'done', tip });
    // Now every slot of it is behind the tip, so it yields nothing and nothing is refused.
    await expectOther(await publish(other));
    await expectOther(other);
    // This one's slots run on past the tip.
    await expectOther(dataPath('chains/conway-devnet'));
    expect((await store.status()).tip).toEqual(tip);
  });

  test("a source's genesis is spelled differently, but its chain is the user's", async () => {
    const [copy, store] = [copyOf(node), await clientFor(node)];
    appendFileSync(join(copy, 'alonzo-genesis.json'), '\n');
    expect(await store.sync(copy)).toMatchObject({ outcome: 'done', tip });
    expect(await store.sync(copy)).toMatchObject({ outcome: 'done', tip });
  });

  test('a store is on another network, or an address is mistyped', async () => {
    const store = storeFor(node);
    await store.sync(node);
    const other = dataPath('chains/conway-tiny');
    const sync = (...network) => perdix('sync', '--source', other, '--data', store.data, ...network);
    expect(await sync('--network', 'preview')).toMatchObject(failure(2, /another network/));
    expect(await sync('--config', join(other, 'config.json'))).toMatchObject(failure(2, /network/));

    const history = (id) => perdix('history', id, '--data', store.data);
    expect(await history('stake_test1upv7n2x0lxepkyx8ux2gjt74ecaa39tjgaccxl6hw5fwzngpzf5zq')).toMatchObject(
      failure(2, /checksum/),
    );
    expect(await history('stake1uyehkck0lajq8gr28t9uxnuvgcqrc6070x3k9r8048z8y5gh6ffgw')).toMatchObject(
      failure(2, /network|mainnet/),
    );
    expect((await store.status()).tip).toEqual(tip);
  });
});
