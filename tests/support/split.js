// Reads and rewrites a mirror's chunks as docs/reference/mirrors.md describes them, with none of the product's code.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { decodeFirst, encode } from 'cborg';
import { decompress } from 'fzstd';
import { blake2b256, chunkFile, editManifest } from './mirror.js';

export const STREAMS = ['layout', 'other', 'bodies', 'auxiliary', 'witnessHashes', 'hints', 'headers', 'witnesses'];
const FIELDS = ['opening', 'header', 'bodies', 'witnesses', 'auxiliary', 'closing', 'hint'];
const INDEX_MAGIC = [0x52, 0x2a, 0x4d, 0x18];

export const fileIn = (mirror, folder, { hash }) => join(mirror, folder, `${hash}.zst`);

function itemsOf(bytes) {
  const items = [];
  for (let item, rest = bytes; rest.length > 0; items.push(item)) [item, rest] = decodeFirst(rest);
  return items;
}
const sequenceOf = (items) => Buffer.concat(items.map((item) => encode(item)));

/** Takes bytes from the front. */
const cursor = (bytes) => (size) => {
  const taken = bytes.subarray(0, size);
  bytes = bytes.subarray(size);
  return taken;
};

/** A split chunk's streams by name, unpacked, from its three files end to end. The layout is a list of entries. */
export function streamsIn(files) {
  const take = cursor(files);
  const sizes = itemsOf(take(take(8).readUInt32LE(4)));
  const streams = Object.fromEntries(STREAMS.map((name, i) => [name, Buffer.from(decompress(take(sizes[i])))]));
  const [numbers, layout] = [itemsOf(streams.layout), []];
  for (let at = 0; at < numbers.length;) layout.push(Object.fromEntries(FIELDS.map((name) => [name, numbers[at++]])));
  return { ...streams, layout };
}

const filesOf = (mirror, chunk) =>
  Buffer.concat(
    [
      chunkFile(mirror, chunk),
      fileIn(mirror, 'headers', chunk.headers),
      fileIn(mirror, 'witnesses', chunk.witnesses),
    ].map((path) => readFileSync(path)),
  );

export const streamsOf = (mirror, chunk) => streamsIn(filesOf(mirror, chunk));

export function joinStreams({ layout, ...streams }) {
  const take = Object.fromEntries(Object.entries(streams).map(([name, bytes]) => [name, cursor(bytes)]));
  const partsOf = (entry) => [
    take.other(entry.opening),
    take.headers(entry.header && 2 + entry.header).subarray(2),
    take.bodies(entry.bodies),
    take.witnesses(entry.witnesses),
    take.auxiliary(entry.auxiliary),
    take.other(entry.closing),
  ];
  return Buffer.concat(layout.flatMap(partsOf));
}

/** The blocks of a chunk of either form. */
export const blocksIn = (mirror, chunk) =>
  chunk.witnesses
    ? joinStreams(streamsOf(mirror, chunk))
    : Buffer.from(decompress(readFileSync(chunkFile(mirror, chunk))));

/** A zstd frame (RFC 8878) that states its size, and holds the bytes as they are. */
function storedFrame(bytes) {
  const head = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0xa0, 0, 0, 0, 0]);
  head.writeUInt32LE(bytes.length, 5);
  const parts = [head];
  for (let at = 0; at === 0 || at < bytes.length; at += 2 ** 17) {
    const block = bytes.subarray(at, at + 2 ** 17);
    const blockHead = Buffer.alloc(3);
    blockHead.writeUIntLE((block.length << 3) | Number(at + block.length === bytes.length), 0, 3);
    parts.push(blockHead, block);
  }
  return Buffer.concat(parts);
}

/** The three files of these streams. `frames` has any that are packed already. */
export function filesFor(streams, frames = {}) {
  const layout = sequenceOf(streams.layout.flatMap((entry) => FIELDS.map((name) => entry[name])));
  const packed = STREAMS.map((name) => frames[name] ?? storedFrame({ ...streams, layout }[name]));
  const [headers, witnesses] = packed.slice(-2);
  const hashes = [headers, witnesses].map((file) => Buffer.from(blake2b256(file), 'hex'));
  const index = sequenceOf([...packed.map(({ length }) => length), ...hashes]);
  const chunk = Buffer.concat([Buffer.from([...INDEX_MAGIC, index.length, 0, 0, 0]), index, ...packed.slice(0, -2)]);
  return { chunk, headers, witnesses };
}

/** Lets `lie` change a split chunk's streams, and gives the mirror files and a manifest that agree with the result. */
export function rewriteChunk(mirror, index, lie) {
  editManifest(mirror, ({ chunks }) => {
    const streams = streamsOf(mirror, chunks[index]);
    lie(streams);
    const { chunk, headers, witnesses } = filesFor(streams);
    const add = (folder, bytes) => {
      const entry = { hash: blake2b256(bytes), size: bytes.length };
      writeFileSync(fileIn(mirror, folder, entry), bytes);
      return entry;
    };
    const others = { headers: add('headers', headers), witnesses: add('witnesses', witnesses) };
    Object.assign(chunks[index], add('chunks', chunk), others);
  });
}
