// Keeps a mirror current as a chain rolls forward and back (docs/reference/mirrors.md). It checks that blocks link, and
// no more.
//
// The blocks that have not settled are held in memory, and changes reach the folder only when they are published. Files
// are written before they are named, and the manifest and the tip file in an order that keeps them a pair at every
// moment, so a crash needs no repair: the next run starts from what readers see.
import { PerdixError, Turns } from '../../workers/base';
import type { Engine } from '../../workers/engine';
import type { NetworkFiles } from '../../workers/network';
import { lockFolder } from '../../workers/platform/node';
import type { Point } from '../../workers/protocol';
import {
  chunkPath,
  joinTip,
  rawEnd,
  tipAfter,
  type ChunkEntry,
  type HintState,
  type Manifest,
} from '../../workers/sources';
import { recentCuts, settledCut, sizeOf, type Block } from './cuts';
import { MirrorFolder } from './mirror-folder';
import { MirrorMismatch, Packer, type Packed } from './packer';
import { TARGET_BYTES } from './spans';
import { Sweeper } from './sweeper';
import { hintsFollowed } from './upgrade';

export interface LiveMirrorOptions {
  folder: string;
  engine: Engine;
  network: NetworkFiles;
  /** Whether its server takes transactions while it is open. */
  submit?: boolean;
  /** The zstd level of settled chunks. */
  level?: number;
  /** For a mirror that ends with this process. Its chunks are plain. */
  temporary?: boolean;
  /** The least that a settled chunk holds. */
  chunkBytes?: number;
  /** How long a file stays after it is replaced. */
  graceMs?: number;
}

const SETTLED_LEVEL = 3;
/** These chunks last minutes, and someone waits for them. */
const RECENT_LEVEL = 1;
const GRACE_MS = 10 * 60_000;
/** How much work a crash can lose while a long chain is fed. */
const CHECKPOINT_MS = 10_000;

interface Chain {
  settled: ChunkEntry[];
  unsettled: Block[];
}

const countOf = (chunks: ChunkEntry[]) => chunks.reduce((sum, { blocks }) => sum + blocks, 0);
const lengthOf = ({ settled, unsettled }: Chain) => countOf(settled) + unsettled.length;
const endOf = ({ lastSlot, lastHash }: ChunkEntry) => ({ slot: lastSlot as number, hash: lastHash as string });
const streamOf = (blocks: Block[]) => Buffer.concat(blocks.map(({ bytes }) => bytes));
const pointOf = ({ slot, hash }: Point) => ({ slot, hash });

/** The last of the items, then ever further apart, and the first. */
function thinned<T>(items: T[]): T[] {
  const chosen = [];
  for (let back = 1; back < items.length; back *= 2) chosen.push(items.at(-back) as T);
  return [...chosen, ...items.slice(0, 1)];
}

export class LiveMirror {
  readonly #options: LiveMirrorOptions;
  readonly #folder: MirrorFolder;
  readonly #packer: Packer;
  readonly #sweeper: Sweeper;
  readonly #unlock: () => Promise<void>;
  readonly #turns = new Turns();
  #settled: ChunkEntry[] = [];
  #hintState: HintState | undefined;
  #unsettled: Block[] = [];
  /** What readers see. */
  #manifest!: Manifest;
  #recent: ChunkEntry[] = [];
  #publishedAt = performance.now();

  private constructor(
    options: LiveMirrorOptions,
    parts: { folder: MirrorFolder; packer: Packer; sweeper: Sweeper; unlock: () => Promise<void> },
  ) {
    this.#options = options;
    this.#folder = parts.folder;
    this.#packer = parts.packer;
    this.#sweeper = parts.sweeper;
    this.#unlock = parts.unlock;
  }

  /** Goes on from the mirror that the folder has, be it live or one that `publish` wrote. */
  static async open(options: LiveMirrorOptions): Promise<LiveMirror> {
    const unlock = await lockFolder(options.folder, 'mirror');
    try {
      const folder = new MirrorFolder(options.folder, !options.temporary);
      const packer = await Packer.for(options.engine, folder, options.network);
      const sweeper = new Sweeper(folder, options.graceMs ?? GRACE_MS, await folder.listPacked());
      const mirror = new LiveMirror(options, { folder, packer, sweeper, unlock });
      await mirror.#resume();
      return mirror;
    } catch (error) {
      await unlock();
      throw error;
    }
  }

  get tip(): Point | null {
    const [block, chunk] = [this.#unsettled.at(-1), this.#settled.at(-1)];
    return block ? pointOf(block) : chunk ? endOf(chunk) : null;
  }

  /** For finding where a peer's chain meets this one: newest first, and ever further apart. */
  points(): Point[] {
    return [...thinned(this.#unsettled).map(pointOf), ...thinned(this.#settled).map(endOf)];
  }

  /** Takes a block stream, and keeps it. Fails with `source`, having taken none of it, unless it follows the tip. */
  rollForward(stream: Uint8Array): Promise<void> {
    return this.#turns.take(async () => {
      this.#unsettled = this.#unsettled.concat(await this.#blocksAfter(this.tip, stream));
      await this.#settle();
      // Far from the chain's end, the newest blocks would be packed only to be replaced.
      const aheadOfReaders = rawEnd(this.#settled) > rawEnd([...this.#manifest.chunks.slice(-1), ...this.#recent]);
      if (aheadOfReaders && performance.now() - this.#publishedAt >= CHECKPOINT_MS) await this.#commit([]);
    });
  }

  /** How many blocks follow a point, or genesis. Undefined if the mirror has no such block. */
  depthOf(point: Point | null): Promise<number | undefined> {
    return this.#turns.take(async () => {
      const chain = await this.#chainUpTo(point);
      return chain && lengthOf({ settled: this.#settled, unsettled: this.#unsettled }) - lengthOf(chain);
    });
  }

  /** Fails with `source`, and changes nothing, if the mirror has no such block. */
  rollBack(point: Point | null): Promise<void> {
    return this.#turns.take(async () => {
      const chain = await this.#chainUpTo(point);
      if (!chain) throw new PerdixError('source', `The mirror has no block ${point?.hash} to roll back to.`);
      [this.#settled, this.#unsettled] = [chain.settled, chain.unsettled];
    });
  }

  /** Shows readers, in one step, all that has changed. */
  publish(): Promise<void> {
    return this.#turns.take(async () => this.#commit(await this.#packRecent()));
  }

  async close() {
    try {
      await this.publish();
      if (this.#manifest.submit) await this.#folder.writeManifest({ ...this.#manifest, submit: false });
    } finally {
      await this.#unlock();
    }
  }

  async #resume() {
    const earlier = await this.#packer.earlierManifest();
    this.#settled = earlier?.chunks ?? [];
    this.#hintState = earlier?.hintState;
    if (this.#settled.some(({ lastHash, lastSlot }) => lastHash === null || lastSlot === null)) {
      throw new MirrorMismatch(this.#folder.path, 'has bytes that are not blocks');
    }
    const tip = earlier?.live ? await this.#folder.readTip() : undefined;
    if (tip && joinTip({ chunks: this.#settled }, tip)) {
      this.#settled = this.#settled.slice(0, tip.continues.chunks);
      await this.#recall(tip.chunks);
    }
    const { submit = false } = this.#options;
    this.#manifest = {
      ...(await this.#packer.addNetwork()),
      live: true,
      submit,
      snapshot: earlier?.snapshot,
      hintState: this.#hintState,
      chunks: [...this.#settled],
    };
    await this.#folder.writeTip(tipAfter(this.#settled, this.#recent));
    await this.#folder.writeManifest(this.#manifest);
  }

  /** Up to the first chunk that is damaged, whose blocks will be asked for again. */
  async #recall(chunks: ChunkEntry[]) {
    for (const chunk of chunks) {
      const blocks = await this.#readChunk(chunk, this.tip).catch(() => undefined);
      if (!blocks) return this.#folder.remove(chunkPath(chunk));
      this.#unsettled = this.#unsettled.concat(blocks);
      this.#recent.push(chunk);
    }
  }

  async #readChunk(chunk: ChunkEntry, parent: Point | null): Promise<Block[]> {
    const bytes = await this.#folder.readChunk(chunk);
    await this.#options.engine.call('checkChunk', { name: chunkPath(chunk), hash: chunk.hash }, bytes).catch(() => {
      throw new PerdixError('storage', `${chunkPath(chunk)} in ${this.#folder.path} is damaged.`);
    });
    return this.#blocksAfter(parent, bytes);
  }

  /** With no parent, the first block is not checked: what it must name depends on its era. */
  async #blocksAfter(parent: Point | null, stream: Uint8Array): Promise<Block[]> {
    const { result, bytes: unpacked } = await this.#options.engine
      .exchange('listBlocks', { byronEpochSlots: this.#packer.byronEpochSlots }, stream)
      .catch((thrown: unknown) => {
        const { kind, message } = PerdixError.from(thrown);
        throw kind === 'input'
          ? new PerdixError('source', `The mirror was given no readable blocks: ${message}`)
          : thrown;
      });
    let rest = unpacked.length > 0 ? unpacked : stream;
    return result.blocks.map(({ slot, hash, previous, size }, index) => {
      const before = result.blocks[index - 1] ?? parent;
      if (before && (previous !== before.hash || slot < before.slot)) {
        throw new PerdixError('source', `Block ${hash} at slot ${slot} does not follow block ${before.hash}.`);
      }
      const bytes = rest.subarray(0, size);
      rest = rest.subarray(size);
      return { slot, hash, bytes };
    });
  }

  async #chainUpTo(point: Point | null): Promise<Chain | undefined> {
    if (!point) return { settled: [], unsettled: [] };
    const { slot, hash } = point;
    const upTo = (blocks: Block[]) => blocks.slice(0, blocks.findIndex((b) => b.hash === hash && b.slot === slot) + 1);
    let unsettled = upTo(this.#unsettled);
    if (unsettled.length > 0) return { settled: this.#settled, unsettled };
    // A Byron boundary block shares its slot with the next block, so two chunks may have the slot.
    for (const [index, chunk] of this.#settled.entries()) {
      if (slot < (chunk.firstSlot ?? 0) || slot > endOf(chunk).slot) continue;
      if (chunk.lastHash === hash) return { settled: this.#settled.slice(0, index + 1), unsettled: [] };
      unsettled = upTo(await this.#readChunk(chunk, null));
      if (unsettled.length > 0) return { settled: this.#settled.slice(0, index), unsettled };
    }
    return undefined;
  }

  async #settle() {
    const { level = SETTLED_LEVEL, chunkBytes: leastBytes = TARGET_BYTES } = this.#options;
    const fileSlots = this.#packer.byronEpochSlots;
    const settling = { securityParam: fileSlots / 10, fileSlots, leastBytes };
    for (;;) {
      const blocks = this.#unsettled.slice(0, settledCut(this.#unsettled, settling));
      if (blocks.length === 0) return;
      this.#settled.push(...(await this.#addSettled(streamOf(blocks), level)));
      this.#unsettled = this.#unsettled.slice(blocks.length);
    }
  }

  /** They are split only if the hints have followed all the chunks before them. Otherwise `publish` can upgrade them. */
  async #addSettled(stream: Uint8Array, level: number): Promise<ChunkEntry[]> {
    const offset = rawEnd(this.#settled);
    const { count, state } = hintsFollowed({ chunks: this.#settled, hintState: this.#hintState });
    if (this.#options.temporary || count < this.#settled.length) {
      return [await this.#addChunk(await this.#packer.pack(stream, level), offset)];
    }
    const plan = await this.#packer.plan(stream, state);
    const added: ChunkEntry[] = [];
    for (const chunk of plan.chunks) {
      added.push(await this.#addChunk(await this.#packer.split(chunk, level), rawEnd(added) || offset));
    }
    this.#hintState = { after: (added.at(-1) as ChunkEntry).hash, state: plan.hintState };
    return added;
  }

  async #packRecent(): Promise<ChunkEntry[]> {
    const chunks: ChunkEntry[] = [];
    let offset = rawEnd(this.#settled);
    for (const blocks of recentCuts(this.#unsettled, countOf(this.#settled))) {
      const same = this.#recent.find((chunk) => chunk.offset === offset && chunk.lastHash === blocks.at(-1)?.hash);
      chunks.push(same ?? (await this.#addChunk(await this.#packer.pack(streamOf(blocks), RECENT_LEVEL), offset)));
      offset += sizeOf(blocks);
    }
    return chunks;
  }

  async #addChunk(packed: Packed, offset: number): Promise<ChunkEntry> {
    const chunk = await this.#packer.addChunk(packed, offset);
    this.#sweeper.note(chunk);
    return chunk;
  }

  async #commit(recent: ChunkEntry[]) {
    const [settled, shown] = [this.#settled, this.#manifest.chunks];
    const kept = shown.filter((chunk, index) => chunk === settled[index]);
    // A manifest may grow under a tip file, but may lose only chunks that the tip file has let go of.
    if (kept.length < shown.length) await this.#writeTip(kept, kept.length === settled.length ? recent : []);
    if (kept.length < Math.max(shown.length, settled.length)) {
      const manifest = { ...this.#manifest, hintState: this.#hintState, chunks: [...settled] };
      await this.#folder.writeManifest(manifest);
      this.#manifest = manifest;
    }
    await this.#writeTip(settled, recent);
    this.#publishedAt = performance.now();
    await this.#sweeper.sweep([...settled, ...recent]);
  }

  async #writeTip(settled: ChunkEntry[], recent: ChunkEntry[]) {
    await this.#folder.writeTip(tipAfter(settled, recent));
    this.#recent = recent;
  }
}
