// Saves accounts' books between launches. A copy only saves time: the engine checks its cursor against the store before
// anything of it is shown, and one that is missing, damaged or cannot be written is simply done without.
import type { Blobs } from '../../records/blobs';
import type { Contents } from './book';
import { readCopy, writeCopy } from './copy-file';
import { copyName } from './copy-names';
import type { Update } from './update';

/** The engine gives fewer transactions and outputs than this in no time. */
const LEAST_WORK = 100;
/** A copy is written whole, so a large one waits for at least this part of it to be new. */
const LEAST_SHARE = 1 / 1000;
/** The wait after a copy was written is this many times what that took. */
const REST_FACTOR = 30;
const LEAST_REST_MS = 10_000;

export interface CopiesHost {
  blobs: Blobs;
  /** The name of the client's network among the user's. */
  network: string;
  /** Runs `write` unless the account of this name has been removed, and keeps it from being removed meanwhile. */
  unlessRemoved(scope: string, write: () => Promise<void>): Promise<void>;
}

/** How far one account's saved copy lags behind its book. */
interface Lag {
  work: number;
  isSaved: boolean;
  /** By `performance.now()`. */
  restsUntil: number;
  /** Set while a save is due. */
  due?: { contents: Contents; timer: ReturnType<typeof setTimeout> };
}

/** An account is named by its scope (../saved.ts). */
export class Copies {
  readonly #host: CopiesHost;
  readonly #lags = new Map<string, Lag>();
  readonly #writing = new Set<Promise<void>>();
  #isClosed = false;

  constructor(host: CopiesHost) {
    this.#host = host;
  }

  async load(scope: string): Promise<Contents | undefined> {
    const file = await this.#host.blobs.read(copyName(scope, this.#host.network)).catch(() => undefined);
    this.#drop(scope);
    this.#lags.set(scope, { work: 0, isSaved: file !== undefined, restsUntil: 0 });
    return file && readCopy(file);
  }

  /** Soon saves the `contents`, which have just had this update, if that is worth it. */
  follow(scope: string, contents: Contents, update: Update): void {
    const lag = this.#lags.get(scope);
    if (!lag || this.#isClosed) return;
    // What a saved copy has in vain would be read again at every launch.
    lag.work += lag.isSaved && update.takesBack ? Infinity : update.work;
    const size = contents.transactions.length + contents.outputs.size;
    if (lag.due || lag.work < Math.max(LEAST_WORK, size * LEAST_SHARE)) return;
    const timer = setTimeout(() => this.#save(scope, lag), Math.max(lag.restsUntil - performance.now(), 0));
    // Under Node, this must not keep a program running.
    Object(timer).unref?.();
    lag.due = { contents, timer };
  }

  /** Deletes those whose scope starts with `prefix`. */
  async remove(prefix: string): Promise<void> {
    const { blobs } = this.#host;
    for (const name of await blobs.names()) if (name.startsWith(prefix)) await blobs.remove(name);
    for (const scope of this.#lags.keys()) if (scope.startsWith(prefix)) this.#drop(scope);
  }

  /** Writes those that are due. */
  async close(): Promise<void> {
    this.#isClosed = true;
    for (const [scope, lag] of this.#lags) this.#save(scope, lag);
    await Promise.all(this.#writing);
  }

  #drop(scope: string): void {
    clearTimeout(this.#lags.get(scope)?.due?.timer);
    this.#lags.delete(scope);
  }

  #save(scope: string, lag: Lag): void {
    if (!lag.due) return;
    const { contents, timer } = lag.due;
    clearTimeout(timer);
    Object.assign(lag, { work: 0, isSaved: true, due: undefined, restsUntil: performance.now() + LEAST_REST_MS });
    const write = async () => {
      const began = performance.now();
      await this.#host.blobs.write(copyName(scope, this.#host.network), await writeCopy(contents));
      lag.restsUntil = Math.max(lag.restsUntil, began + REST_FACTOR * (performance.now() - began));
    };
    const writing = this.#host.unlessRemoved(scope, write).catch(() => {});
    this.#writing.add(writing);
    void writing.then(() => this.#writing.delete(writing));
  }
}
