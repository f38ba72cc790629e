// Serves a chain's mirror as a live one, which gains the blocks of its tail one at a time, when the page says so.
import { EventEmitter, once } from 'node:events';
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { withEngine } from '../../../workers/platform/node';
import {
  chunkPath,
  headersPath,
  MANIFEST_PATH,
  parseManifest,
  rawEnd,
  TIP_PATH,
  tipAfter,
  type ChunkEntry,
  type Manifest,
} from '../../../workers/sources';

/** Blocks move from the tip file to the manifest so many at a time, which keeps that file about as large as mainnet's. */
const SETTLED_TOGETHER = 50;

export class Tail {
  readonly #manifest: Manifest;
  readonly #blocks: ChunkEntry[] = [];
  readonly #files = new Map<string, Uint8Array>();
  readonly #events = new EventEmitter();
  /** For each of the blocks, another with the same parent. */
  #rivals: ChunkEntry[] = [];
  #shown = 0;
  /** It is shown in place of the newest block. */
  #rival: ChunkEntry | undefined;
  #holding = false;
  #releasedAt = 0;
  #askedAt = 0;

  private constructor(manifest: Manifest) {
    this.#manifest = manifest;
  }

  /** `blocks` is a folder with a file for each. */
  static async after(mirror: string, blocks: string): Promise<Tail> {
    const tail = new Tail(parseManifest(readFileSync(join(mirror, MANIFEST_PATH))));
    await withEngine(async (engine) => {
      let offset = rawEnd(tail.#manifest.chunks);
      for (const name of readdirSync(blocks).sort()) {
        const options = { byronEpochSlots: 1, level: 3, dropTrailing: false };
        const { result, bytes } = await engine.exchange('pack', options, readFileSync(join(blocks, name)));
        const { chunk, headers, rawSize, firstSlot, lastSlot, lastHash } = result;
        tail.#files.set(chunkPath(chunk), bytes.subarray(0, chunk.size));
        tail.#files.set(headersPath(headers), bytes.subarray(chunk.size));
        tail.#blocks.push({ ...chunk, headers, offset, rawSize, blocks: 1, firstSlot, lastSlot, lastHash });
        offset += rawSize;
      }
    });
    return tail;
  }

  takeRivals(rivals: Tail) {
    for (const [path, bytes] of rivals.#files) this.#files.set(path, bytes);
    this.#rivals = rivals.#blocks.map((rival, at) => ({ ...rival, offset: this.#blocks[at]!.offset }));
  }

  /** Goes back to the mirror's own blocks. */
  rewind() {
    this.#shown = 0;
    this.#rival = undefined;
    this.release();
  }

  /**
   * Resolves with the next block's hash once a client is asking for the tip file, which is then kept waiting. So the
   * time that the client would have slept between two looks can be left out of a measurement.
   */
  async hold(): Promise<string | null> {
    this.#holding = true;
    await once(this.#events, 'asked');
    this.#rival = undefined;
    return this.#blocks[this.#shown++]?.lastHash ?? null;
  }

  /** As `hold`, with the next block's rival. The `hold` after it brings a fork of two blocks, which takes the rival back. */
  async holdRival(): Promise<string | null> {
    await this.hold();
    this.#rival = this.#rivals[this.#shown - 1];
    return this.#rival?.lastHash ?? null;
  }

  /** Lets the client have the block. */
  release() {
    this.#holding = false;
    this.#releasedAt = performance.now();
    this.#events.emit('released');
  }

  /** The milliseconds from the last release until the client asked for the block itself. */
  lag(): number {
    return this.#askedAt - this.#releasedAt;
  }

  /** Undefined for a file that is as the mirror's folder has it. */
  async read(path: string): Promise<Uint8Array | string | undefined> {
    if (path === TIP_PATH && this.#holding) {
      this.#events.emit('asked');
      await once(this.#events, 'released');
    }
    if (this.#files.has(path)) this.#askedAt = performance.now();
    const settled = this.#shown - (this.#shown % SETTLED_TOGETHER);
    const chunks = [...this.#manifest.chunks, ...this.#blocks.slice(0, settled)];
    if (path === MANIFEST_PATH) return JSON.stringify({ ...this.#manifest, live: true, chunks });
    const recent = this.#blocks.slice(settled, this.#shown);
    if (path === TIP_PATH) return JSON.stringify(tipAfter(chunks, this.#rival ? recent.with(-1, this.#rival) : recent));
    return this.#files.get(path);
  }
}
