// Documents and files of names, made as the reference page describes them and without the product's writer.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import sodium from 'sodium-native';

export function hashOf(content) {
  const hash = Buffer.alloc(32);
  sodium.crypto_generichash(hash, Buffer.from(content));
  return hash.toString('hex');
}

export const poolDocument = (ticker, more) =>
  JSON.stringify({ name: `${ticker} pool`, description: 'A pool', ticker, homepage: 'https://pool.example', ...more });
export const anchorDocument = (body) => JSON.stringify({ hashAlgorithm: 'blake2b-256', body });

/** `kinds` has a list of parts for each kind. A part is a list of texts, or else the bytes of its file. */
export function writeNames(folder, kinds) {
  mkdirSync(join(folder, 'names'), { recursive: true });
  const index = { format: 'perdix-names', version: 1 };
  for (const [kind, parts] of Object.entries(kinds)) {
    index[kind] = parts.map((part) => {
      const bytes = Array.isArray(part) ? gzipSync(JSON.stringify(part)) : part;
      writeFileSync(join(folder, 'names', `${hashOf(bytes)}.bin`), bytes);
      return { hash: hashOf(bytes), size: bytes.length };
    });
  }
  writeFileSync(join(folder, 'names/index.json'), JSON.stringify(index));
  return index;
}
