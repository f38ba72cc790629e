// Mends a damaged store: the engine rebuilds what it can from its own blocks, and the rest is downloaded again.
import type { Controls } from './sync-api';
import type { ChainState } from './chain-state';
import type { BlockRange } from '../protocol/values';
import type { NamedSource } from '../sources/source';
import { jointFailure } from './failures';
import { interruptible } from './interrupt';
import { overStore } from './progress';
import { refetch } from './refetch';

/** How soon blocks that no source had are asked for again. */
const RETRY_MS = 60_000;

export class Mender {
  /** What the last check found. */
  found: string | null = null;
  /** Why blocks are still missing. */
  warning: string | undefined;

  readonly #engine: ChainState;
  readonly #sources: NamedSource[];
  readonly #controls: Controls & { signal: AbortSignal };
  #wanted: BlockRange[] = [];
  #askedAt = -Infinity;

  constructor(engine: ChainState, sources: NamedSource[], controls: Controls & { signal: AbortSignal }) {
    this.#engine = engine;
    this.#sources = sources;
    this.#controls = controls;
  }

  /** Whether damage that the store reports is known, and only waits for a source. */
  get isWaiting(): boolean {
    return this.#wanted.length > 0;
  }

  get isDue(): boolean {
    return this.isWaiting && performance.now() - this.#askedAt >= RETRY_MS;
  }

  async mend() {
    const engine = this.#engine;
    const { signal, onProgress } = this.#controls;
    if (signal.aborted) return;
    const check = () => interruptible(engine, signal, () => engine.call('syncMend', { now: Date.now() }));
    const { found, wanted } = await overStore(await engine.call('status', {})).report({ engine, onProgress }, check);
    this.found = found;
    this.#wanted = wanted;
    await this.patch();
  }

  async patch() {
    const [wanted] = this.#wanted;
    const give = async (name: string, bytes: Uint8Array) => {
      const patch = () => this.#engine.call('syncPatch', { name }, bytes);
      this.#wanted = (await interruptible(this.#engine, this.#controls.signal, patch)).wanted;
      return this.#wanted[0] ?? null;
    };
    const failures = wanted ? await refetch(this.#engine, this.#sources, { ...this.#controls, wanted, give }) : [];
    this.#askedAt = performance.now();
    const cause = failures.length > 0 ? jointFailure(failures).message : 'No source gave them.';
    this.warning = this.isWaiting ? `Damaged blocks of the store are still to be fetched again. ${cause}` : undefined;
  }
}
