// The server of cardano-wallet's API (docs/reference/api.md): whom it listens to, and who answers each request.
import type { IncomingMessage, ServerResponse } from 'node:http';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { isFromPage, isLoopback, readBody } from '../serve/exchange';
import { LOOPBACK_LIMITS } from '../serve/limits';
import { listen, type RunningServer } from '../serve/server';
import type { Backend } from './backend';
import { ApiError, badRequest, notImplemented, Unsupported } from './errors';
import type { Fallback } from './fallback';
import { Field } from './fields';
import { parseJson, writeJson } from './json';
import { LongList } from './long-list';
import { routeOf } from './routes';
import { listWallets } from './wallets';

/** Many times the JSON of the largest transaction. */
const MAX_BODY_BYTES = 1 << 20;
/** To list a very large wallet, or to wait for the fallback, takes longer than to serve a file. */
const LIMITS = { ...LOOPBACK_LIMITS, idleMs: 600_000 };

const HEADERS = { 'Cache-Control': 'no-store', 'X-Content-Type-Options': 'nosniff' };
const JSON_HEADERS = { ...HEADERS, 'Content-Type': 'application/json;charset=utf-8' };

function reply(response: ServerResponse, status: number, value: unknown) {
  if (value === undefined) return void response.writeHead(status, HEADERS).end();
  const body = writeJson(value);
  response.writeHead(status, JSON_HEADERS).end(body);
}

/** A failure after the first piece breaks the connection, so that no client takes a part of the list for all of it. */
async function replyInPieces(response: ServerResponse, status: number, list: LongList) {
  const pieces = list.pieces();
  const { value: first } = await pieces.next();
  response.writeHead(status, JSON_HEADERS).write(first);
  await pipeline(Readable.from(pieces, { highWaterMark: 1 }), response);
}

/** A page can reach loopback, also under a name of its own, which its requests then have as their host. */
function checkSender(request: IncomingMessage) {
  const [, bracketed, plain] = /^(?:\[(.*)\]|([^:]*))(?::\d+)?$/.exec(request.headers.host ?? '') ?? [];
  if (isFromPage(request)) throw new ApiError(403, 'bad_request', 'This API takes no requests from web pages.');
  if (!isLoopback((bracketed ?? plain)?.toLowerCase())) {
    throw new ApiError(403, 'bad_request', 'This API answers only under the names localhost and 127.0.0.1.');
  }
}

function locate({ url = '' }: IncomingMessage): { url: URL; path: string[] } {
  const whole = url.startsWith('/') ? new URL(`http://localhost${url}`) : undefined;
  if (!whole?.pathname.startsWith('/v2/')) throw new ApiError(404, 'not_found', 'Every route starts with /v2/.');
  try {
    return { url: whole, path: whole.pathname.replace(/\/$/, '').split('/').slice(2).map(decodeURIComponent) };
  } catch {
    throw badRequest('The path has a malformed escape.');
  }
}

async function bytesOf(request: IncomingMessage): Promise<Buffer> {
  const body = await readBody(request, MAX_BODY_BYTES, LIMITS.arrivalMs);
  if (body === 'large') throw new ApiError(413, 'bad_request', `A body may have at most ${MAX_BODY_BYTES} bytes.`);
  if (body === 'slow') throw new ApiError(408, 'bad_request', 'The body took too long to arrive.');
  return body;
}

function bodyAs(type: string, { headers }: IncomingMessage, bytes: Buffer): Buffer {
  if (headers['content-type']?.split(';')[0]?.trim().toLowerCase() === type) return bytes;
  throw new ApiError(415, 'unsupported_media_type', `Send the body as ${type}.`);
}

function jsonIn(bytes: Buffer): Field {
  try {
    return new Field(parseJson(new TextDecoder('utf-8', { fatal: true }).decode(bytes)));
  } catch {
    // The parser's own message would quote the body, passphrase and all.
    throw badRequest('The body is not JSON in UTF-8, or is nested too deep.');
  }
}

/** Undefined if the route names no wallet, or one that is here, even with a record that cannot be read. */
async function missingWallet(id: string, backend: Backend): Promise<ApiError | undefined> {
  if (id === '' || (await backend.wallets.has(id))) return undefined;
  const damaged = await backend.wallets.damaged();
  if (damaged.some(({ table, name }) => table === 'wallets' && name === id)) return undefined;
  if (!/^[\da-f]{40}$/.test(id)) return badRequest("A wallet's id is 40 hexadecimal digits.");
  return new ApiError(404, 'no_such_wallet', `There is no wallet with the id ${id}.`, { wallet_id: id });
}

async function serve(request: IncomingMessage, response: ServerResponse, backend: Backend, fallback?: Fallback) {
  checkSender(request);
  const { url, path } = locate(request);
  const bytes = await bytesOf(request);
  const route = routeOf(request.method ?? '', path);
  const part = (name: string) => (name === 'wallet' ? route!.part(name).toLowerCase() : route!.part(name));
  const missing = route && (await missingWallet(part('wallet'), backend));
  if (!route || missing) {
    if (fallback) return fallback.forward(request, url.pathname + url.search, bytes, response);
    throw missing ?? notImplemented('Perdix does not have this route. With --fallback, a cardano-wallet answers it.');
  }
  if (!/(^|,)\s*(application\/(json|\*)|\*\/\*)\s*([,;]|$)/i.test(request.headers.accept ?? '*/*')) {
    throw new ApiError(406, 'not_acceptable', 'Replies are application/json, which the request does not accept.');
  }

  const asked = {
    backend,
    part,
    query: url.searchParams,
    body: () => jsonIn(bodyAs('application/json', request, bytes)),
    bytes: () => bodyAs('application/octet-stream', request, bytes),
  };
  if (route.handler === listWallets && fallback) {
    const own = await listWallets(asked);
    return reply(response, route.status, [...own, ...(await fallback.otherWallets(request, own))]);
  }
  try {
    const answer = await route.handler(asked);
    if (answer instanceof LongList) await replyInPieces(response, route.status, answer);
    else reply(response, route.status, answer);
  } catch (thrown) {
    if (!(thrown instanceof Unsupported && fallback)) throw thrown;
    await fallback.forward(request, url.pathname + url.search, bytes, response);
  }
}

/** cardano-wallet's schemas have no field for this, so it is a header, in which only ASCII can stand. */
function markIfProvisional(response: ServerResponse, { provisionalNote }: Backend) {
  const value = provisionalNote?.toWellFormed().replace(/[^ -~]/gu, encodeURIComponent);
  if (value) response.setHeader('Perdix-Provisional', value);
}

/** On loopback. Requests wait for `backend`. */
export function startApi(port: number, backend: Promise<Backend>, fallback?: Fallback): Promise<RunningServer> {
  return listen({ port, limits: LIMITS }, async (request, response) => {
    try {
      markIfProvisional(response, await backend);
      await serve(request, response, await backend, fallback);
    } catch (thrown) {
      if (response.headersSent) throw thrown;
      const { status, code, message, info } = ApiError.from(thrown);
      // What is left of a request that was turned away is never read.
      if (!request.complete) response.setHeader('Connection', 'close');
      reply(response, status, { code, message, info });
    }
  });
}
