// A mirror's manifest.json (docs/mirrors.md). It comes from a stranger and only schedules downloads, so it is checked
// for form and size here, and nothing in it is believed: its hashes become paths, and its sizes become allocations.
import { PerdixError } from '../client-api';
import { MAX_CHUNK_BYTES } from '../engine/protocol';
import { GENESIS_ERAS, MAX_GENESIS_BYTES, type GenesisEra } from '../network';

export const MANIFEST_PATH = 'manifest.json';
export const MANIFEST_FORMAT = 'perdix-mirror';
export const MANIFEST_VERSION = 1;
/** Mainnet's would be about 4 MB. */
export const MAX_MANIFEST_BYTES = 32 * 1024 * 1024;

/** A file of the mirror, named by its Blake2b-256 hash. */
export interface FileEntry {
  hash: string;
  size: number;
}

export interface ChunkEntry extends FileEntry {
  headers: FileEntry;
  /** Where its blocks lie in the raw chain. */
  offset: number;
  rawSize: number;
  blocks: number;
  /** Null where the publisher could not read the header. */
  firstSlot: number | null;
  lastSlot: number | null;
  lastHash: string | null;
}

export interface Manifest {
  format: typeof MANIFEST_FORMAT;
  version: typeof MANIFEST_VERSION;
  config: FileEntry;
  genesis: Record<GenesisEra, FileEntry>;
  chunks: ChunkEntry[];
}

export const networkPath = ({ hash }: FileEntry) => `network/${hash}.json`;
export const chunkPath = ({ hash }: FileEntry) => `chunks/${hash}.zst`;
export const headersPath = ({ hash }: FileEntry) => `headers/${hash}.zst`;

/** The size of the raw chain that these chunks hold. */
export function rawEnd(chunks: ChunkEntry[]): number {
  const last = chunks.at(-1);
  return last ? last.offset + last.rawSize : 0;
}

const wrong = (problem: string) => new PerdixError('source', `The manifest is wrong: ${problem}.`);

function object(value: unknown, where: string): Record<string, unknown> {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) throw wrong(`${where} is not an object`);
  return value as Record<string, unknown>;
}

function count(value: unknown, where: string, most = Number.MAX_SAFE_INTEGER): number {
  if (typeof value !== 'number' || !Number.isSafeInteger(value) || value < 0) {
    throw wrong(`${where} is not a whole number`);
  }
  if (value > most) throw wrong(`${where} is ${value}, over the limit of ${most}`);
  return value;
}

function hash(value: unknown, where: string): string {
  if (typeof value !== 'string' || !/^[0-9a-f]{64}$/.test(value)) throw wrong(`${where} is not 64 hex digits`);
  return value;
}

function fileEntry(value: unknown, where: string, mostBytes: number): FileEntry {
  const entry = object(value, where);
  return { hash: hash(entry.hash, `${where}.hash`), size: count(entry.size, `${where}.size`, mostBytes) };
}

function chunkEntry(value: unknown, where: string): ChunkEntry {
  const entry = object(value, where);
  const orNull = <T>(field: string, read: (value: unknown, where: string) => T) =>
    entry[field] === null ? null : read(entry[field], `${where}.${field}`);
  return {
    ...fileEntry(entry, where, MAX_CHUNK_BYTES),
    headers: fileEntry(entry.headers, `${where}.headers`, MAX_CHUNK_BYTES),
    offset: count(entry.offset, `${where}.offset`),
    rawSize: count(entry.rawSize, `${where}.rawSize`, MAX_CHUNK_BYTES),
    blocks: count(entry.blocks, `${where}.blocks`),
    firstSlot: orNull('firstSlot', count),
    lastSlot: orNull('lastSlot', count),
    lastHash: orNull('lastHash', hash),
  };
}

function chunkEntries(value: unknown): ChunkEntry[] {
  if (!Array.isArray(value)) throw wrong('chunks is not a list');
  const chunks: ChunkEntry[] = [];
  for (const [index, item] of value.entries()) {
    const chunk = chunkEntry(item, `chunks[${index}]`);
    if (chunk.offset !== rawEnd(chunks)) {
      throw wrong(`chunks[${index}] starts at byte ${chunk.offset}, but the chunks before it end at ${rawEnd(chunks)}`);
    }
    chunks.push(chunk);
  }
  return chunks;
}

/** Megabytes of bare brackets would take the JSON parser seconds and a gigabyte. A chunk's entry has one in 150 bytes. */
function isMostlyBrackets(bytes: Uint8Array): boolean {
  const [openList, openObject] = [0x5b, 0x7b];
  let allowance = 1000 + bytes.length / 50;
  for (const byte of bytes) if (byte === openList || byte === openObject) allowance--;
  return allowance < 0;
}

/** Fields that it does not know are dropped, so that later publishers can add some. */
export function parseManifest(bytes: Uint8Array): Manifest {
  if (bytes.length > MAX_MANIFEST_BYTES) throw wrong(`it is over the limit of ${MAX_MANIFEST_BYTES} bytes`);
  if (isMostlyBrackets(bytes)) throw wrong('it has far more lists and objects than a manifest of its size can');
  let json: unknown;
  try {
    json = JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    throw wrong(`${MANIFEST_PATH} is not JSON, so this may not be a mirror`);
  }
  const manifest = object(json, MANIFEST_PATH);
  if (manifest.format !== MANIFEST_FORMAT) throw wrong(`its format is not "${MANIFEST_FORMAT}"`);
  const version = count(manifest.version, 'version');
  if (version !== MANIFEST_VERSION) {
    const advice = `this app reads version ${MANIFEST_VERSION}. Update the app, or use another source`;
    throw new PerdixError('unsupported', `The manifest has version ${version}, and ${advice}.`);
  }
  const genesis = object(manifest.genesis, 'genesis');
  return {
    format: MANIFEST_FORMAT,
    version,
    config: fileEntry(manifest.config, 'config', MAX_GENESIS_BYTES),
    genesis: Object.fromEntries(
      GENESIS_ERAS.map((era) => [era, fileEntry(genesis[era], `genesis.${era}`, MAX_GENESIS_BYTES)]),
    ) as Manifest['genesis'],
    chunks: chunkEntries(manifest.chunks),
  };
}
