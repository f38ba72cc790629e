// Blocks for a mock relay to serve, read and altered with none of the product's code.
import { Tagged, decodeFirst } from 'cborg';
import { succeed } from '../support/command.js';
import { readJson } from '../support/data.js';
import { blake2b256, rawChain } from '../support/mirror.js';
import { scratch } from '../support/scratch.js';

export const K = 4;
export const DECODING = { useMaps: true, tags: Tagged.preserve(24, 30, 258, 259) };

export const fromHex = (text) => Buffer.from(text.replaceAll(' ', ''), 'hex');
export const toHex = (bytes) => Buffer.from(bytes).toString('hex');

/** The first CBOR item's value and bytes, and what follows it. */
export function splitItem(stream) {
  const [value, rest] = decodeFirst(stream, DECODING);
  return [value, stream.subarray(0, stream.length - rest.length), stream.subarray(stream.length - rest.length)];
}

function placeOf(era, header) {
  if (era > 1) return { height: header[0][0], slot: header[0][1] };
  const epochSlots = 10 * K;
  const consensus = header[3];
  if (era === 0) return { height: consensus[1][0], slot: consensus[0] * epochSlots };
  return { height: consensus[2][0], slot: consensus[0][0] * epochSlots + consensus[0][1] };
}

/** Of an `[era, block]` item. A Byron header is hashed with its kind in front. */
export function readBlock(bytes) {
  const era = bytes[1];
  const [fields, header] = splitItem(bytes.subarray(3));
  const hash = blake2b256(era > 1 ? header : Buffer.concat([bytes.subarray(0, 2), header]));
  return { era, bytes, header, hash, ...placeOf(era, fields) };
}

/** A private network that passes through every era. */
export async function forgeChain() {
  const node = scratch();
  await succeed('devnet', '--out', node, '--from-byron', '--k', K, '--f', 0.5, '--txs-per-block', 1);
  const chain = [];
  for (let rest = rawChain(node), item; rest.length > 0; chain.push(readBlock(item))) [, item, rest] = splitItem(rest);
  return { node, chain, magic: readJson(`${node}/shelley-genesis.json`).networkMagic };
}

/**
 * The chain with other blocks from `start` on. They link and match their headers, but their signatures are spoiled,
 * which only a client notices.
 */
export function forkOf(chain, start, mark = 1) {
  const fork = chain.slice(0, start);
  for (const [index, { bytes, header }] of chain.slice(start).entries()) {
    const copy = Buffer.from(bytes);
    copy.set(fromHex(fork.at(-1).hash), copy.indexOf(fromHex(chain[start + index - 1].hash)));
    copy[3 + header.length - 1] ^= mark;
    fork.push(readBlock(copy));
  }
  return fork;
}

/** A Conway transaction whose body is not in its shortest encoding, so that only its own bytes give its id. */
export function transaction(fee = 0, witnesses = 'a0') {
  const body = fromHex(`a3 00 9f 82 5820 ${'ab'.repeat(32)} 1800 ff 01 80 02 1a ${fee.toString(16).padStart(8, '0')}`);
  return { id: blake2b256(body), bytes: Buffer.concat([fromHex('84'), body, fromHex(`${witnesses} f5 f6`)]) };
}
