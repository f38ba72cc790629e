// Removes the files that a mirror no longer names, once the readers who saw them named have had time to fetch them.
import { blockFilesOf, headersPath, type ChunkEntry } from '../../workers/sources';
import type { MirrorFolder } from './mirror-folder';

const filesOf = (chunk: ChunkEntry) => [...blockFilesOf(chunk).map(({ path }) => path), headersPath(chunk.headers)];

export class Sweeper {
  readonly #folder: MirrorFolder;
  readonly #graceMs: number;
  /** Each file, and since when it has not been named. */
  readonly #files = new Map<string, number | null>();

  constructor(folder: MirrorFolder, graceMs: number, files: string[]) {
    this.#folder = folder;
    this.#graceMs = graceMs;
    for (const file of files) this.#files.set(file, null);
  }

  note(chunk: ChunkEntry) {
    for (const file of filesOf(chunk)) this.#files.set(file, null);
  }

  /** `chunks` are all that the manifest and the tip file now name. */
  async sweep(chunks: ChunkEntry[]) {
    const named = new Set(chunks.flatMap(filesOf));
    const now = performance.now();
    for (const [file, since] of this.#files) {
      if (named.has(file)) {
        this.#files.set(file, null);
      } else if (now - (since ?? now) < this.#graceMs) {
        this.#files.set(file, since ?? now);
      } else {
        await this.#folder.remove(file);
        this.#files.delete(file);
      }
    }
  }
}
