// How far a transfer downloads ahead of the engine. The window grows while the engine waits for the network, and
// shrinks again while chunks wait for the engine, so memory is spent only where it buys speed.

const MIB = 1024 * 1024;
const LEAST_BYTES = 64 * MIB;
/** Mithril's own client has as many downloads in flight. */
const MOST_DOWNLOADS = 20;
/** The window doubles each time that the engine has waited for so long. */
const DOUBLING_MS = 200;
const MOST_DOUBLINGS = 4;
/** What a chunk that was there in time takes off the wait. */
const RELIEF_MS = 25;

/** The most bytes that may be on their way to the engine, for its memory setting in MiB. */
export const windowLimit = (memory: number) => Math.max((memory / 8) * MIB, LEAST_BYTES);

export class DownloadWindow {
  #waitedMs = 0;

  constructor(
    readonly limit: number,
    readonly mostDownloads = () => MOST_DOWNLOADS,
  ) {}

  get bytes(): number {
    return Math.min(LEAST_BYTES * this.#growth, this.limit);
  }

  downloads(sources: number): number {
    return Math.min(Math.floor((2 + 2 * sources) * this.#growth), this.mostDownloads());
  }

  engineWaited(ms: number) {
    this.#waitedMs = Math.min(this.#waitedMs + ms, MOST_DOUBLINGS * DOUBLING_MS);
  }

  chunkWasReady() {
    this.#waitedMs = Math.max(this.#waitedMs - RELIEF_MS, 0);
  }

  get #growth(): number {
    return 2 ** (this.#waitedMs / DOUBLING_MS);
  }
}
