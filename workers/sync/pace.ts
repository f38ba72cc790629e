// How fast a source delivers. Only time in which something is asked of it counts.

/** The time over which the past fades from `speed`. */
const MEMORY_MS = 2000;

export class Pace {
  /** Requests under way. */
  requests = 0;
  bytes = 0;
  #busyMs = 0;
  /** A source that has not been tried counts as fast, so that it will be. */
  #recent = { bytes: 64_000, ms: 1 };
  #updated = performance.now();

  get busyMs(): number {
    this.#update();
    return this.#busyMs;
  }

  /** Bytes a millisecond. */
  get speed(): number {
    this.#update();
    return this.#recent.bytes / this.#recent.ms;
  }

  count(bytes: number) {
    this.#update();
    this.bytes += bytes;
    this.#recent.bytes += bytes;
  }

  async time<T>(request: () => Promise<T>): Promise<T> {
    this.#update();
    this.requests++;
    try {
      return await request();
    } finally {
      this.#update();
      this.requests--;
    }
  }

  #update() {
    const now = performance.now();
    const elapsed = this.requests > 0 ? now - this.#updated : 0;
    const kept = Math.exp(-elapsed / MEMORY_MS);
    this.#recent = { bytes: this.#recent.bytes * kept, ms: this.#recent.ms * kept + MEMORY_MS * (1 - kept) };
    this.#busyMs += elapsed;
    this.#updated = now;
  }
}
