// A Mithril aggregator, asked only for where its archives are and how many there are. Its certificates are not read: the
// engine validates every block and the ancillary archive's signature, so an aggregator is believed no more than any
// other source.
import { PerdixError } from '../../base/errors';
import { Malformed, count, hash, object } from '../mirror/fields';
import { NETWORK_NAMES } from '../../network/config';
import { Unreachable, type OnBytes, type ReadFile } from '../source';
import type { NetworkName } from '../../protocol/types';
import { MAX_ARCHIVE_BYTES, fileNumber } from './archive';

/** From networks.json in input-output-hk/mithril. */
export const AGGREGATORS: Record<NetworkName, string> = {
  mainnet: 'https://aggregator.release-mainnet.api.mithril.network/aggregator',
  preprod: 'https://aggregator.release-preprod.api.mithril.network/aggregator',
  preview: 'https://aggregator.pre-release-preview.api.mithril.network/aggregator',
};

export const LIST_PATH = 'artifact/cardano-database';
export const NUMBER_PLACEHOLDER = '{immutable_file_number}';

/** The list's 20 entries take 8 kB. */
const MAX_REPLY_BYTES = 256 * 1024;
/** Preview, whose chunks are the shortest, makes 7,300 a year. */
const MAX_FILE_NUMBER = 200_000;
const MAX_LOCATIONS = 4;
/** An aggregator lists its 20 newest snapshots. */
const MAX_LISTED = 20;
/** A new snapshot comes with each chunk, which is every 72 minutes at best. */
export const FRESH_MS = 10 * 60_000;

/** What an aggregator says of one of its snapshots. */
export interface MithrilSnapshot {
  hash: string;
  /** The public network that it claims to be of, if any. */
  network: NetworkName | undefined;
  /** The chunks are numbered from 0 to this. */
  lastNumber: number;
  /** Of an archive, unpacked. */
  averageSize: number;
  /** One URL for each location of the archives, with `NUMBER_PLACEHOLDER` in it. */
  templates: string[];
  /** The archive that holds the node's ledger snapshot: its size unpacked, and its URL at each location. */
  ancillary: { size: number; uris: string[] } | undefined;
}

export type ListedSnapshot = Pick<MithrilSnapshot, 'hash' | 'lastNumber'>;

/** For the name of a public network, or an aggregator's own URL. It ends in a slash. */
export function aggregatorUrl(choice: string): URL {
  const name = NETWORK_NAMES.find((known) => known === choice);
  const text = name ? AGGREGATORS[name] : choice;
  const url = /^https?:\/\//i.test(text) && URL.canParse(text) ? new URL(text) : undefined;
  if (!url || url.username || url.password) {
    const known = `${NETWORK_NAMES.join(', ')} or an aggregator's http:// or https:// URL, with no user or password`;
    throw new PerdixError('input', `A Mithril source is ${known}.`);
  }
  return new URL(url.pathname.replace(/\/*$/, '/').replace(/^\/+/, '/'), url);
}

/** A wrong reply proves nothing: an aggregator that restarts lists no snapshot, and a proxy may answer in its place. */
function parseReply<T>(bytes: Uint8Array, read: (json: unknown) => T): T {
  try {
    return read(JSON.parse(new TextDecoder().decode(bytes)));
  } catch (error) {
    const problem = error instanceof Malformed ? error.message : 'it is not JSON, so this may not be an aggregator';
    throw new Unreachable(`The aggregator's reply is wrong: ${problem}.`);
  }
}

/** A captive portal's page can be over the size limit, and its redirect can lead to a private address. */
function asPassing(error: unknown): never {
  const isVerdict = error instanceof PerdixError && error.kind === 'source' && !(error instanceof Unreachable);
  throw isVerdict ? new Unreachable(error.message) : error;
}

function list(value: unknown, where: string): Record<string, unknown>[] {
  if (!Array.isArray(value)) throw new Malformed(`${where} is not a list`);
  return value.map((item, index) => object(item, `${where}[${index}]`));
}

const lastNumberOf = ({ beacon }: Record<string, unknown>) =>
  count(object(beacon, 'beacon').immutable_file_number, 'beacon.immutable_file_number', MAX_FILE_NUMBER);

/** Newest first. */
function listedIn(json: unknown): [ListedSnapshot, ...ListedSnapshot[]] {
  const [newest, ...earlier] = list(json, 'the list of snapshots')
    .map((entry) => ({ hash: hash(entry.hash, "a snapshot's hash"), lastNumber: lastNumberOf(entry) }))
    .sort((a, b) => b.lastNumber - a.lastNumber)
    .slice(0, MAX_LISTED);
  if (!newest) throw new Malformed('it lists no snapshot');
  return [newest, ...earlier];
}

/** Locations of kinds that are not known are passed over, as Mithril may add some. */
const zstdUris = (locations: unknown, where: string): unknown[] =>
  list(locations, where)
    .filter(({ type, compression_algorithm }) => type === 'cloud_storage' && compression_algorithm === 'zstandard')
    .map(({ uri }) => uri);

function templatesOf(locations: unknown): string[] {
  const templates = zstdUris(locations, 'immutables.locations')
    .map((uri): unknown => Object(uri).Template)
    .filter((template): template is string => typeof template === 'string' && template.includes(NUMBER_PLACEHOLDER));
  if (templates.length === 0) throw new Malformed('it gives no URL template for zstd archives');
  return [...new Set(templates)].slice(0, MAX_LOCATIONS);
}

/** A sync from genesis does not need this archive, so a wrong entry for it counts as none. */
function ancillaryOf(value: unknown): MithrilSnapshot['ancillary'] {
  try {
    const { size_uncompressed: size, locations } = object(value, 'ancillary');
    const uris = [...new Set(zstdUris(locations, 'ancillary.locations').filter((uri) => typeof uri === 'string'))];
    return uris.length > 0 ? { size: count(size, 'its size'), uris: uris.slice(0, MAX_LOCATIONS) } : undefined;
  } catch (error) {
    if (error instanceof Malformed) return undefined;
    throw error;
  }
}

function snapshotOf(json: unknown): MithrilSnapshot {
  const detail = object(json, 'the snapshot');
  const immutables = object(detail.immutables, 'immutables');
  return {
    hash: hash(detail.hash, "the snapshot's hash"),
    network: NETWORK_NAMES.find((name) => name === detail.network),
    lastNumber: lastNumberOf(detail),
    averageSize: count(immutables.average_size_uncompressed, 'the average size of an archive', MAX_ARCHIVE_BYTES),
    templates: templatesOf(immutables.locations),
    ancillary: ancillaryOf(detail.ancillary),
  };
}

export class Aggregator {
  readonly #url: URL;
  readonly #read: ReadFile;
  #known: { listed: ListedSnapshot[]; newest: MithrilSnapshot; since: number } | undefined;

  /** `read` takes paths from `url`. */
  constructor(url: URL, read: ReadFile) {
    this.#url = url;
    this.#read = read;
  }

  /** The newest. */
  async snapshot(signal: AbortSignal, onBytes?: OnBytes): Promise<MithrilSnapshot> {
    return (await this.#current(signal, onBytes)).newest;
  }

  /** Newest first. */
  async listed(signal: AbortSignal): Promise<ListedSnapshot[]> {
    return (await this.#current(signal)).listed;
  }

  /** For one that is listed. */
  async detail({ hash }: ListedSnapshot, signal: AbortSignal): Promise<MithrilSnapshot> {
    const { listed, newest } = await this.#current(signal);
    return hash === listed[0]?.hash ? newest : this.#ask(`${LIST_PATH}/${hash}`, snapshotOf, signal);
  }

  archiveUrl(template: string, number: number): URL {
    return this.#urlOf(template.replaceAll(NUMBER_PLACEHOLDER, fileNumber(number)), 'template');
  }

  ancillaryUrl(uri: string): URL {
    return this.#urlOf(uri, 'location of the ancillary archive');
  }

  #urlOf(text: string, what: string): URL {
    if (URL.canParse(text, this.#url)) return new URL(text, this.#url);
    throw new PerdixError('source', `The aggregator's reply is wrong: its ${what} is not a URL.`);
  }

  async #current(signal: AbortSignal, onBytes?: OnBytes) {
    if (this.#known && Date.now() - this.#known.since < FRESH_MS) return this.#known;
    const listed = await this.#ask(LIST_PATH, listedIn, signal, onBytes);
    const newest = await this.#ask(`${LIST_PATH}/${listed[0].hash}`, snapshotOf, signal, onBytes);
    return (this.#known = { listed, newest, since: Date.now() });
  }

  async #ask<T>(path: string, read: (json: unknown) => T, signal: AbortSignal, onBytes?: OnBytes): Promise<T> {
    const size = { atMost: MAX_REPLY_BYTES, changes: true };
    return parseReply(await this.#read(path, size, signal, onBytes).catch(asPassing), read);
  }
}
