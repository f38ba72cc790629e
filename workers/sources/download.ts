// A file over HTTP that is too large to hold, as a stream. A connection that breaks or stalls is taken up again from the
// byte at which it stopped. The reader sets the pace, so only the time spent waiting for the server counts against it.
import { PerdixError } from '../base/errors';
import { ANONYMOUS, Busy, Declined, PATIENCE, PROGRESS_BYTES, TOO_SLOW, downloadFailure, statusFailure } from './http';
import type { HttpOptions } from './http';
import { Unreachable } from './source';
import { onAbort, pause } from './waiting';

/** Giving up throws away all that has arrived, so a download that is under way waits longer for its server. */
const RESUME_DELAYS_MS = [200, 800, 2000, 5000];
const LONGEST_PAUSE_MS = 30_000;

export class Download {
  /** As the server states it, once that has answered. */
  size: number | null = null;
  readonly #url: URL;
  readonly #name: string;
  readonly #options: typeof PATIENCE & HttpOptions;
  readonly #resumeDelaysMs: number[];
  #tag: string | null = null;

  /** `name` is for messages. */
  constructor(url: URL, name: string, options: HttpOptions = {}) {
    this.#url = url;
    this.#name = name;
    this.#options = { ...PATIENCE, ...options };
    this.#resumeDelaysMs = options.retryDelaysMs ?? RESUME_DELAYS_MS;
  }

  async *read(signal: AbortSignal): AsyncGenerator<Uint8Array> {
    let received = 0;
    for (let retries = 0, furthest = 0; ; retries++) {
      try {
        for await (const piece of this.#request(received, signal)) {
          received += piece.length;
          yield piece;
        }
        return;
      } catch (error) {
        signal.throwIfAborted();
        if (error instanceof PerdixError) throw error;
        if (received >= furthest + PROGRESS_BYTES) [retries, furthest] = [0, received];
        const delay = (furthest > 0 ? this.#resumeDelaysMs : this.#options.retryDelaysMs)[retries];
        const asked = (error instanceof Busy && error.retryAfterMs) || 0;
        if (delay === undefined || error instanceof Declined || asked > LONGEST_PAUSE_MS) {
          if (received === 0) throw downloadFailure(this.#name, error);
          const { message } = downloadFailure(this.#name, error);
          throw new Unreachable(`${message} It broke off after ${received} bytes, and could not be resumed.`);
        }
        await pause(Math.max(delay, asked), signal);
      }
    }
  }

  /** The file's last bytes, once its size is known. Undefined unless the server gives just those. */
  async ending(count: number, signal: AbortSignal): Promise<Uint8Array | undefined> {
    if (this.size === null || this.size < count) return undefined;
    const bytes: number[] = [];
    try {
      for await (const piece of this.#request(this.size - count, signal, { needsRange: true })) {
        if (bytes.length + piece.length > count) return undefined;
        bytes.push(...piece);
      }
    } catch {
      signal.throwIfAborted();
      return undefined;
    }
    return bytes.length === count ? Uint8Array.from(bytes) : undefined;
  }

  /** The bytes from `from` on. A server that knows no ranges sends the earlier ones too, and they are dropped. */
  async *#request(from: number, signal: AbortSignal, { needsRange = false } = {}): AsyncGenerator<Uint8Array> {
    signal.throwIfAborted();
    const { stallMs, msPerByte, fetch: ownFetch = fetch } = this.#options;
    const request = new AbortController();
    const forget = onAbort(signal, () => request.abort(signal.reason));
    let allowanceMs = stallMs;
    async function waitFor<T>(answer: Promise<T>): Promise<T> {
      const began = performance.now();
      const timer = setTimeout(() => request.abort(new Error(TOO_SLOW)), allowanceMs);
      try {
        return await answer;
      } catch (error) {
        throw request.signal.aborted ? request.signal.reason : error;
      } finally {
        clearTimeout(timer);
        allowanceMs -= performance.now() - began;
      }
    }

    try {
      const headers = from > 0 ? { Range: `bytes=${from}-` } : undefined;
      const init = { ...ANONYMOUS, cache: 'no-store', headers, signal: request.signal } as const;
      const response = await waitFor(ownFetch(this.#url, init));
      let unwanted = from - this.#startOf(response, from);
      if (needsRange && unwanted > 0) return;
      allowanceMs = stallMs;
      for (const reader = response.body?.getReader(); reader;) {
        const { done, value } = await waitFor(reader.read());
        if (done) break;
        allowanceMs = Math.min(allowanceMs + value.length * msPerByte, stallMs);
        if (value.length > unwanted) yield value.subarray(unwanted);
        unwanted = Math.max(unwanted - value.length, 0);
      }
    } finally {
      forget();
      request.abort();
    }
  }

  /** Where in the file a reply starts. Throws unless it is a part of the same file as before. */
  #startOf(response: Response, from: number): number {
    const { status, headers } = response;
    // A page can read this header only if the server exposes it. Without it, the file's checksums will tell.
    const isRest = status === 206 && (headers.get('Content-Range') ?? `bytes ${from}-`).startsWith(`bytes ${from}-`);
    if (status !== 200 && !isRest) throw statusFailure(response);
    // The length and the tag of a reply that the server has compressed are not those of the file.
    const stated = (name: string) => (headers.has('Content-Encoding') ? null : headers.get(name));
    if (from === 0) {
      this.size = Number(stated('Content-Length')) || null;
      this.#tag = stated('ETag');
    } else if (this.#tag !== null && this.#tag !== (stated('ETag') ?? this.#tag)) {
      throw new Declined('the file has changed on the server');
    }
    return isRest ? from : 0;
  }
}
