// The token registry (CIP-26), without its logos. It is a Git repository with one file for each token.
import { createTarDecoder } from 'modern-tar';
import { jsonIn, MAX_DOCUMENTS_IN_PART, NAME_LIMITS, PARTS, subjectOf } from '../../workers/names';
import { atMost, readAtMost, within } from '../../workers/sources';
import { bodyAt, type Fetch } from './hosts';

const MIB = 1024 * 1024;
const ARCHIVE = { packed: 1024 * MIB, unpacked: 2048 * MIB, ms: 30 * 60_000 };
/** The registry allows a logo of 64 KiB. */
export const MAX_ENTRY_FILE_BYTES = MIB;
const ENTRY_PATH = /^[^/]+\/(mappings|registry)\/[^/]+\.json$/;

/** Its subject and its JSON, or undefined if the text is no entry. */
export function entryIn(text: string): [subject: string, json: string] | undefined {
  const entry = jsonIn(text);
  const subject = subjectOf(entry);
  const json = subject && JSON.stringify({ ...(entry as object), logo: undefined });
  return json && Buffer.byteLength(json) <= NAME_LIMITS.registry.document ? [subject, json] : undefined;
}

/** The archive is never held whole. */
async function entriesIn(archive: ReadableStream<Uint8Array>): Promise<Map<string, string>> {
  const packed = atMost(archive, ARCHIVE.packed);
  const gunzip = new DecompressionStream('gzip') as ReadableWritablePair<Uint8Array, Uint8Array>;
  const files = atMost(packed.pipeThrough(gunzip), ARCHIVE.unpacked).pipeThrough(createTarDecoder({ strict: true }));
  const entries = new Map<string, string>();
  let room = PARTS * NAME_LIMITS.registry.part;
  for await (const { header, body } of files) {
    const isEntry = header.type === 'file' && ENTRY_PATH.test(header.name) && header.size <= MAX_ENTRY_FILE_BYTES;
    const entry = isEntry
      ? entryIn(new TextDecoder().decode(await readAtMost(body, MAX_ENTRY_FILE_BYTES)))
      : await body.cancel();
    if (!entry) continue;
    room -= entry[1].length;
    if (room < 0 || entries.size === PARTS * MAX_DOCUMENTS_IN_PART) break;
    entries.set(...entry);
  }
  return entries;
}

/** Each entry's JSON, by its subject. */
export const fetchRegistry = (fetch: Fetch, url: string, stop: AbortSignal) =>
  within(ARCHIVE.ms, stop, async (signal) => entriesIn(await bodyAt(fetch, new URL(url), signal)));
