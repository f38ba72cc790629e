// A network for a page, which cannot open a TCP connection and may not reach Mithril's hosts. To a client this is a mirror
// whose manifest has the network's files, and points to an aggregator's layout and to the relays' chains beside it. Each
// archive is passed through as it is asked for, so there is nothing to wait for and none is kept.
import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from 'node:http';
import { pipeline } from 'node:stream/promises';
import { PerdixError } from '../../workers/base';
import type { Network } from '../../workers/network';
import { nodeFetchFor } from '../../workers/platform/node';
import {
  Aggregator,
  GATEWAY_AGGREGATOR_PATH,
  httpFiles,
  LIST_PATH,
  MANIFEST_PATH,
  MAX_ARCHIVE_BYTES,
  MAX_SNAPSHOT_BYTES,
  NUMBER_PLACEHOLDER,
  type ListedSnapshot,
  type MithrilSnapshot,
} from '../../workers/sources';
import { warn } from '../output/progress';
import { INERT_HEADERS } from '../serve/headers';
import { send, type Exchange } from './exchange';
import { GatewayFiles } from './gateway-files';
import { isNamesPath, type GatewayNames } from './gateway-names';
import { GatewayRelays, isRelaysPath, type RelaysOptions } from './gateway-relays';

const FILE_PATH = /^network\/[0-9a-f]{64}\.json$/;
const LIST = `${GATEWAY_AGGREGATOR_PATH}${LIST_PATH}`;
const DETAIL_PATH = new RegExp(`^${LIST}/([0-9a-f]{64})$`);
const ARCHIVE_PATH = new RegExp(`^${GATEWAY_AGGREGATOR_PATH}immutable/(\\d)/(\\d{5,6})\\.tar\\.zst$`);
const ANCILLARY_PATH = new RegExp(`^${GATEWAY_AGGREGATOR_PATH}ancillary/(\\d)/([0-9a-f]{64})\\.tar\\.zst$`);

const MAX_TRANSFERS = 32;
/** Our own clients give up sooner. */
const IDLE_MS = 60_000;
const PASSED_HEADERS = ['content-length', 'content-range', 'accept-ranges', 'etag'];

export const isGatewayPath = (path: string) =>
  path === MANIFEST_PATH ||
  path === LIST ||
  isRelaysPath(path) ||
  isNamesPath(path) ||
  [FILE_PATH, DETAIL_PATH, ARCHIVE_PATH, ANCILLARY_PATH].some((form) => form.test(path));

const describeListed = ({ hash, lastNumber }: ListedSnapshot) => ({
  hash,
  beacon: { immutable_file_number: lastNumber },
});

/** Each of the aggregator's locations gets one of ours, so that the client, which can tell a bad archive, fails over. */
function describeSnapshot(snapshot: MithrilSnapshot) {
  const { hash, network, averageSize, templates, ancillary } = snapshot;
  const at = (uri: unknown) => ({ type: 'cloud_storage', uri, compression_algorithm: 'zstandard' });
  return {
    ...describeListed(snapshot),
    network,
    immutables: {
      average_size_uncompressed: averageSize,
      locations: templates.map((_, index) => at({ Template: `immutable/${index}/${NUMBER_PLACEHOLDER}.tar.zst` })),
    },
    ancillary: ancillary && {
      size_uncompressed: ancillary.size,
      locations: ancillary.uris.map((_, index) => at(`ancillary/${index}/${hash}.tar.zst`)),
    },
  };
}

async function* capped(body: ReadableStream<Uint8Array> | null, limit: number) {
  let length = 0;
  for await (const piece of body ?? []) {
    length += piece.length;
    if (length > limit) throw new Error(`an archive is over the limit of ${limit} bytes`);
    yield piece;
  }
}

/** Contacts nothing until a client asks for something. */
export class Gateway {
  /** Undefined if it has only the archives. */
  readonly relays: GatewayRelays | undefined;
  readonly #url: URL;
  readonly #fetch: ReturnType<typeof nodeFetchFor>;
  readonly #aggregator: Aggregator;
  readonly #files: GatewayFiles | undefined;
  readonly #names: GatewayNames | undefined;
  #transfers = 0;
  #lastWarning = '';

  /** Without a network it has no manifest and no relays, and serves only the aggregator's layout. */
  constructor(aggregator: URL, network: Network | undefined, relays?: RelaysOptions, names?: GatewayNames) {
    this.#names = names;
    this.#url = aggregator;
    const files = (this.#files = network && new GatewayFiles(network, relays !== undefined));
    this.relays = files && relays && new GatewayRelays(relays, aggregator, () => files.network());
    this.#fetch = nodeFetchFor(aggregator);
    this.#aggregator = new Aggregator(aggregator, httpFiles(aggregator.href, { fetch: this.#fetch }));
  }

  /** For a GET or a HEAD of a path that `isGatewayPath`. */
  async respond(request: IncomingMessage, response: ServerResponse, path: string, headers: OutgoingHttpHeaders) {
    const gone = new AbortController();
    response.once('close', () => gone.abort());
    const exchange = { request, response, headers: { ...headers, ...INERT_HEADERS }, signal: gone.signal };
    try {
      await this.#answer(exchange, path);
    } catch (error) {
      if (response.headersSent || gone.signal.aborted) return void response.destroy();
      const { message } = PerdixError.from(error, 'source', 'Could not download an archive');
      if (message !== this.#lastWarning) warn(`Mithril at ${this.#url.href}: ${message}`);
      this.#lastWarning = message;
      send(exchange, 502, `${message}\n`);
    }
  }

  async #answer(exchange: Exchange, path: string) {
    // That is how a page finds a mirror, before its user has chosen one.
    if (exchange.request.method === 'HEAD') return send(exchange, path === MANIFEST_PATH ? 200 : 405);
    this.#names?.keepUp();
    if (isNamesPath(path)) return this.#names ? this.#names.respond(exchange, path) : send(exchange, 404);
    if (isRelaysPath(path)) return this.relays ? this.relays.respond(exchange, path) : send(exchange, 404);
    if (!path.startsWith(GATEWAY_AGGREGATOR_PATH)) {
      const file = await this.#files?.get(path);
      return send(exchange, file ? 200 : 404, file);
    }
    const { signal } = exchange;
    const sendJson = (value: unknown) => send(exchange, 200, JSON.stringify(value));
    if (path === LIST) return sendJson((await this.#aggregator.listed(signal)).map(describeListed));
    const [, hash] = DETAIL_PATH.exec(path) ?? [];
    // A client's list may be older than ours. Then it gets the newest snapshot, which is what it wanted.
    if (hash)
      return sendJson(
        describeSnapshot((await this.#listed(hash, signal)) ?? (await this.#aggregator.snapshot(signal))),
      );

    const isAncillary = ANCILLARY_PATH.test(path);
    const url = await (isAncillary ? this.#ancillaryUrl(path, signal) : this.#archiveUrl(path, signal));
    if (!url) return send(exchange, 404);
    if (this.#transfers >= MAX_TRANSFERS) return send(exchange, 503);
    this.#transfers++;
    const limit = isAncillary ? MAX_SNAPSHOT_BYTES : MAX_ARCHIVE_BYTES;
    await this.#passThrough(exchange, url, limit).finally(() => this.#transfers--);
  }

  async #listed(hash: string | undefined, signal: AbortSignal): Promise<MithrilSnapshot | undefined> {
    const listed = (await this.#aggregator.listed(signal)).find((entry) => entry.hash === hash);
    return listed && this.#aggregator.detail(listed, signal);
  }

  async #archiveUrl(path: string, signal: AbortSignal): Promise<URL | undefined> {
    const [, location, number] = ARCHIVE_PATH.exec(path) ?? [];
    const { templates, lastNumber } = await this.#aggregator.snapshot(signal);
    const template = templates[Number(location)];
    if (template === undefined || Number(number) > lastNumber) return undefined;
    return this.#aggregator.archiveUrl(template, Number(number));
  }

  async #ancillaryUrl(path: string, signal: AbortSignal): Promise<URL | undefined> {
    const [, location, hash] = ANCILLARY_PATH.exec(path) ?? [];
    const uri = (await this.#listed(hash, signal))?.ancillary?.uris[Number(location)];
    return uri === undefined ? undefined : this.#aggregator.ancillaryUrl(uri);
  }

  async #passThrough(exchange: Exchange, url: URL, limit: number) {
    const { request, response, headers, signal } = exchange;
    const { range } = request.headers;
    response.setTimeout(IDLE_MS, () => response.destroy());
    const upstream = await this.#fetch(url, {
      signal,
      headers: range && /^bytes=\d+-\d*$/.test(range) ? { range } : {},
    });
    if (upstream.status !== 200 && upstream.status !== 206) {
      await upstream.body?.cancel();
      // The status tells the client whether to try again.
      return send(exchange, upstream.status >= 400 ? upstream.status : 502);
    }
    const passed = Object.fromEntries([...upstream.headers].filter(([name]) => PASSED_HEADERS.includes(name)));
    response.writeHead(upstream.status, { ...headers, ...passed, 'Cache-Control': 'no-store' });
    await pipeline(capped(upstream.body, limit), response);
  }
}
