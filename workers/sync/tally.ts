// A sync of a provisional store has several parts, each with its own count of what the sources have sent.
import type { SyncResult } from './sync-api';

export class Tally {
  /** By source. */
  readonly #transferred = new Map<string, number>();

  add({ sources = [] }: SyncResult) {
    for (const { source, transferred } of sources) this.#transferred.set(source, this.#of(source) + transferred);
  }

  /** The result, with what the other parts have downloaded. */
  addTo(result: SyncResult): SyncResult {
    const sources = result.sources?.map((each) => ({ ...each, transferred: each.transferred + this.#of(each.source) }));
    return { ...result, sources };
  }

  #of(source: string): number {
    return this.#transferred.get(source) ?? 0;
  }
}
