// Hands a snapshot's bytes to the engine in pieces of a useful size. The next pieces are read while the engine works.
import type { Engine } from '../engine/engine';
import type { NodeFile } from '../protocol/start-methods';

const PIECE_BYTES = 4 * 1024 * 1024;
const MOST_WAITING = 4;
/** The bytes of a slow download are passed on after this time, so that a wrong file is soon refused. */
const GATHERING_MS = 200;

export class Feeder {
  readonly #engine: Pick<Engine, 'call'>;
  readonly #onRead: (count: number) => void;
  readonly #onFailure: (error: unknown) => void;
  /** The engine copies it when it is called, so one is enough. */
  readonly #buffer = new Uint8Array(PIECE_BYTES);
  #gathered = 0;
  #sentAt = -Infinity;
  readonly #waiting: Promise<void>[] = [];

  /** `onRead` is told of the bytes that the engine has read. `onFailure` is called as soon as it refuses some. */
  constructor(engine: Pick<Engine, 'call'>, onRead: (count: number) => void, onFailure: (error: unknown) => void) {
    this.#engine = engine;
    this.#onRead = onRead;
    this.#onFailure = onFailure;
  }

  /** `file` is for a node's snapshot. */
  async feedFile(pieces: AsyncIterable<Uint8Array>, file: NodeFile | undefined, signal: AbortSignal) {
    if (file) await this.#send(new Uint8Array(), file);
    for await (const piece of pieces) {
      for (let rest = piece; rest.length > 0;) {
        signal.throwIfAborted();
        rest = rest.subarray(await this.#take(rest));
      }
    }
    await this.#flush();
  }

  /** Resolves once the engine has read everything. */
  async drain() {
    await Promise.all(this.#waiting.splice(0));
  }

  /** Resolves with the number of bytes that it took. */
  async #take(bytes: Uint8Array): Promise<number> {
    const taken = bytes.subarray(0, PIECE_BYTES - this.#gathered);
    if (taken.length === PIECE_BYTES) {
      await this.#send(taken);
    } else {
      this.#buffer.set(taken, this.#gathered);
      this.#gathered += taken.length;
      if (this.#gathered === PIECE_BYTES || performance.now() - this.#sentAt >= GATHERING_MS) await this.#flush();
    }
    return taken.length;
  }

  async #flush() {
    const bytes = this.#buffer.subarray(0, this.#gathered);
    this.#gathered = 0;
    if (bytes.length > 0) await this.#send(bytes);
  }

  async #send(bytes: Uint8Array, file?: NodeFile) {
    const { length } = bytes;
    const read = this.#engine.call('startFeed', { file }, bytes).then(() => this.#onRead(length));
    read.catch(this.#onFailure);
    this.#waiting.push(read);
    if (length > 0) this.#sentAt = performance.now();
    if (this.#waiting.length > MOST_WAITING) await this.#waiting.shift();
  }
}
