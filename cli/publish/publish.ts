// Turns a cardano-node's folder into a mirror (docs/reference/mirrors.md), or upgrades and extends one. It does not judge blocks.
import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { messageOf, PerdixError, Turns } from '../../workers/base';
import type { Engine } from '../../workers/engine';
import type { NetworkFiles } from '../../workers/network';
import {
  databaseIn,
  isNodeFolder,
  lockFolder,
  NodeChain,
  withEngine,
  type NodeView,
} from '../../workers/platform/node';
import { packedSize, pause, rawEnd, TIP_PATH, tipAfter, type ChunkEntry, type Manifest } from '../../workers/sources';
import { prefetch } from '../../workers/sync';
import { ProgressLine, warn } from '../output/progress';
import { bytes as showBytes, number } from '../output/text';
import { recentCuts } from './cuts';
import { MirrorFolder } from './mirror-folder';
import { Packer, type Packed } from './packer';
import { chunksToKeep } from './resume';
import { addSnapshot, sweepSnapshots } from './snapshot-offer';
import { joinLarge, LARGEST_BYTES, placeBeforeEnd, readSpan, spansAfter, type Span } from './spans';
import { Sweeper } from './sweeper';
import { hintsFollowed, spansToUpgrade, type Work } from './upgrade';

export interface PublishOptions {
  node: string;
  out: string;
  network: NetworkFiles;
  level: number;
  /** The snapshot file to offer. Null withdraws the offer, and without it the mirror keeps the one that it has. */
  snapshot?: string | null;
  /** For a mirror that ends with this process. Its chunks are plain. */
  temporary?: boolean;
  /** For a mirror that only this process's own sync reads, which tells the user of a missing Conway genesis itself. */
  quiet?: boolean;
  /** Until this aborts, the mirror goes on taking the new blocks of a node that has a volatile/ folder. */
  follow?: AbortSignal;
}

export interface MirrorSummary {
  chunks: number;
  addedChunks: number;
  blocks: number;
  lastSlot: number | null;
  size: number;
  rawSize: number;
  /** The snapshot that it offers, if any. */
  snapshot?: { slot: number; digest: string };
}

const PACKING_BYTES = 512 * 1024 * 1024;
/** How much work an interrupted run can lose. */
const CHECKPOINT_MS = 10_000;
const FOLLOW_MS = 2000;
/** While following, how long a file stays after it is replaced. */
const GRACE_MS = 10 * 60_000;
/** The tip file's chunks are soon replaced. */
const RECENT_LEVEL = 1;

export function checkNodeFolder(node: string) {
  if (isNodeFolder(node)) return;
  throw new PerdixError('input', `${node} is not a node's folder: it has no immutable/ or db/immutable/.`);
}

/** Gives a span's chunks, and the state of the hints after it. */
type PackSpan = (span: Work) => Promise<{ packs: Packed[]; state?: string }>;

function warnOfTrailing(span: Span, last: Packed | undefined) {
  if (!last?.result.trailingBytes) return;
  const place = placeBeforeEnd(span, last.result.trailingBytes);
  warn(`No block can be read from ${place} on. It is published as it is, and clients will stop there.`);
}

const stateOf = ({ files, branches, unknownEra }: NodeView) =>
  `${files.at(-1)?.name} ${files.at(-1)?.size} ${branches[0]?.at(-1)?.hash} ${unknownEra?.length}`;

/**
 * The manifest only grows, so it takes immutable blocks alone. The longest branch of the volatile ones goes into a tip
 * file, which the next run replaces.
 */
class Publisher {
  readonly #options: PublishOptions;
  readonly #engine: Engine;
  readonly #folder: MirrorFolder;
  readonly #packer: Packer;
  readonly #chain: NodeChain;
  #sweeper!: Sweeper;
  /** What readers see, and the state of the node that it shows. */
  #manifest!: Manifest;
  #recent: ChunkEntry[] = [];
  #shown = '';
  /** How many chunks the manifest had when this run last wrote it. */
  #listed: number | undefined;

  constructor(options: PublishOptions, engine: Engine, folder: MirrorFolder, packer: Packer) {
    this.#options = options;
    this.#engine = engine;
    this.#folder = folder;
    this.#packer = packer;
    this.#chain = new NodeChain(options.node, { engine, byronEpochSlots: packer.byronEpochSlots });
  }

  async publish(): Promise<MirrorSummary> {
    const { node, follow, quiet } = this.#options;
    let view = await this.#chain.read();
    const earlier = await this.#packer.earlierManifest();
    const parts = { engine: this.#engine, folder: this.#folder, packer: this.#packer };
    const kept = await chunksToKeep(parts, earlier?.chunks ?? [], { node, files: view.files });
    const isMended = kept.length < (earlier?.chunks.length ?? 0);
    const hintState = earlier?.hintState;
    const followed = this.#options.temporary ? kept.length : hintsFollowed({ chunks: kept, hintState }).count;
    // The tip file would not fit a manifest whose chunks are being replaced.
    const live = earlier?.live === true && !isMended && followed === kept.length;
    const { snapshot: file, network } = this.#options;
    const snapshot = file ? await addSnapshot(parts, file, network) : file === null ? undefined : earlier?.snapshot;
    this.#manifest = { ...(await this.#packer.addNetwork()), live, snapshot, hintState, chunks: kept };
    this.#sweeper = new Sweeper(this.#folder, follow ? GRACE_MS : 0, await this.#folder.listPacked());
    const earlierTip = earlier?.live && !isMended ? await this.#folder.readTip() : undefined;
    const earlierChunks = [...kept, ...(earlierTip?.chunks ?? [])];
    this.#recent = earlierTip?.chunks ?? [];
    const before = new Set(earlierChunks.map(({ hash }) => hash));

    const upgrades = spansToUpgrade(kept.slice(followed), view.files);
    await this.#write(upgrades, followed);
    const spans = joinLarge(spansAfter(view.files, rawEnd(kept)));
    await this.#write(spans);
    // A long chain takes hours, in which a running node moves on.
    if (upgrades.length + spans.length > 0) {
      view = await this.#chain.read();
      await this.#write(spansAfter(view.files, rawEnd(this.#manifest.chunks)));
    }
    await this.#show(view, [], earlierChunks);
    // A snapshot that was just replaced stays until the next run, for readers who are downloading it.
    await sweepSnapshots(this.#folder, [snapshot, earlier?.snapshot]);

    if (view.unfinished) {
      const { name, offset, size } = view.unfinished;
      warn(
        `The ${number(size)} bytes from byte ${offset} of ${name} on are not a whole block yet, so they are left out.`,
      );
    }
    if (this.#packer.described.lacksConway && !quiet) {
      warn(
        'This configuration has no released Conway genesis. Clients that have none either stop where Conway begins.',
      );
    }
    const chunks = [...this.#manifest.chunks, ...this.#recent];
    return {
      chunks: chunks.length,
      addedChunks: chunks.filter(({ hash }) => !before.has(hash)).length,
      blocks: chunks.reduce((sum, chunk) => sum + chunk.blocks, 0),
      lastSlot: chunks.at(-1)?.lastSlot ?? null,
      size: chunks.reduce((sum, chunk) => sum + packedSize(chunk), 0),
      rawSize: rawEnd(chunks),
      snapshot: snapshot && { slot: snapshot.slot, digest: snapshot.digest },
    };
  }

  /** A failure is told once, and tried again: the node may be restarting. */
  async follow(signal: AbortSignal) {
    let told: string | undefined;
    while (
      await pause(FOLLOW_MS, signal).then(
        () => true,
        () => false,
      )
    ) {
      try {
        await this.#catchUp();
        told = undefined;
      } catch (error) {
        if (told !== messageOf(error)) warn((told = messageOf(error)));
      }
    }
  }

  async #catchUp() {
    const view = await this.#chain.read();
    if (stateOf(view) === this.#shown) return;
    const published = rawEnd(this.#manifest.chunks);
    if (view.files.reduce((sum, { size }) => sum + size, 0) < published) {
      throw new PerdixError('source', `${this.#options.node} now has less of the chain than its mirror, which waits.`);
    }
    // One block after another becomes immutable. They wait in the tip file until they fill a chunk.
    const spans = spansAfter(view.files, published);
    const filling = spans.splice(-1);
    await this.#write(spans);
    await this.#show(view, filling, this.#recent);
  }

  /** Readers always find a manifest and a tip file that fit: a manifest may grow under a tip file, but needs one. */
  async #show(view: NodeView, filling: Span[], replaced: ChunkEntry[]) {
    const { chunks: settled, live: wasLive } = this.#manifest;
    const recent = await this.#packRecent(view, filling);
    const live = recent.length > 0 || this.#options.follow !== undefined;
    const writeTip = () => this.#folder.writeTip(tipAfter(settled, recent));
    if (live && !wasLive) await writeTip();
    if (settled.length !== this.#listed) await this.#folder.writeManifest({ ...this.#manifest, live });
    if (live && wasLive) await writeTip();
    if (!live) await this.#folder.remove(TIP_PATH);
    this.#manifest.live = live;
    [this.#recent, this.#listed, this.#shown] = [recent, settled.length, stateOf(view)];
    // What was replaced stays until the next run, for readers who have just seen it named.
    await this.#sweeper.sweep([...settled, ...recent, ...replaced]);
  }

  async #packRecent({ branches: [branch = []], unknownEra }: NodeView, filling: Span[]): Promise<ChunkEntry[]> {
    const recent: ChunkEntry[] = [];
    let offset = rawEnd(this.#manifest.chunks);
    const add = (chunk: ChunkEntry) => {
      recent.push(chunk);
      offset += chunk.rawSize;
    };
    for (const span of filling) {
      for (const packed of await this.#packPlain(span, RECENT_LEVEL)) add(await this.#addChunk(packed, offset));
    }
    const sized = branch.map((block) => ({ block, bytes: { length: block.size } }));
    for (const cut of recentCuts(sized, branch[0]?.height ?? 0)) {
      const blocks = cut.map(({ block }) => block);
      const same = this.#recent.find((chunk) => chunk.offset === offset && chunk.lastHash === blocks.at(-1)?.hash);
      const pack = async () => this.#packer.pack(await this.#chain.load(blocks), RECENT_LEVEL);
      add(same ?? (await this.#addChunk(await pack(), offset)));
    }
    if (unknownEra) add(await this.#addChunk(await this.#packer.pack(unknownEra, RECENT_LEVEL), offset));
    return recent;
  }

  async #addChunk(packed: Packed, offset: number): Promise<ChunkEntry> {
    const chunk = await this.#packer.addChunk(packed, offset);
    this.#sweeper.note(chunk);
    return chunk;
  }

  /** Makes chunks of the spans, which follow the manifest's first `count` chunks and replace any that they cover. */
  async #write(spans: Work[], count = this.#manifest.chunks.length) {
    const line = new ProgressLine();
    const [chunks, older] = [this.#manifest.chunks.slice(0, count), this.#manifest.chunks.slice(count)];
    const end = spans.reduce((sum, span) => sum + span.size, rawEnd(chunks));
    const limits = { loads: availableParallelism() + 1, bytes: PACKING_BYTES };
    const packSpan = this.#options.temporary ? this.#plainPacker() : this.#splitPacker();
    let { hintState } = this.#manifest;
    const takeOver = () => {
      const rest = older.filter(({ offset }) => offset >= rawEnd(chunks));
      this.#manifest = { ...this.#manifest, hintState, chunks: [...chunks, ...rest] };
    };
    let checkpoint = performance.now();
    try {
      for await (const [span, { packs, state }] of prefetch(spans, packSpan, limits, new AbortController().signal)) {
        const added = span.chunk ? [span.chunk] : [];
        for (const packed of packs) added.push(await this.#addChunk(packed, rawEnd(added) || rawEnd(chunks)));
        chunks.push(...added);
        hintState = state === undefined ? undefined : { after: (added.at(-1) as ChunkEntry).hash, state };
        line.show(
          `${older.length > 0 ? 'Upgrading' : 'Publishing'}: ${showBytes(rawEnd(chunks))} of ${showBytes(end)}`,
        );
        if (performance.now() - checkpoint < CHECKPOINT_MS) continue;
        takeOver();
        await this.#folder.writeManifest(this.#manifest);
        checkpoint = performance.now();
      }
    } finally {
      takeOver();
      line.clear();
    }
  }

  /** A mirror that is read once, on this machine, would not win back the time that splitting and hints take. */
  #plainPacker(): PackSpan {
    return async (span) => ({ packs: await this.#packPlain(span, this.#options.level) });
  }

  /** It must be given the spans in order. Their hints are made one after the other, and all else in parallel. */
  #splitPacker(): PackSpan {
    const planning = new Turns();
    let { state } = hintsFollowed(this.#manifest);
    return async (span) => {
      const plan = await planning.take(async () => {
        const planned = await this.#packer.plan(await readSpan(span), state);
        state = planned.hintState;
        return planned;
      });
      const packs = [];
      for (const chunk of span.chunk ? [] : plan.chunks)
        packs.push(await this.#packer.split(chunk, this.#options.level));
      warnOfTrailing(span, packs.at(-1));
      return { packs, state: plan.hintState };
    };
  }

  async #packPlain(span: Span, level: number): Promise<Packed[]> {
    const chunks = [];
    let rest = await readSpan(span);
    while (rest.length > LARGEST_BYTES) {
      const front = await this.#packer.pack(rest.subarray(0, LARGEST_BYTES), level, true);
      if (front.result.rawSize === 0) break;
      chunks.push(front);
      rest = rest.subarray(front.result.rawSize);
    }
    const last = await this.#packer.pack(rest, level);
    warnOfTrailing(span, last);
    return [...chunks, last];
  }
}

/** Resolves once the mirror has the node's chain. If it is to follow the node, it keeps the folder locked meanwhile. */
export async function publishMirror(given: PublishOptions): Promise<MirrorSummary> {
  const follow = existsSync(join(databaseIn(given.node), 'volatile')) ? given.follow : undefined;
  const options = { ...given, follow };
  const unlock = await lockFolder(options.out, 'mirror');
  return new Promise((published, failed) => {
    async function run(engine: Engine) {
      const folder = new MirrorFolder(options.out, !options.temporary);
      const publisher = new Publisher(options, engine, folder, await Packer.for(engine, folder, options.network));
      const summary = await publisher.publish();
      if (!follow) return summary;
      published(summary);
      await publisher.follow(follow);
      return summary;
    }
    withEngine(run).finally(unlock).then(published, failed);
  });
}
