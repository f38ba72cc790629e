// The engine's writer and reader of split chunks, against a reader and a writer that follow the format's description.
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { Engine } from '../../workers/engine/engine.ts';
import { openStoreFolder } from '../../workers/platform/node/store.ts';
import { dataPath, describeWithData, refusalChain, unpack } from '../support/data.js';
import { blake2b256, nodeChunkFiles, rawChain, repeatingFrame } from '../support/mirror.js';
import { scratch } from '../support/scratch.js';
import { filesFor, joinStreams, STREAMS, streamsIn } from '../support/split.js';

const MIB = 2 ** 20;
let engine;
beforeAll(async () => {
  engine = await Engine.start(openStoreFolder(scratch()), 2);
});
afterAll(() => engine.close());

async function split(stream) {
  const { result, bytes } = await engine.exchange(
    'splitChunk',
    { byronEpochSlots: 21600, level: 1, hintsSize: 0 },
    stream,
  );
  return { ...result, files: Buffer.from(bytes) };
}
const join3 = ({ chunk, headers, witnesses }) => Buffer.concat([chunk, headers, witnesses]);
const rebuild = async (files) =>
  Buffer.from((await engine.exchange('unpackChunk', { name: 'It', limit: 256 * MIB }, files)).bytes);
const damaged = (how) => ({ kind: 'source', message: expect.stringMatching(how) });

async function expectRoundTrip(stream) {
  const made = await split(stream);
  expect(blake2b256(await rebuild(made.files))).toBe(blake2b256(stream));
  expect(blake2b256(joinStreams(streamsIn(made.files)))).toBe(blake2b256(stream));
  return made;
}

describeWithData('a split chunk', () => {
  const filesUnder = (folder, ending) =>
    readdirSync(folder, { recursive: true })
      .filter((name) => ending.test(name))
      .map((name) => readFileSync(join(folder, name)));
  const sound = () =>
    Buffer.concat(
      nodeChunkFiles(refusalChain('sound'))
        .slice(0, 6)
        .map((file) => readFileSync(file)),
    );

  test.each([
    ["mainnet's era changes", () => Buffer.concat(filesUnder(unpack('mainnet/boundaries.tar.zst'), /\.blocks$/))],
    [
      'oddly encoded blocks',
      () => Buffer.concat(filesUnder(unpack('other-blocks/single-blocks.tar.zst'), /\.(block|cbor)$/)),
    ],
    ['Byron with its boundary blocks', () => rawChain(dataPath('chains/preprod-byron-to-shelley'))],
    ['a private network', () => rawChain(refusalChain('sound'))],
  ])('gives back every byte of %s, and lists them as a plain chunk does', async (_, read) => {
    const stream = read();
    const { chunk, headers, witnesses, files, ...listed } = await expectRoundTrip(stream);
    const plain = await engine.call('pack', { byronEpochSlots: 21600, level: 1, dropTrailing: false }, stream);
    expect(plain).toMatchObject(listed);
    expect(listed.blocks).toBeGreaterThan(50);
    expect(files.length).toBe(chunk.size + headers.size + witnesses.size);
  });

  test.each([
    ['nothing', () => Buffer.alloc(0)],
    ['half a block', () => sound().subarray(0, -100)],
    ['no CBOR', () => Buffer.alloc(3000, 0xff)],
    ['two million items', () => Buffer.alloc(2 * MIB)],
    ['other items between blocks', () => Buffer.concat([sound(), Buffer.from([1, 0x80, 0x82, 9, 0x80]), sound()])],
    [
      'a block whose heads are longer than need be',
      () => Buffer.concat([Buffer.from([0x98, 2, 0x18]), sound().subarray(1)]),
    ],
  ])('gives back %s', async (_, read) => {
    await expectRoundTrip(read());
  });

  const lastWith = (layout, field) => layout.findLast((entry) => entry[field] > 0);
  const grown = (bytes) => Buffer.concat([bytes, Buffer.alloc(1)]);

  test.each([
    ...STREAMS.slice(1).map((name) => [
      `a byte too many in ${name}`,
      /longer than/,
      (all) => (all[name] = grown(all[name])),
    ]),
    ['a body beyond its stream', /shorter than/, ({ layout }) => (layout.at(-1).bodies = 2 ** 32 - 1)],
    ['a header beyond its stream', /shorter than/, ({ layout }) => (layout.at(-1).header = 2 ** 32 - 1)],
    ['a size of over 32 bits', /range/, ({ layout }) => (layout[0].closing = 2 ** 32)],
    ['a long hint', /hint that is too long/, ({ layout }) => (layout[0].hint = 5000)],
    ['witnesses of one byte', /too short/, ({ layout }) => (lastWith(layout, 'witnesses').witnesses = 1)],
    [
      'an empty entry',
      /empty entry/,
      ({ layout }) => layout.push(Object.fromEntries(Object.keys(layout[0]).map((key) => [key, 0]))),
    ],
    ["another era before a header than its block's", /another era/, ({ headers }) => headers[1]--],
    ['a false hash of witnesses', /not theirs/, ({ witnessHashes }) => witnessHashes[0]++],
  ])('is refused with %s', async (_, cause, lie) => {
    const streams = streamsIn((await split(sound())).files);
    lie(streams);
    await expect(rebuild(join3(filesFor(streams)))).rejects.toMatchObject(damaged(cause));
  });

  test.each([
    ['states gigabytes', /limit/, { bodies: repeatingFrame(0, 8, 2 ** 33) }],
    ['states no size', /states no size/, { bodies: repeatingFrame(0, 8192) }],
    ['holds more than it states', /zstd/, { bodies: repeatingFrame(0, 8192, MIB) }],
    [
      'is large, like another',
      /limit/,
      { bodies: repeatingFrame(0, 256, 32 * MIB), other: repeatingFrame(0, 256, 32 * MIB) },
    ],
  ])('is refused with a stream that %s', async (_, cause, frames) => {
    const streams = streamsIn((await split(sound())).files);
    await expect(rebuild(join3(filesFor(streams, frames)))).rejects.toMatchObject(damaged(cause));
  });

  test('fixes all its files by its hash, and the one that differs is named', async () => {
    const { chunk, headers, witnesses, files } = await split(sound());
    const check = (bytes) => engine.call('checkChunk', { name: 'It', hash: chunk.hash }, bytes);
    await check(files);
    await check(files.subarray(0, -witnesses.size));
    await expect(rebuild(files.subarray(0, -witnesses.size))).rejects.toMatchObject(damaged(/other witnesses/));
    await expect(check(files.subarray(0, -1))).rejects.toMatchObject(damaged(/^It is damaged.*sizes/));
    for (const [at, name] of [
      [0, 'It'],
      [chunk.size - 1, 'It'],
      [chunk.size, `headers/${headers.hash}.zst`],
      [files.length - 1, `witnesses/${witnesses.hash}.zst`],
    ]) {
      const changed = Buffer.from(files);
      changed[at] ^= 1;
      await expect(check(changed)).rejects.toMatchObject(damaged(`^${name} is damaged: its hash`));
    }
  });

  test('with any byte changed is refused as damaged, or gives as many bytes as before', async () => {
    const stream = sound();
    const files = join3(filesFor(streamsIn((await split(stream)).files)));
    const outcomes = new Set();
    // The index and the layout come first.
    for (let at = 0; at < 400; at++) {
      const changed = Buffer.from(files);
      changed[at] ^= 1 << (at % 8);
      outcomes.add(
        await rebuild(changed).then(
          ({ length }) => length,
          ({ kind }) => kind,
        ),
      );
    }
    expect(outcomes).toEqual(new Set(['source', stream.length]));
  });
});
