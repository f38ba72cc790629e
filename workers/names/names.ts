// The names of one network. Documents are filed under the hash of their own bytes, and the ledger says which hash belongs to
// which pool or DRep. So a source can withhold a name, but cannot invent one or give it to another.
import { checkInputs, rejects, throws, type Inputs } from '../base/check-inputs';
import { callback, fields, flag, optional, text } from '../base/input-schema';
import { same } from '../base/same';
import { Turns } from '../base/turns';
import type { Client } from '../client/client-api';
import { SOURCES } from '../client/inputs';
import type { DocumentHashes } from '../protocol/types';
import type { OpenRecords } from '../records/records';
import type { ReadFile } from '../sources/source';
import type { SourceOptions } from '../sync/sync-api';
import { ActionAnchors, type ActionsClient } from './action-anchors';
import { Directory } from './directory';
import { readDocument, type Contents } from './documents';
import {
  jsonIn,
  MAX_INDEX_BYTES,
  NAME_KINDS,
  NAMES_INDEX_PATH,
  parseNamesIndex,
  partPath,
  PARTS,
  unpackPart,
} from './files';
import type { NameKind, PartEntry } from './files';
import { KeptNames, slotOf, type Part } from './kept';
import type { Names, RegistryEntry } from './names-api';

export interface NamesHost {
  client: ActionsClient & Pick<Client, 'documentHashes'>;
  records: OpenRecords;
  /** Keeps the names of the user's networks apart. */
  network: string;
  /** Undefined for a source that is no mirror or gateway. */
  filesAt(location: string): ReadFile | undefined;
  closing: AbortSignal;
}

/** `keepUp` asks the sources no more often than this, whichever tab calls it. */
const CHECK_MS = 10 * 60_000;
/** It looks this often at what other tabs have kept, and asks sources that had no names, as a new gateway has none. */
const LOOK_MS = 60_000;

const sourceOptions = fields<SourceOptions>(SOURCES);

const INPUTS: Inputs<Names> = {
  pool: throws(['id', text]),
  drep: throws(['id', text]),
  find: throws(['text', text], ['options', optional(fields({ whole: optional(flag) }))]),
  action: throws(['id', text]),
  anchor: throws(['hash', text]),
  registryEntry: throws(['asset', text]),
  download: rejects(['options', sourceOptions]),
  keepUp: rejects(['options', sourceOptions]),
  subscribe: throws(['listener', callback]),
};

export function openNames({ client, records, network, filesAt, closing }: NamesHost): Names {
  const kept = new KeptNames(records, network);
  const parts = new Map<string, Part>();
  const listeners = new Set<() => void>();
  const [readings, downloads] = [new Turns(), new Turns()];
  let documents = gather();
  let hashes: DocumentHashes = { pools: [], dreps: [] };
  const anchors = new ActionAnchors(client, kept, announce);
  let directories = match();
  let loading: Promise<void> | undefined;
  let lastLook = { time: -Infinity, sources: [] as string[] };
  /** By their JSON, so that an entry which a new part repeats stays the same object. */
  const parsedEntries = new Map<string, RegistryEntry>();

  function gather() {
    const ofKind = (kind: NameKind) =>
      new Map(Array.from({ length: PARTS }, (_, number) => parts.get(slotOf(kind, number))?.entries ?? []).flat());
    const all = Object.fromEntries(NAME_KINDS.map((kind) => [kind, ofKind(kind)]));
    return all as { [Kind in NameKind]: Map<string, Contents[Kind]> };
  }

  function match() {
    return {
      pools: new Directory(hashes.pools, documents.pools, ({ ticker, name }) => [ticker, name]),
      dreps: new Directory(hashes.dreps, documents.dreps, ({ name }) => [name]),
    };
  }

  function announce() {
    directories = match();
    if (!closing.aborted) for (const listener of listeners) listener();
  }

  /** Takes the kept parts that differ from those in memory. Without `wanted`, it takes them all. */
  async function readKept(wanted?: Record<string, string>) {
    const before = [...parts.values()];
    for (const { slot } of await kept.slots()) {
      const part = wanted && wanted[slot] === parts.get(slot)?.hash ? undefined : await kept.part(slot);
      if (part && part.hash !== parts.get(slot)?.hash) parts.set(slot, part);
    }
    takeIn(before);
  }

  function takeIn(before: Part[]) {
    if (before.length === parts.size && [...parts.values()].every((part) => before.includes(part))) return;
    documents = gather();
    announce();
  }

  const load = () => (loading ??= readKept().then(() => anchors.load()));

  function refresh() {
    return readings.take(async () => {
      await load();
      if (documents.proposals.size > 0) await anchors.refresh();
      if (documents.pools.size + documents.dreps.size === 0) return;
      const stated = (await client.status()) ? await client.documentHashes() : { pools: [], dreps: [] };
      if (same(stated, hashes)) return;
      hashes = stated;
      announce();
    });
  }

  /** Each part is kept as it arrives, so a download that is cut off goes on from there. */
  async function downloadKind(kind: NameKind, entries: PartEntry[], read: ReadFile) {
    for (let number = 0; number < PARTS; number++) {
      const [slot, entry] = [slotOf(kind, number), entries[number]];
      if (entry?.hash === parts.get(slot)?.hash) continue;
      if (entry) {
        const texts = await unpackPart(kind, entry, await read(partPath(entry), { exactly: entry.size }, closing));
        const found = texts.map((document) => readDocument(kind, document));
        parts.set(slot, { hash: entry.hash, entries: found.filter((it) => it !== undefined) });
      } else {
        parts.delete(slot);
      }
      await kept.keepPart(slot, parts.get(slot));
    }
  }

  /** Each kind comes from the first source that has it whole. What is kept of a kind stays if none has it. */
  async function downloadFrom(sources: string[]) {
    const [missing, before] = [new Set(NAME_KINDS), [...parts.values()]];
    for (const location of sources) {
      if (missing.size === 0 || closing.aborted) break;
      const found = await indexAt(location).catch(() => undefined);
      for (const kind of found ? missing : []) {
        if (!found || found.index[kind].length === 0) continue;
        await downloadKind(kind, found.index[kind], found.read).then(
          () => missing.delete(kind),
          () => {},
        );
      }
    }
    takeIn(before);
    if (missing.size === NAME_KINDS.length) return;
    const held = Object.fromEntries([...parts].map(([slot, { hash }]) => [slot, hash]));
    await kept.keepCheck({ time: Date.now(), sources, hashes: held });
  }

  async function indexAt(location: string) {
    const read = filesAt(location);
    const bytes = await read?.(NAMES_INDEX_PATH, { atMost: MAX_INDEX_BYTES, changes: true }, closing);
    return read && bytes && { read, index: parseNamesIndex(bytes) };
  }

  /** A clock that was set back makes a time seem to lie ahead, which must not put the next request off. */
  const isRecent = (last: typeof lastLook | undefined, sources: string[], ms: number) =>
    last !== undefined && Math.abs(Date.now() - last.time) < ms && same(last.sources, sources);

  function update(sources: string[], always: boolean) {
    return downloads.take(async () => {
      await load();
      const check = await kept.lastCheck();
      if (check) await readKept(check.hashes);
      if (always || !isRecent(check, sources, CHECK_MS)) await downloadFrom(sources);
      if (!closing.aborted) await refresh();
    });
  }

  return checkInputs<Names>(INPUTS, {
    pool: (id) => directories.pools.get(id),
    drep: (id) => directories.dreps.get(id),
    find: (sought, { whole = false } = {}) => ({
      pools: directories.pools.find(sought, whole),
      dreps: directories.dreps.find(sought, whole),
    }),
    action: (id) => (documents.proposals.size > 0 ? documents.proposals.get(anchors.get(id) ?? '') : undefined),
    anchor: (hash) => documents.proposals.get(hash.toLowerCase()),
    registryEntry(asset) {
      const json = documents.registry.get(asset.replace('.', '').toLowerCase());
      if (json !== undefined && !parsedEntries.has(json)) parsedEntries.set(json, jsonIn(json) as RegistryEntry);
      return json === undefined ? undefined : parsedEntries.get(json);
    },
    registryEntries: () => [...documents.registry.values()].map((json) => jsonIn(json) as RegistryEntry),
    load,
    refresh,
    download: ({ sources }) => update(sources, true),
    async keepUp({ sources }) {
      if (isRecent(lastLook, sources, LOOK_MS)) return;
      lastLook = { time: Date.now(), sources };
      await update(sources, false).catch(() => {});
    },
    subscribe(listener) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
  });
}
