// Reads, grows and spoils mirrors and node folders, with none of the product's code.
import { readFileSync, readdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sodium from 'sodium-native';
import { succeed } from './command.js';
import { readJson } from './data.js';
import { copyOf, scratch } from './scratch.js';

export function blake2b256(bytes) {
  const hash = Buffer.alloc(32);
  sodium.crypto_generichash(hash, bytes);
  return hash.toString('hex');
}

export const manifestOf = (mirror) => readJson(join(mirror, 'manifest.json'));
export const chunkFile = (mirror, { hash }) => join(mirror, 'chunks', `${hash}.zst`);

export function editManifest(mirror, edit) {
  const manifest = manifestOf(mirror);
  edit(manifest);
  writeFileSync(join(mirror, 'manifest.json'), JSON.stringify(manifest));
}

/** Puts other bytes in the last chunk's place, as a plain chunk, with a manifest that agrees with them. */
export function replaceLastChunk(mirror, bytes) {
  const entry = { hash: blake2b256(bytes), size: bytes.length };
  writeFileSync(chunkFile(mirror, entry), bytes);
  editManifest(mirror, ({ chunks }) => Object.assign(chunks.at(-1), entry, { witnesses: undefined }));
}

export function nodeChunkFiles(node) {
  const names = readdirSync(join(node, 'immutable')).filter((name) => name.endsWith('.chunk'));
  return names.sort().map((name) => join(node, 'immutable', name));
}

export const rawChain = (node) => Buffer.concat(nodeChunkFiles(node).map((file) => readFileSync(file)));

/** A mirror with three chunks, of a chain that is too short for more than one: it is published as the node grows. */
export async function publishInThirds(node) {
  const [growing, mirror] = [copyOf(node), scratch()];
  const files = nodeChunkFiles(growing);
  for (const file of files) renameSync(file, `${file}.later`);
  const third = Math.ceil(files.length / 3);
  while (files.length > 0) {
    for (const file of files.splice(0, third)) renameSync(`${file}.later`, file);
    await succeed('publish', growing, '--out', mirror, '--level', 1);
  }
  return mirror;
}

const ZSTD_BLOCK_BYTES = 128 * 1024;

/** A zstd frame (RFC 8878) of one byte, repeated for some blocks of 128 KiB, that claims `claimedSize` or no size. */
export function repeatingFrame(byte, blocks, claimedSize) {
  const header = Buffer.alloc(claimedSize === undefined ? 6 : 14);
  header.writeUInt32LE(0xfd2fb528);
  header[4] = claimedSize === undefined ? 0x00 : 0xc0;
  header[5] = 7 << 3; // A window of 128 KiB.
  if (claimedSize !== undefined) header.writeBigUInt64LE(BigInt(claimedSize), 6);
  const body = Buffer.alloc(4 * blocks, byte);
  for (let block = 0; block < blocks; block++) {
    const [repeats, last] = [1 << 1, block === blocks - 1 ? 1 : 0];
    body.writeUIntLE((ZSTD_BLOCK_BYTES << 3) | repeats | last, 4 * block, 3);
  }
  return Buffer.concat([header, body]);
}
