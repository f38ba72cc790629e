// Mithril's ancillary archives, made as its aggregator makes them and with none of the product's code.
import { createHash, generateKeyPairSync, sign } from 'node:crypto';
import { mkdirSync, readFileSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { tarOf, zstdFrame } from './mithril.js';
import { scratch } from './scratch.js';

export const MANIFEST = 'ancillary_manifest.json';

const sha256 = (bytes) => createHash('sha256').update(bytes).digest();

/** `text` is the public key as Mithril's ancillary.vkey has it. */
export function ancillarySigner() {
  const { publicKey, privateKey } = generateKeyPairSync('ed25519');
  const bytes = publicKey.export({ format: 'der', type: 'spki' }).subarray(-32);
  return { privateKey, hex: bytes.toString('hex'), text: Buffer.from(JSON.stringify([...bytes])).toString('hex') };
}

/** The bytes of each file in a folder, by its path after `prefix`. */
export function filesIn(folder, prefix = '') {
  const paths = readdirSync(folder, { recursive: true }).filter((path) => statSync(join(folder, path)).isFile());
  return Object.fromEntries(paths.sort().map((path) => [prefix + path, readFileSync(join(folder, path))]));
}

/** Writes files, given by their paths, into a new folder. */
export function folderWith(files) {
  const folder = scratch();
  for (const [path, bytes] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), bytes);
  }
  return folder;
}

export function manifestFor(files, { privateKey }) {
  const entries = Object.keys(files).sort();
  const data = Object.fromEntries(entries.map((path) => [path, sha256(files[path]).toString('hex')]));
  const signature = sign(null, sha256(Object.entries(data).flat().join('')), privateKey).toString('hex');
  return JSON.stringify({ data, signature });
}

/** In the order given. `flags` are for `tar`. */
export const packed = (files, flags = []) => zstdFrame(tarOf(folderWith(files), [...flags, ...Object.keys(files)]));

/** With the manifest last, as Mithril has it. */
export const ancillaryOf = (files, signer) => packed({ ...files, [MANIFEST]: manifestFor(files, signer) });
