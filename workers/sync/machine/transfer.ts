// Downloads the chunks that one source, the leader, lists, and offers them to the engine in order.
//
// Each chunk comes from any source that lists the same file, and whoever sends bytes without its hash is blamed for
// them. What a chunk with the right hash holds is the leader's doing alone.
import type { PerdixError } from '../../base/errors';
import type { SourceChunk } from '../../sources/source';
import type { DownloadWindow } from './download-window';
import type { Request, Requests } from './requests';
import type { SourcePool } from './source-pool';
import { noteSound } from './spot-checks';
import type { TrackedSource } from './tracked-source';

/** How often downloads are checked for being overdue. */
const TICK_MS = 250;
/** No chunk is asked of a second source sooner. */
const OVERDUE_MS = 1000;
/** How many times faster a source must look to take over from another. */
const SPEED_MARGIN = 4;
/** However small the chunks are, no more than these are started ahead of the engine. */
const MOST_AHEAD = 256;
/** Sizes may be estimates or lies. Downloads are put off once the real bytes exceed the limit by this factor. */
const OVERRUN = 1.25;

/** How long a leader may usually keep the engine waiting, before a source with other chunks may take over. */
export const GRACE_MS = 3000;
export type Grace = { inAllMs: number } | { forOneChunkMs: number };

export interface TransferPlan {
  leader: TrackedSource;
  chunks: SourceChunk[];
  /** The hashes of chunks that are offered without their bytes. */
  held?: ReadonlySet<string | undefined>;
  /** The chunks whose witnesses are not downloaded. */
  withoutWitnesses?: ReadonlySet<SourceChunk>;
  /** The slot that the store has reached before the chunks. */
  fromSlot: number;
  grace: Grace;
  window: DownloadWindow;
  onLoaded(chunk: SourceChunk, bytes: Uint8Array | undefined): void;
}

/** `abandoned`: the sources at fault have failed or been penalized, so a leader has to be chosen again. */
export type TransferEnd = { end: 'delivered' | 'abandoned' } | { end: 'failed'; failure: PerdixError };

interface Download {
  chunk: SourceChunk;
  state: 'queued' | 'running' | 'loaded' | 'failed';
  bytes?: Uint8Array;
  /** The most that one source has sent of it so far. */
  received: number;
  /** The sources that have been asked, in order. Each is asked once at most. */
  asked: TrackedSource[];
  askedAt: number;
  running: Map<TrackedSource, Request>;
}

export class Transfer {
  /** Set once it is over, and none of its requests is under way. */
  outcome: TransferEnd | undefined;
  /** The chunks that the leader itself has sent whole and the engine has been offered. */
  readonly sentByLeader = new Set<SourceChunk>();

  readonly #requests: Requests;
  readonly #pool: SourcePool;
  readonly #plan: TransferPlan;
  /** The chunks from the next to be offered on, as far as they have been started. */
  readonly #downloads: Download[] = [];
  #offered = 0;
  #isOffering = false;
  /** How long the engine has waited in all, and for the chunk that it waits for now. */
  readonly #waited = { inAllMs: 0, forOneChunkMs: 0 };
  #waitingSince: number | undefined;
  /** The size of the last chunk whose listing only estimated it. */
  #recentSize = 0;

  constructor(requests: Requests, pool: SourcePool, plan: TransferPlan) {
    this.#requests = requests;
    this.#pool = pool;
    this.#plan = plan;
  }

  advance() {
    if (this.outcome) return;
    const { now } = this.#requests;
    const hasWaited = this.#countWait();
    this.#keepWithinLimit();
    this.#startDownloads();
    if (!this.#isOffering) {
      const [next] = this.#downloads;
      if (!next) return this.#end({ end: 'delivered' });
      if (next.state === 'failed') return this.#end({ end: 'abandoned' });
      if (next.state === 'loaded') {
        if (!hasWaited) this.#plan.window.chunkWasReady();
        this.#offer(next);
      } else if (this.#isLeaderOutrun(next.chunk)) {
        this.#plan.leader.penalizeSlowness();
        return this.#end({ end: 'abandoned' });
      } else {
        this.#waitingSince = now;
      }
    }
    for (const download of this.#downloads) if (download.state === 'running') this.#askAnotherIfOverdue(download);
    this.#requests.wakeAt(now + TICK_MS);
  }

  #countWait(): boolean {
    if (this.#waitingSince === undefined) return false;
    const ms = this.#requests.now - this.#waitingSince;
    this.#waited.inAllMs += ms;
    this.#waited.forOneChunkMs += ms;
    this.#plan.window.engineWaited(ms);
    this.#waitingSince = undefined;
    return true;
  }

  #offer({ chunk, bytes }: Download) {
    this.#isOffering = true;
    this.#waited.forOneChunkMs = 0;
    const answered = ({ more }: { more: boolean }) => {
      this.#isOffering = false;
      this.#offered++;
      this.#downloads.shift();
      if (!more) this.#end({ end: 'delivered' });
    };
    const failed = (failure: PerdixError) => this.#end({ end: 'failed', failure });
    this.#requests.start('offer', { chunk, bytes }, { answered, failed });
  }

  #end(outcome: TransferEnd) {
    for (const download of this.#downloads.splice(0)) this.#cancel(download);
    this.outcome = outcome;
  }

  /** The memory that a download takes, or will take. */
  #sizeOf({ chunk, state, bytes, received }: Download): number {
    if (state === 'loaded') return bytes?.length ?? 0;
    return Math.max(chunk.size, received, chunk.hash === undefined ? this.#recentSize : 0);
  }

  #bytesInUse(): number {
    return this.#downloads.reduce((sum, each) => sum + (each.state === 'queued' ? 0 : this.#sizeOf(each)), 0);
  }

  #keepWithinLimit() {
    const realSize = ({ state, bytes, received }: Download) => (state === 'running' ? received : (bytes?.length ?? 0));
    let excess = this.#downloads.reduce((sum, each) => sum + realSize(each), -OVERRUN * this.#plan.window.limit);
    for (const download of this.#downloads.slice(1).reverse()) {
      if (excess <= 0) return;
      if (download.state !== 'running') continue;
      excess -= download.received;
      this.#cancel(download);
      Object.assign(download, { state: 'queued', asked: [] });
    }
  }

  /** The chunk that the engine needs next is always started, even if it is larger than the window. */
  #startDownloads() {
    const { chunks, window } = this.#plan;
    let room = window.bytes - this.#bytesInUse();
    let slots = window.downloads(this.#pool.all.length) - this.#downloads.filter(isRunning).length;
    for (let index = 0, chunk; index < MOST_AHEAD && (chunk = chunks[this.#offered + index]); index++) {
      const download = (this.#downloads[index] ??= newDownload(chunk));
      if (download.state === 'queued') {
        room -= this.#sizeOf(download);
        if (index > 0 && (room < 0 || slots <= 0)) return;
        slots--;
        if (this.#plan.held?.has(chunk.hash)) this.#loaded(download, undefined);
        else this.#askNext(download);
      }
      if (download.state === 'failed') return;
    }
  }

  /** A source with a verdict against it is not asked for another source's chunks. */
  #copyAt(source: TrackedSource, chunk: SourceChunk): SourceChunk | undefined {
    if (source === this.#plan.leader) return source.listing && chunk;
    return source.verdict ? undefined : source.copyOf(chunk);
  }

  /** An idle source comes first, so that all are used, and then the one that will be done soonest. */
  #nextHolder({ chunk, asked }: Download): TrackedSource | undefined {
    const isIdle = ({ throughput }: TrackedSource) => Number(throughput.requests === 0);
    return this.#pool.all
      .filter((source) => !asked.includes(source) && this.#copyAt(source, chunk))
      .sort((a, b) => a.penalty - b.penalty || isIdle(b) - isIdle(a) || this.#msPerByte(a) - this.#msPerByte(b))[0];
  }

  /** What one more download could expect of a source, beside those that it has. */
  #msPerByte({ throughput }: TrackedSource): number {
    return (throughput.requests + 1) / throughput.speed(this.#requests.now);
  }

  #askAnotherIfOverdue(download: Download) {
    const waited = this.#requests.now - download.askedAt;
    const other = waited > OVERDUE_MS && this.#nextHolder(download);
    if (other && waited > SPEED_MARGIN * download.chunk.size * this.#msPerByte(other)) this.#askNext(download);
  }

  #askNext(download: Download) {
    const source = this.#nextHolder(download);
    if (!source) {
      if (download.running.size === 0) download.state = 'failed';
      return;
    }
    const chunk = this.#copyAt(source, download.chunk) ?? download.chunk;
    // With a single source there is no question of blame, and the engine checks the hash anyway.
    const checkHash = this.#pool.all.length > 1 && chunk.hash !== undefined;
    const withoutWitnesses = this.#plan.withoutWitnesses?.has(download.chunk);
    let received = 0;
    const request = source.request(
      'download',
      { chunk, checkHash, withoutWitnesses },
      {
        received: (count) => (download.received = Math.max(download.received, (received += count))),
        answered: (bytes) => {
          if (checkHash && !withoutWitnesses) noteSound(source, chunk, this.#pool.all);
          if (source === this.#plan.leader && !withoutWitnesses) this.sentByLeader.add(chunk);
          for (const earlier of download.asked.slice(0, download.asked.indexOf(source))) {
            if (download.running.has(earlier) && earlier.penalty === 0) earlier.penalizeSlowness();
          }
          this.#loaded(download, bytes);
        },
        failed: (failure) => {
          download.running.delete(source);
          source.fail(failure, { fault: 'damage', chunk });
          this.#askNext(download);
        },
      },
    );
    Object.assign(download, { state: 'running', askedAt: this.#requests.now });
    download.asked.push(source);
    download.running.set(source, request);
  }

  #loaded(download: Download, bytes: Uint8Array | undefined) {
    this.#cancel(download);
    Object.assign(download, { state: 'loaded', bytes });
    if (download.chunk.hash === undefined) this.#recentSize = bytes?.length ?? 0;
    this.#plan.onLoaded(download.chunk, bytes);
  }

  #cancel({ running }: Download) {
    for (const [source, request] of running) source.cancel(request);
    running.clear();
  }

  /** Whether a source that cannot help with the chunk is much faster, or could have sent all it has in the time lost. */
  #isLeaderOutrun(awaited: SourceChunk): boolean {
    const { leader, chunks, fromSlot, grace } = this.#plan;
    const { inAllMs, forOneChunkMs } = this.#waited;
    if ('inAllMs' in grace ? inAllMs < grace.inAllMs : forOneChunkMs < grace.forOneChunkMs) return false;
    const { now } = this.#requests;
    const slot = chunks[this.#offered - 1]?.last?.slot ?? fromSlot;
    return this.#pool.offering.some((rival) => {
      if (rival === leader || this.#copyAt(rival, awaited)) return false;
      const speed = rival.throughput.speed(now);
      if (speed > SPEED_MARGIN * leader.throughput.speed(now)) return true;
      const ahead = rival.listing?.chunks.filter(({ last }) => !last || last.slot > slot) ?? [];
      return ahead.reduce((sum, { size }) => sum + size, 0) < speed * inAllMs;
    });
  }
}

const isRunning = ({ state }: Download) => state === 'running';

function newDownload(chunk: SourceChunk): Download {
  return { chunk, state: 'queued', received: 0, asked: [], askedAt: 0, running: new Map() };
}
