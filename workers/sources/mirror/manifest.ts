// A mirror's manifest.json (docs/reference/mirrors.md). It comes from a stranger and only schedules downloads, so it is
// checked for form and size here, and nothing in it is believed.
import { MAX_CHUNK_BYTES } from '../../protocol/limits';
import { GENESIS_ERAS, MAX_GENESIS_BYTES, isLaterEra, type GenesisEra } from '../../network/config';
import { Malformed, count, flag, hash, object, parseFile, type FileKind } from './fields';

export const MANIFEST_PATH = 'manifest.json';
export const MANIFEST_FORMAT = 'perdix-mirror';
/** Version 2 may list split chunks. */
const NEWEST_VERSION = 2;
/** Mainnet's would be about 4 MB. */
export const MAX_MANIFEST_BYTES = 32 * 1024 * 1024;
/** Room for 30,000 checkpoints. */
export const MAX_CHECKPOINTS_BYTES = 4 * 1024 * 1024;
export const MAX_SNAPSHOT_PART_BYTES = 32 * 1024 * 1024;

/** A file of the mirror, named by its Blake2b-256 hash. */
export interface FileEntry {
  hash: string;
  size: number;
}

export interface ChunkEntry extends FileEntry {
  headers: FileEntry;
  /** Only a split chunk has this file. A plain chunk's own file has all of its blocks' bytes. */
  witnesses?: FileEntry;
  /** Where its blocks lie in the raw chain. */
  offset: number;
  rawSize: number;
  blocks: number;
  /** Null where the publisher could not read the header. */
  firstSlot: number | null;
  lastSlot: number | null;
  lastHash: string | null;
}

/** A snapshot file (docs/internals/snapshots.md), cut into parts. */
export interface SnapshotEntry {
  slot: number;
  digest: string;
  parts: FileEntry[];
}

/** Lets a publisher go on making hints. Clients have no use for it. */
export interface HintState {
  /** The hash of the last chunk whose blocks it has followed. */
  after: string;
  /** As the engine's `planChunks` gave it. */
  state: string;
}

export interface Manifest {
  format: typeof MANIFEST_FORMAT;
  version: number;
  config: FileEntry;
  /** By era. It may have files of eras that this version does not know. */
  genesis: Record<GenesisEra, FileEntry> & Record<string, FileEntry>;
  /** The file that the configuration names as `CheckpointsFile`. */
  checkpoints: FileEntry | null;
  /** Whether it has a tip file, with the blocks that follow `chunks`. */
  live: boolean;
  /** Whether its server takes transactions. */
  submit: boolean;
  /** Set if its blocks are in Mithril's layout instead (docs/reference/mithril.md). */
  mithril?: true;
  /** Set if it is a gateway that also has the later blocks of relays (docs/reference/relay.md). */
  relays?: true;
  snapshot?: SnapshotEntry;
  hintState?: HintState;
  chunks: ChunkEntry[];
}

export const networkPath = ({ hash }: FileEntry) => `network/${hash}.json`;
export const chunkPath = ({ hash }: FileEntry) => `chunks/${hash}.zst`;
export const headersPath = ({ hash }: FileEntry) => `headers/${hash}.zst`;
export const witnessesPath = ({ hash }: FileEntry) => `witnesses/${hash}.zst`;
export const snapshotPartPath = ({ hash }: FileEntry) => `snapshot/${hash}.bin`;

/** The oldest version that can list these chunks, so that as many apps as possible can read the mirror. */
export const versionFor = (chunks: ChunkEntry[]) => (chunks.some(({ witnesses }) => witnesses) ? NEWEST_VERSION : 1);

/** The files that hold a chunk's blocks, in the order in which the engine takes them. The witnesses come last. */
export function blockFilesOf(chunk: ChunkEntry): { path: string; size: number }[] {
  const { headers, witnesses } = chunk;
  const own = { path: chunkPath(chunk), size: chunk.size };
  if (!witnesses) return [own];
  return [
    own,
    { path: headersPath(headers), size: headers.size },
    { path: witnessesPath(witnesses), size: witnesses.size },
  ];
}

export const packedSize = (chunk: ChunkEntry) => blockFilesOf(chunk).reduce((sum, { size }) => sum + size, 0);

/** The size of the raw chain that these chunks hold. */
export function rawEnd(chunks: ChunkEntry[]): number {
  const last = chunks.at(-1);
  return last ? last.offset + last.rawSize : 0;
}

function fileEntry(value: unknown, where: string, mostBytes: number): FileEntry {
  const entry = object(value, where);
  return { hash: hash(entry.hash, `${where}.hash`), size: count(entry.size, `${where}.size`, mostBytes) };
}

function genesisEntries(value: unknown): Manifest['genesis'] {
  const files = object(value, 'genesis');
  const eras = [...GENESIS_ERAS, ...Object.keys(files).filter(isLaterEra)];
  const entries = eras.map((era) => [era, fileEntry(files[era], `genesis.${era}`, MAX_GENESIS_BYTES)]);
  return Object.fromEntries(entries);
}

/** A sync from genesis does not need the snapshot, so a wrong entry for it counts as none. */
function snapshotField(value: unknown): Pick<Manifest, 'snapshot'> {
  try {
    const entry = object(value, 'snapshot');
    if (!Array.isArray(entry.parts) || entry.parts.length === 0) return {};
    const parts = entry.parts.map((part) => fileEntry(part, 'a part', MAX_SNAPSHOT_PART_BYTES));
    return { snapshot: { slot: count(entry.slot, 'slot'), digest: hash(entry.digest, 'digest'), parts } };
  } catch (error) {
    if (error instanceof Malformed) return {};
    throw error;
  }
}

/** A publisher can do without it, so a wrong one counts as none. */
function hintStateField(value: unknown): Pick<Manifest, 'hintState'> {
  const { after, state } = Object(value);
  const isSound = typeof after === 'string' && typeof state === 'string' && /^[0-9a-f]{0,8192}$/.test(state);
  return isSound ? { hintState: { after, state } } : {};
}

function chunkEntry(value: unknown, where: string): ChunkEntry {
  const entry = object(value, where);
  const orNull = <T>(field: string, read: (value: unknown, where: string) => T) =>
    entry[field] === null ? null : read(entry[field], `${where}.${field}`);
  const chunk: ChunkEntry = {
    ...fileEntry(entry, where, MAX_CHUNK_BYTES),
    headers: fileEntry(entry.headers, `${where}.headers`, MAX_CHUNK_BYTES),
    offset: count(entry.offset, `${where}.offset`),
    rawSize: count(entry.rawSize, `${where}.rawSize`, MAX_CHUNK_BYTES),
    blocks: count(entry.blocks, `${where}.blocks`),
    firstSlot: orNull('firstSlot', count),
    lastSlot: orNull('lastSlot', count),
    lastHash: orNull('lastHash', hash),
  };
  if (entry.witnesses === undefined) return chunk;
  chunk.witnesses = fileEntry(entry.witnesses, `${where}.witnesses`, MAX_CHUNK_BYTES);
  count(packedSize(chunk), `the size of the files of ${where}`, MAX_CHUNK_BYTES);
  return chunk;
}

/** A list of chunks that starts at byte `start` of the raw chain. */
export function chunkEntries(value: unknown, start: number): ChunkEntry[] {
  if (!Array.isArray(value)) throw new Malformed('chunks is not a list');
  let end = start;
  return value.map((item, index) => {
    const chunk = chunkEntry(item, `chunks[${index}]`);
    if (chunk.offset !== end) {
      throw new Malformed(`chunks[${index}] starts at byte ${chunk.offset}, but the chunks before it end at ${end}`);
    }
    end += chunk.rawSize;
    return chunk;
  });
}

const MANIFEST: FileKind = {
  title: 'manifest',
  path: MANIFEST_PATH,
  format: MANIFEST_FORMAT,
  version: NEWEST_VERSION,
  mostBytes: MAX_MANIFEST_BYTES,
};

/** Fields that it does not know are dropped, so that later publishers can add some. */
export function parseManifest(bytes: Uint8Array): Manifest {
  return parseFile(bytes, MANIFEST, ({ config, genesis, checkpoints = null, live, submit, chunks, ...extras }) => ({
    format: MANIFEST_FORMAT,
    version: count(extras.version, 'version'),
    config: fileEntry(config, 'config', MAX_GENESIS_BYTES),
    genesis: genesisEntries(genesis),
    checkpoints: checkpoints === null ? null : fileEntry(checkpoints, 'checkpoints', MAX_CHECKPOINTS_BYTES),
    live: flag(live, 'live'),
    submit: flag(submit, 'submit'),
    ...(flag(extras.mithril, 'mithril') && { mithril: true as const }),
    ...(flag(extras.relays, 'relays') && { relays: true as const }),
    ...snapshotField(extras.snapshot),
    ...hintStateField(extras.hintState),
    chunks: chunkEntries(chunks, 0),
  }));
}
