// Brings a folder's names up to date: finds the links, fetches the documents that it lacks, and writes the files.
import { isUtf8 } from 'node:buffer';
import { mkdir, readdir, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import * as v from 'valibot';
import { messageOf, PerdixError } from '../../workers/base';
import { hashOf, jsonIn, NAME_KINDS, readDocument, type NameKind } from '../../workers/names';
import { exactText } from '../../workers/network';
import { lockFolder, systemCause } from '../../workers/platform/node';
import type { DocumentLink } from '../../workers/protocol';
import { MirrorFolder } from '../publish/mirror-folder';
import { FETCH_LIMITS, fetchDocuments, type FetchLimits } from './fetch-documents';
import type { Hosts } from './hosts';
import type { FindLinks } from './links';
import { NamesFolder, noDocuments } from './names-folder';
import { entryIn, fetchRegistry, MAX_ENTRY_FILE_BYTES } from './registry';

export interface Gathering {
  /** The folder that gets a names/. */
  folder: string;
  findLinks: FindLinks;
  /** Without them, nothing is fetched. */
  hosts?: Hosts;
  /** Documents and registry entries that the operator has given. */
  given?: string[];
  limits?: Partial<FetchLimits>;
  signal: AbortSignal;
  warn(message: string): void;
}

/** How many of each kind there are, and for how many links no document with the right hash could be had. */
export type NamesSummary = Record<NameKind | 'missing', number>;

const STATE_PATH = 'names/gathering.json';
/** The registry's archive has every logo, and so hundreds of megabytes. */
const REGISTRY_MS = 7 * 24 * 3_600_000;

const LINK = v.object({
  kind: v.picklist(['pools', 'dreps', 'proposals']),
  ...v.entriesFromList(['id', 'url', 'hash'], v.string()),
});

/** What one run leaves for the next. Without it, a run starts afresh. */
const STATE = v.fallback(
  v.object({
    version: v.literal(1),
    links: v.object({ list: v.array(LINK), lastChunk: v.optional(v.string()) }),
    failures: v.record(v.string(), v.object({ count: v.number(), nextTime: v.number() })),
    registryTime: v.number(),
  }),
  () => ({ version: 1 as const, links: { list: [] }, failures: {}, registryTime: 0 }),
);

/** The texts of a folder's files, for `given`. Files that are too large or are not UTF-8 are passed over. */
export async function textsIn(folder: string): Promise<string[]> {
  const texts = [];
  try {
    for (const name of await readdir(folder)) {
      const stats = await stat(join(folder, name));
      if (!stats.isFile() || stats.size > MAX_ENTRY_FILE_BYTES) continue;
      const bytes = await readFile(join(folder, name));
      if (isUtf8(bytes)) texts.push(exactText(bytes));
    }
  } catch (error) {
    throw new PerdixError('input', `Could not read the documents in ${folder}: ${systemCause(error)}.`);
  }
  return texts;
}

async function gather({ folder, findLinks, hosts, given = [], limits, signal, warn }: Gathering) {
  const files = new NamesFolder(folder);
  const state = v.parse(STATE, jsonIn(await readFile(join(folder, STATE_PATH), 'utf8').catch(() => '')));
  const { documents: held, hasWholeRegistry } = await files.read();
  const documents = { ...noDocuments(), registry: held.registry };
  async function save() {
    await files.write(documents);
    await new MirrorFolder(folder, true).write(STATE_PATH, JSON.stringify(state));
  }
  const failed = (what: string) => (error: unknown) => void (signal.aborted || warn(`${what}: ${messageOf(error)}`));

  const found = await findLinks(state.links, signal).catch(failed('Could not list the links to names'));
  state.links = found ?? state.links;
  // Without a whole list of links, nothing says that a document is no longer wanted.
  if (!found || signal.aborted) Object.assign(documents, held);

  const atHand = new Map(given.map((text) => [hashOf(text), text]));
  function take({ kind, hash }: DocumentLink, text: string | undefined): boolean {
    const isUseful = text !== undefined && readDocument(kind, text) !== undefined;
    if (isUseful) documents[kind].set(hash, text);
    return isUseful;
  }
  const missing = () => state.links.list.filter(({ kind, hash }) => !documents[kind].has(hash));
  for (const link of state.links.list) take(link, held[link.kind].get(link.hash) ?? atHand.get(link.hash));
  if (hosts && !signal.aborted) {
    const job = { hosts, signal, failures: state.failures, limits: { ...FETCH_LIMITS, ...limits }, take };
    state.failures = await fetchDocuments({ ...job, links: missing() });
    await save();
  }

  if (hosts?.registry && (!hasWholeRegistry || Math.abs(Date.now() - state.registryTime) > REGISTRY_MS)) {
    const entries = await fetchRegistry(hosts.fetch, hosts.registry, signal).catch(
      failed('Could not fetch the token registry'),
    );
    if (entries?.size) [documents.registry, state.registryTime] = [entries, Date.now()];
  }
  for (const entry of given.map(entryIn)) if (entry) documents.registry.set(...entry);
  await save();
  const counts = Object.fromEntries(NAME_KINDS.map((kind) => [kind, documents[kind].size]));
  return { ...counts, missing: missing().length } as NamesSummary;
}

/** A host that fails only costs its names, and what was gathered before stays. */
export async function gatherNames(gathering: Gathering): Promise<NamesSummary> {
  const path = join(gathering.folder, 'names');
  await mkdir(path, { recursive: true }).catch((error: unknown) => {
    throw new PerdixError('storage', `Could not make ${path}: ${systemCause(error)}.`);
  });
  const unlock = await lockFolder(path, 'folder of names');
  return gather(gathering).finally(unlock);
}
