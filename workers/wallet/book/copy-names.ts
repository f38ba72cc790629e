// A saved copy is named by its account's scope (../saved.ts) and by the user's network from whose store it was made.
import { blake2b } from '@noble/hashes/blake2.js';
import { hex } from '@scure/base';
import type { Blobs } from '../../records/blobs';

/** A network's name is any text, so it is hashed to fit a file's name. */
export const copyName = (scope: string, network: string) =>
  `${scope}/${hex.encode(blake2b(new TextEncoder().encode(network), { dkLen: 8 }))}`;

/** Copies hold a part of the chain data, so they go with it. */
export async function forgetCopiesOn(blobs: Blobs, network: string): Promise<void> {
  const ending = copyName('', network);
  for (const name of await blobs.names()) if (name.endsWith(ending)) await blobs.remove(name);
}
