// The files in which names travel (docs/reference/names.md): an index, and parts that each hold a list of documents.
import { blake2b } from '@noble/hashes/blake2.js';
import { hex } from '@scure/base';
import * as v from 'valibot';
import { PerdixError } from '../base/errors';
import { readAtMost } from '../sources/bytes';

export const NAMES_FORMAT = 'perdix-names';
export const NAMES_VERSION = 1;
export const NAMES_INDEX_PATH = 'names/index.json';
export const NAMES_PART_PATH = /^names\/[0-9a-f]{64}\.bin$/;
export const MAX_INDEX_BYTES = 64 * 1024;

export const NAME_KINDS = ['pools', 'dreps', 'proposals', 'registry'] as const;
export type NameKind = (typeof NAME_KINDS)[number];

/** Each kind is spread over this many parts, so that one changed document costs a download of only one of them. */
export const PARTS = 16;
export const MAX_DOCUMENTS_IN_PART = 4096;

const KIB = 1024;

/** The most bytes of one document, and of one part, packed or not. */
export const NAME_LIMITS: Record<NameKind, { document: number; part: number }> = {
  pools: { document: 2 * KIB, part: 512 * KIB },
  dreps: { document: 512 * KIB, part: 2048 * KIB },
  proposals: { document: 512 * KIB, part: 2048 * KIB },
  registry: { document: 16 * KIB, part: 2048 * KIB },
};

function partsOf(kind: NameKind) {
  const size = v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(NAME_LIMITS[kind].part));
  const part = v.object({ hash: v.pipe(v.string(), v.regex(/^[0-9a-f]{64}$/)), size });
  return v.optional(v.pipe(v.array(part), v.maxLength(PARTS)), []);
}

const INDEX = v.object({
  format: v.literal(NAMES_FORMAT),
  version: v.literal(NAMES_VERSION),
  pools: partsOf('pools'),
  dreps: partsOf('dreps'),
  proposals: partsOf('proposals'),
  registry: partsOf('registry'),
});
export type NamesIndex = v.InferOutput<typeof INDEX>;
export type PartEntry = NamesIndex[NameKind][number];

const PART = v.pipe(v.array(v.string()), v.maxLength(MAX_DOCUMENTS_IN_PART));

export const partPath = ({ hash }: PartEntry) => `names/${hash}.bin`;

/** Blake2b-256 in hex, as the ledger states it. A text is taken in UTF-8. */
export const hashOf = (content: Uint8Array | string) =>
  hex.encode(blake2b(typeof content === 'string' ? new TextEncoder().encode(content) : content, { dkLen: 32 }));

/** Undefined if it is not JSON. */
export function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text.replace(/^\ufeff/, ''));
  } catch {
    return undefined;
  }
}

export function parseNamesIndex(bytes: Uint8Array): NamesIndex {
  const index = v.safeParse(INDEX, jsonIn(new TextDecoder().decode(bytes)));
  if (index.success) return index.output;
  throw new PerdixError('source', `${NAMES_INDEX_PATH} is damaged, or needs a newer version of Perdix.`);
}

/** The documents of a part. It stops unpacking at the kind's limit. */
export async function unpackPart(kind: NameKind, entry: PartEntry, bytes: Uint8Array): Promise<string[]> {
  try {
    if (hashOf(bytes) !== entry.hash) throw new Error('it has not the hash that names it');
    const unpacked = new Blob([bytes.slice()]).stream().pipeThrough(new DecompressionStream('gzip'));
    const documents = jsonIn(new TextDecoder().decode(await readAtMost(unpacked, NAME_LIMITS[kind].part)));
    if (!v.is(PART, documents)) throw new Error(`it is not a list of at most ${MAX_DOCUMENTS_IN_PART} texts`);
    return documents;
  } catch (error) {
    throw PerdixError.from(error, 'source', `${partPath(entry)} is damaged`);
  }
}
