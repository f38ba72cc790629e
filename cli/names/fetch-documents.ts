// Fetches the documents that links name. Anyone can put any URL on the chain, so the size of each, the time for each, their
// number and the time for all are bounded, and a link that failed rests ever longer.
import { hashOf, NAME_LIMITS } from '../../workers/names';
import { exactText } from '../../workers/network';
import type { DocumentLink } from '../../workers/protocol';
import { within } from '../../workers/sources';
import { bytesAt, type Hosts } from './hosts';

export const FETCH_LIMITS = { atOnce: 16, each: 10_000, all: 15 * 60_000, count: 10_000 };
export type FetchLimits = typeof FETCH_LIMITS;

/** By a link's hash and URL: how often in a row it has failed, and when it may be tried again. */
export type Failures = Record<string, { count: number; nextTime: number }>;

const HOUR = 3_600_000;
const REST = { first: HOUR, longest: 30 * 24 * HOUR };

const keyOf = ({ hash, url }: DocumentLink) => `${hash} ${url}`;

function placesOf(url: string, { ipfsGateways }: Hosts): URL[] {
  const path = /^ipfs:\/\/(?:ipfs\/)?(.+)/is.exec(url)?.[1];
  const places = path ? ipfsGateways.map((gateway) => gateway + path) : [url];
  return places.filter((place) => URL.canParse(place)).map((place) => new URL(place));
}

async function fetchDocument({ kind, url, hash }: DocumentLink, hosts: Hosts, ms: number, signal: AbortSignal) {
  for (const place of placesOf(url.trim(), hosts)) {
    try {
      const bytes = await bytesAt(hosts.fetch, place, { bytes: NAME_LIMITS[kind].document, ms }, signal);
      if (hashOf(bytes) === hash) return exactText(bytes);
    } catch {
      // Many links on a real chain are dead. They are counted, and not reported one by one.
    }
  }
  return undefined;
}

interface Job {
  /** Those whose documents are missing. The newest are tried first. */
  links: DocumentLink[];
  failures: Failures;
  hosts: Hosts;
  limits: FetchLimits;
  signal: AbortSignal;
  /** Is given each document that has its link's hash. If it has no use for one, that counts as a failure. */
  take(link: DocumentLink, text: string): boolean;
}

/** Resolves with the failures of these links. */
export async function fetchDocuments({ links, failures, hosts, limits, signal, take }: Job): Promise<Failures> {
  const distinct = new Map(links.map((link) => [keyOf(link), link]));
  const left = Object.fromEntries(Object.entries(failures).filter(([key]) => distinct.has(key)));
  const due = [...distinct].filter(([key]) => (left[key]?.nextTime ?? 0) <= Date.now()).slice(-limits.count);

  async function work(stop: AbortSignal) {
    for (let next = due.pop(); next && !stop.aborted; next = due.pop()) {
      const [key, link] = next;
      const text = await fetchDocument(link, hosts, limits.each, stop);
      if (text !== undefined && take(link, text)) {
        delete left[key];
      } else if (!stop.aborted) {
        const count = left[key]?.count ?? 0;
        left[key] = { count: count + 1, nextTime: Date.now() + Math.min(REST.first * 2 ** count, REST.longest) };
      }
    }
  }
  await within(limits.all, signal, (stop) => Promise.all(Array.from({ length: limits.atOnce }, () => work(stop))));
  return left;
}
