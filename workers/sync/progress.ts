// Joins what the downloads and the engine's stages have done, and tells a listener a few times a second.
import type { Controls, SourceReport, SyncProgress } from './sync-api';
import type { ChainState } from './chain-state';
import type { SourceChunk } from '../sources/source';
import { ticking } from '../sources/waiting';
import type { StageProgress, Status } from '../protocol/types';

const INTERVAL_MS = 250;

/** Seconds until now, or until a moment by `performance.now`. */
export type Stopwatch = (until?: number) => number;

export function stopwatch(): Stopwatch {
  const began = performance.now();
  return (until = performance.now()) => Math.round(until - began) / 1000;
}

/** Of one piece of work, which may take several rounds. */
export class Progress {
  source = '';
  totalBytes = 0;
  readonly downloaded = { slot: 0, bytes: 0, transferred: 0 };
  /** What the rounds that have ended came to. */
  readonly #done = { slot: 0, bytes: 0 };
  readonly #seconds = stopwatch();
  /** What was done before this work began, so that a job that resumes does not seem to start again. */
  earlierBytes: number;

  constructor(earlierBytes: number) {
    this.earlierBytes = earlierBytes;
  }

  /** A round begins, with these chunks still to come. */
  expect(source: string, chunks: SourceChunk[]) {
    this.source = source;
    this.downloaded.bytes = this.#done.bytes;
    this.totalBytes = chunks.reduce((sum, chunk) => sum + chunk.rawSize, this.#done.bytes);
  }

  loaded({ hash, last, rawSize }: SourceChunk, bytes: Uint8Array | undefined) {
    this.downloaded.slot = Math.max(this.downloaded.slot, last?.slot ?? 0);
    // Mithril gives only the average size of its chunks, and the engine's stages count their real bytes.
    this.downloaded.bytes += hash === undefined && bytes ? bytes.length : rawSize;
    this.downloaded.transferred += bytes?.length ?? 0;
  }

  reach(slot: number, moreBytes: number) {
    this.#done.slot = slot;
    this.#done.bytes += Math.max(moreBytes, 0);
  }

  /** Reports until `work` is done. `engine` is left out for work that its stages say nothing about. */
  async report<T>(
    { engine, onProgress, sources }: Controls & { engine?: ChainState; sources?: () => SourceReport[] },
    work: () => Promise<T>,
  ): Promise<T> {
    if (!onProgress) return work();
    return ticking(INTERVAL_MS, () => onProgress({ ...this.read(engine), sources: sources?.() }), work);
  }

  read(engine?: ChainState): SyncProgress {
    const running = engine?.progress;
    const stage = (name: keyof StageProgress) =>
      running ? { slot: running[name].slot, bytes: this.#done.bytes + running[name].bytes } : { ...this.#done };
    return {
      source: this.source,
      totalBytes: this.totalBytes,
      earlierBytes: this.earlierBytes,
      downloaded: { ...this.downloaded },
      stages: {
        parsed: stage('parsed'),
        applied: stage('applied'),
        verified: stage('verified'),
        committed: stage('committed'),
      },
      seconds: this.#seconds(),
    };
  }
}

/** For work that reads the store's own chain. */
export function overStore({ tip, chainBytes }: Status): Progress {
  const progress = new Progress(0);
  progress.totalBytes = chainBytes;
  Object.assign(progress.downloaded, { slot: tip?.slot ?? 0, bytes: chainBytes });
  return progress;
}
