// A mirror's files over HTTP. A server may be slow, dead or hostile, so a reply that stalls, trickles or runs past its
// promised size is cut off. Only a failure that may pass is tried again.
import { PerdixError } from '../client-api';
import { mostBytes, sizeProblem, type ReadFile, type Size } from './source';

export interface Patience {
  /** How long a server may send nothing. */
  stallMs: number;
  /** Beyond `stallMs`, the time that each byte received earns a download. */
  msPerByte: number;
  /** One for each retry. */
  retryDelaysMs: number[];
}

/** A download must average 4 kB/s. */
const PATIENCE: Patience = { stallMs: 15_000, msPerByte: 0.25, retryDelaysMs: [200, 800] };

/** A failure that another try would meet too. */
class LastingFailure extends Error {}

function mirrorRoot(location: string): URL {
  const root = URL.canParse(location) ? new URL(location) : undefined;
  if (!root || !['http:', 'https:'].includes(root.protocol)) {
    throw new PerdixError('input', 'This is not the URL of a mirror, which starts with http:// or https://.');
  }
  if (root.username || root.password) throw new PerdixError('input', "A mirror's URL cannot hold a user or password.");
  root.pathname = root.pathname.replace(/\/(manifest\.json)?$|$/, '/');
  return root;
}

async function readBody(response: Response, size: Size, onBytes: (total: number) => void): Promise<Uint8Array> {
  const pieces: Uint8Array[] = [];
  let length = 0;
  const reader = response.body?.getReader();
  while (reader && length <= mostBytes(size)) {
    const { done, value } = await reader.read();
    if (done) break;
    pieces.push(value);
    onBytes((length += value.length));
  }
  const problem = sizeProblem(length, size);
  if (problem) throw length > mostBytes(size) ? new LastingFailure(problem) : new Error(problem);
  const bytes = new Uint8Array(length);
  let filled = 0;
  for (const piece of pieces) {
    bytes.set(piece, filled);
    filled += piece.length;
  }
  return bytes;
}

async function download(url: URL, size: Size, signal: AbortSignal, patience: Patience): Promise<Uint8Array> {
  const request = new AbortController();
  const stop = () => request.abort(signal.reason);
  const began = performance.now();
  let timer: ReturnType<typeof setTimeout> | undefined;
  const watch = (received: number) => {
    const earned = began + patience.stallMs + received * patience.msPerByte - performance.now();
    const tooSlow = () => request.abort(new Error('the server stopped answering, or is too slow'));
    clearTimeout(timer);
    timer = setTimeout(tooSlow, Math.min(patience.stallMs, earned));
  };
  signal.throwIfAborted();
  signal.addEventListener('abort', stop);
  try {
    watch(0);
    // The store is the cache: the browser's would hold the chain a second time.
    const options = { cache: 'no-store', credentials: 'omit', referrerPolicy: 'no-referrer' } as const;
    const response = await fetch(url, { ...options, signal: request.signal });
    if (response.ok) return await readBody(response, size, watch);
    const mayPass = response.status >= 500 || response.status === 408 || response.status === 429;
    throw new (mayPass ? Error : LastingFailure)(`the server answered HTTP ${response.status}`);
  } catch (error) {
    throw request.signal.aborted ? request.signal.reason : error;
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', stop);
    request.abort();
  }
}

/** `fetch` fails with a bare TypeError. Node puts the cause inside it, and a browser keeps it to itself. */
function causeOf(error: unknown): string {
  if (!(error instanceof TypeError)) return error instanceof Error ? error.message : String(error);
  const cause: (Error & { code?: string }) | undefined = error.cause instanceof Error ? error.cause : undefined;
  if (cause) return `the connection failed (${cause.message || cause.code})`;
  return 'the connection failed, or the server does not allow requests from other origins (CORS)';
}

export function httpFiles(location: string, patience = PATIENCE): ReadFile {
  const root = mirrorRoot(location);
  return async (path, size, signal) => {
    for (let attempt = 0; ; attempt++) {
      try {
        return await download(new URL(path, root), size, signal, patience);
      } catch (error) {
        signal.throwIfAborted();
        const delay = patience.retryDelaysMs[attempt];
        if (delay === undefined || error instanceof LastingFailure) {
          throw new PerdixError('source', `Could not download ${path}: ${causeOf(error)}.`);
        }
        await new Promise((resume) => setTimeout(resume, delay));
      }
    }
  };
}
