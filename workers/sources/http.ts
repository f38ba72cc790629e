// Files over HTTP. A server may be slow, dead or hostile, so a reply that stalls, trickles or runs past its promised
// size is cut off. Only a failure that may pass is tried again, from the byte at which it stopped.
import { PerdixError } from '../base/errors';
import { concatenate } from './bytes';
import { Absent, Unreachable, mostBytes, sizeProblem, type OnBytes, type ReadFile, type Size } from './source';
import { pause, scoped } from './waiting';

export interface Patience {
  /** How long a server may send nothing. */
  stallMs: number;
  /** Beyond `stallMs`, the time that each byte received earns a download. */
  msPerByte: number;
  /** One for each retry. A try that brings a download well forward earns them all back. */
  retryDelaysMs: number[];
}

export interface HttpOptions extends Partial<Patience> {
  /** A `PerdixError` that it throws is passed on, with no retry. */
  fetch?: (url: URL, init: RequestInit) => Promise<Response>;
}

/** A server must average 4 kB/s. */
export const PATIENCE: Patience = { stallMs: 15_000, msPerByte: 0.25, retryDelaysMs: [200, 800] };

/** So many new bytes are progress. Fewer would let a server drag a file out by dropping it again and again. */
export const PROGRESS_BYTES = 16 * 1024;

/** A longer Retry-After is left to the caller, who may have other sources to use meanwhile. */
const LONGEST_PAUSE_MS = 2000;

/** Node's codes for a host that is unknown, or on which nothing listens. */
const NOBODY_THERE = ['ENOTFOUND', 'ECONNREFUSED', 'EHOSTUNREACH', 'ENETUNREACH'];

export const TOO_SLOW = 'the server stopped answering, or is too slow';

export const ANONYMOUS = { credentials: 'omit', referrerPolicy: 'no-referrer' } as const;

/** The server's answer, which another try would get too. */
export class Declined extends Error {}

/** The server cannot answer now, and may have said for how long. */
export class Busy extends Error {
  constructor(
    message: string,
    readonly retryAfterMs?: number,
  ) {
    super(message);
  }
}

/** The server sent a whole reply that is not the file. */
class WrongSize extends Error {}

export function mirrorRoot(location: string): URL {
  const root = URL.canParse(location) ? new URL(location) : undefined;
  if (!root || !['http:', 'https:'].includes(root.protocol)) {
    throw new PerdixError('input', 'This is not the URL of a mirror, which starts with http:// or https://.');
  }
  if (root.username || root.password) throw new PerdixError('input', "A mirror's URL cannot hold a user or password.");
  root.pathname = root.pathname.replace(/\/(manifest\.json)?$|$/, '/');
  return root;
}

/** `fetch` fails with a bare TypeError. Node puts the cause inside it, and a browser keeps it to itself. */
function causeOf(error: unknown): string {
  if (!(error instanceof TypeError)) return error instanceof Error ? error.message : String(error);
  const cause: (Error & { code?: string }) | undefined = error.cause instanceof Error ? error.cause : undefined;
  if (cause) return `the connection failed (${cause.message || cause.code})`;
  return 'the connection failed, or the server does not allow requests from other origins (CORS)';
}

/** A browser does not say why a connection failed, so there every such failure counts. */
function isAbsence(error: unknown): boolean {
  const cause: unknown = error instanceof TypeError ? error.cause : error;
  return error instanceof Declined || cause === undefined || NOBODY_THERE.includes(Object(cause).code);
}

/** The header has seconds or a date. A date is taken against the server's own clock, where the reply gives that. */
function retryAfterMs(headers: Headers): number | undefined {
  const value = headers.get('Retry-After')?.trim() ?? '';
  const now = Date.parse(headers.get('Date') ?? '') || Date.now();
  const ms = /^\d+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - now;
  return ms > 0 ? ms : undefined;
}

/** For a reply whose status is not the one that was wanted. */
export function statusFailure({ status, headers }: Response): Busy | Declined {
  const answer = `the server answered HTTP ${status}`;
  const mayPass = status >= 500 || status === 408 || status === 429;
  return mayPass ? new Busy(answer, retryAfterMs(headers)) : new Declined(answer);
}

/** What the user is told of a download that has been given up. */
export function downloadFailure(name: string, error: unknown): PerdixError {
  const message = `Could not download ${name}: ${causeOf(error)}.`;
  if (error instanceof WrongSize) return new PerdixError('source', message);
  if (isAbsence(error)) return new Absent(message);
  return new Unreachable(message, error instanceof Busy ? error.retryAfterMs : undefined);
}

/**
 * A proxy, a captive portal or a server that restarts may answer 200 with a page of its own, or with nothing. No file
 * that Perdix reads starts like markup, so such a reply says nothing about the source's data.
 */
function substituteIn({ pieces, length, size }: Received): string | undefined {
  if (length === 0 && mostBytes(size) > 0) return 'an empty reply';
  const start = new TextDecoder().decode(concatenate(pieces.slice(0, 16).map((piece) => piece.subarray(0, 256))));
  return /^\s*<[!?a-z]/i.test(start) ? 'a web page in its place' : undefined;
}

/** What has come of one file, over all tries. */
class Received {
  pieces: Uint8Array[] = [];
  length = 0;

  constructor(
    readonly size: Size,
    readonly onBytes?: OnBytes,
  ) {}

  get overflowed(): boolean {
    return this.length > mostBytes(this.size);
  }

  add(piece: Uint8Array) {
    this.pieces.push(piece);
    this.length += piece.length;
    this.onBytes?.(piece.length);
  }

  clear() {
    this.pieces = [];
    this.length = 0;
  }
}

type Settings = Patience &
  HttpOptions & {
    /** The requests under way to one server. Each is told of the bytes that the others receive. */
    neighbours: Set<OnBytes>;
  };

/**
 * One request. `accept` sees the reply first, and throws if its body is not wanted. Downloads share the line, and a
 * browser queues those beyond six, so a request is not blamed for time in which its neighbours received bytes.
 */
function exchange(
  url: URL,
  init: RequestInit,
  accept: (response: Response) => void,
  received: Received,
  signal: AbortSignal,
  options: Settings,
): Promise<void> {
  const { stallMs, msPerByte, neighbours } = options;
  return scoped(signal, async (request) => {
    let deadline = performance.now() + stallMs;
    /** Undefined until its reply begins. */
    let lastByteAt: number | undefined;
    let timer = setTimeout(checkPace, stallMs);
    function checkPace() {
      const left = Math.min(deadline, (lastByteAt ?? Infinity) + stallMs) - performance.now();
      if (left > 0) timer = setTimeout(checkPace, Math.min(left, stallMs));
      else request.abort(new Error(TOO_SLOW));
    }
    function neighbourReceived(count: number) {
      deadline = Math.max(deadline, Math.min(deadline + count * msPerByte, performance.now() + stallMs));
    }
    neighbours.add(neighbourReceived);
    try {
      const response = await (options.fetch ?? fetch)(url, { ...init, ...ANONYMOUS, signal: request.signal });
      accept(response);
      for (const reader = response.body?.getReader(); reader && !received.overflowed;) {
        const { done, value } = await reader.read();
        if (done) break;
        received.add(value);
        lastByteAt = performance.now();
        deadline += value.length * msPerByte;
        for (const tell of neighbours) if (tell !== neighbourReceived) tell(value.length);
      }
    } finally {
      neighbours.delete(neighbourReceived);
      clearTimeout(timer);
    }
  });
}

function checkSize({ length, size }: Received) {
  const problem = sizeProblem(length, size);
  if (problem) throw new WrongSize(problem);
}

/** Asks for what is missing. A server that knows no ranges sends it all again. */
async function getRest(url: URL, received: Received, signal: AbortSignal, options: Settings): Promise<void> {
  const changes = 'changes' in received.size && received.size.changes;
  if (changes || received.length === mostBytes(received.size)) received.clear();
  const from = received.length;
  // The store is the cache: the browser's would hold the chain a second time. A file that changes is only revalidated.
  const cache = changes ? 'no-cache' : 'no-store';

  function accept(response: Response) {
    const { status, headers } = response;
    // A page can read this header only if the server exposes it. Without it, the file's hash will tell.
    const range = headers.get('Content-Range') ?? `bytes ${from}-`;
    if (status === 206 && range.startsWith(`bytes ${from}-`)) return;
    if (status === 200) return received.clear();
    const failure = statusFailure(response);
    if (failure instanceof Busy) throw failure;
    received.clear();
    // The server may have declined only the range.
    throw from > 0 ? new Error(failure.message) : failure;
  }
  const headers = from > 0 ? { Range: `bytes=${from}-` } : undefined;
  await exchange(url, { cache, headers }, accept, received, signal, options);
  const substitute = substituteIn(received);
  if (!substitute) return checkSize(received);
  received.clear();
  throw new Busy(`the server sent ${substitute}`);
}

/** A path is taken from `location`, unless it is a whole URL. */
export function httpFiles(location: string, given: HttpOptions = {}): ReadFile {
  const [root, options] = [mirrorRoot(location), { ...PATIENCE, ...given, neighbours: new Set<OnBytes>() }];
  return async (path, size, signal, onBytes) => {
    const received = new Received(size, onBytes);
    for (let retries = 0, furthest = 0; ; retries++) {
      try {
        await getRest(new URL(path, root), received, signal, options);
        return concatenate(received.pieces);
      } catch (error) {
        signal.throwIfAborted();
        if (error instanceof PerdixError) throw error;
        if (error instanceof WrongSize && !received.overflowed) received.clear();
        if (received.length >= furthest + PROGRESS_BYTES) [retries, furthest] = [0, received.length];
        const delay = options.retryDelaysMs[retries];
        const asked = error instanceof Busy ? error.retryAfterMs : undefined;
        const isFinal = received.overflowed || error instanceof Declined || (asked ?? 0) > LONGEST_PAUSE_MS;
        if (delay === undefined || isFinal) throw downloadFailure(path, error);
        await pause(Math.max(delay, asked ?? 0), signal);
      }
    }
  };
}

/** Undefined for a source that is not a mirror's or a gateway's URL. */
export const webFilesAt = (location: string) => (/^https?:\/\//i.test(location) ? httpFiles(location) : undefined);

export type Post = (
  path: string,
  body: { type: string; bytes: Uint8Array },
  signal: AbortSignal,
) => Promise<{ status: number; reply: Uint8Array }>;

const MAX_REPLY_BYTES = 64 * 1024;

/** Sends once: only the caller knows whether twice would do harm. */
export function httpPost(location: string, given: HttpOptions = {}): Post {
  const [root, options] = [mirrorRoot(location), { ...PATIENCE, ...given, neighbours: new Set<OnBytes>() }];
  return async (path, { type, bytes }, signal) => {
    const received = new Received({ atMost: MAX_REPLY_BYTES });
    const init = { method: 'POST', headers: { 'Content-Type': type }, body: bytes.slice(), redirect: 'error' } as const;
    let status = 0;
    try {
      await exchange(new URL(path, root), init, (response) => (status = response.status), received, signal, options);
      checkSize(received);
    } catch (error) {
      signal.throwIfAborted();
      throw error instanceof PerdixError ? error : new Unreachable(`Could not post to ${path}: ${causeOf(error)}.`);
    }
    return { status, reply: concatenate(received.pieces) };
  };
}
