// The chunk that holds the snapshot's block is the front's first and the proof's last. The front's download of it is
// kept in memory, so that the proof of the same sync need not download it again.
import type { Source } from '../sources/source';
import type { Download } from './catch-up';
import { keyOf } from './machine/listing';

export class SeamChunk {
  readonly #slot: number;
  readonly #byronEpochSlots: number;
  readonly #mostBytes: number;
  /** It stands in only for a download from the source that sent it, which thus gets the credit or the blame. */
  #kept: { source: Source; key: string; bytes: Uint8Array } | undefined;

  constructor(slot: number, byronEpochSlots: number, mostBytes: number) {
    this.#slot = slot;
    this.#byronEpochSlots = byronEpochSlots;
    this.#mostBytes = mostBytes;
  }

  readonly keeping =
    (download: Download): Download =>
    async (params, signal, onBytes) => {
      const { source, chunk } = params;
      const bytes = await download(params, signal, onBytes);
      if (this.#kept || bytes.length > this.#mostBytes) return bytes;
      const first = (await chunk.firstSlot(this.#byronEpochSlots)) ?? Infinity;
      if (first <= this.#slot) this.#kept = { source, key: keyOf(chunk), bytes };
      return bytes;
    };

  readonly using =
    (download: Download): Download =>
    async (params, signal, onBytes) => {
      const kept = this.#kept;
      if (kept?.source !== params.source || kept.key !== keyOf(params.chunk)) return download(params, signal, onBytes);
      this.#kept = undefined;
      return kept.bytes;
    };
}
