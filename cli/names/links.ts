// Where the documents are said to be. A mirror reads that from its own blocks, and a gateway asks a public index for the
// whole list. Neither takes anything from a client, so no client can choose what is fetched.
import * as v from 'valibot';
import { PerdixError } from '../../workers/base';
import { jsonIn } from '../../workers/names';
import { withEngine } from '../../workers/platform/node';
import type { DocumentLink } from '../../workers/protocol';
import { MirrorFolder } from '../publish/mirror-folder';
import { bytesAt, type Fetch } from './hosts';

export interface Links {
  /** The latest of each pool, DRep and proposal, oldest first. */
  list: DocumentLink[];
  /** In a mirror, the hash of the last chunk that was read for them. */
  lastChunk?: string;
}

/** Brings the links of an earlier run up to date. */
export type FindLinks = (before: Links, signal: AbortSignal) => Promise<Links>;

/** Several times mainnet's. Beyond it, the oldest are forgotten. */
const MOST_LINKS = 50_000;

function latestOf(links: DocumentLink[]): DocumentLink[] {
  const latest = new Map<string, DocumentLink>();
  for (const link of links) {
    latest.delete(link.id);
    if (/^[0-9a-f]{64}$/.test(link.hash)) latest.set(link.id, link);
  }
  return [...latest.values()].slice(-MOST_LINKS);
}

/** Reads only the chunks that are new. If it is stopped, it answers with what it has read so far. */
export const linksInMirror =
  (path: string, byronEpochSlots: number): FindLinks =>
  async (before, signal) => {
    const folder = new MirrorFolder(path, false);
    const chunks = (await folder.readManifest())?.chunks ?? [];
    const done = chunks.findIndex(({ hash }) => hash === before.lastChunk) + 1;
    let links: Links = done > 0 ? before : { list: [] };
    if (done === chunks.length) return links;
    await withEngine(async (engine) => {
      for (const chunk of chunks.slice(done)) {
        if (signal.aborted) return;
        const found = await engine.call('listLinks', { byronEpochSlots }, await folder.readChunk(chunk));
        links = { list: found.length > 0 ? latestOf([...links.list, ...found]) : links.list, lastChunk: chunk.hash };
      }
    });
    return links;
  };

/** Koios gives at most this many rows at once. */
const PAGE_ROWS = 1000;
const PAGE_LIMITS = { bytes: 2 * 1024 * 1024, ms: 60_000 };

/** Each is ordered so that a later row replaces an earlier one. */
const LISTINGS = [
  { kind: 'pools', path: 'pool_list', id: ['pool_id_bech32'], query: 'pool_status=neq.retired&order=pool_id_bech32' },
  { kind: 'dreps', path: 'drep_updates', id: ['drep_id'], query: 'order=block_time,update_tx_hash,cert_index' },
  {
    kind: 'proposals',
    path: 'proposal_list',
    id: ['proposal_tx_hash', 'proposal_index'],
    query: 'order=block_time,proposal_tx_hash,proposal_index',
  },
] as const;

const shortText = v.nullish(v.fallback(v.pipe(v.string(), v.maxLength(128)), ''), '');
const PAGE = v.pipe(v.array(v.looseObject({ meta_url: shortText, meta_hash: shortText })), v.maxLength(PAGE_ROWS));

/** The list of pools gives a hash as PostgreSQL prints bytes, with `\x` in front. */
const bareHex = (hash: string) => hash.replace(/^\\x/, '');

export const linksFromIndex =
  (fetch: Fetch, api: string): FindLinks =>
  async (_, signal) => {
    const links: DocumentLink[] = [];
    for (const { kind, path, id, query } of LISTINGS) {
      for (let offset = 0; offset < MOST_LINKS; offset += PAGE_ROWS) {
        const paging = `select=${id.join()},meta_url,meta_hash&limit=${PAGE_ROWS}&offset=${offset}`;
        const url = new URL(`${path}?${query}&${paging}`, api);
        const bytes = await bytesAt(fetch, url, PAGE_LIMITS, signal);
        const page = v.safeParse(PAGE, jsonIn(new TextDecoder().decode(bytes)));
        if (!page.success) throw new PerdixError('source', `${url.host} did not answer with a list of ${kind}.`);
        for (const row of page.output) {
          const name = id.map((field) => String(row[field]).slice(0, 64)).join('#');
          links.push({ kind, id: name, url: row.meta_url, hash: bareHex(row.meta_hash) });
        }
        if (page.output.length < PAGE_ROWS) break;
      }
    }
    return { list: latestOf(links) };
  };
