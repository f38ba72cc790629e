// Syncs from one source: lists what it has beyond the tip, downloads that in order, and hands it to the engine.
import { PerdixError, type SyncOptions } from '../client-api';
import type { Engine } from '../engine/engine';
import type { MirrorSource } from '../sources/mirror';
import type { Source } from '../sources/source';
import type { Refusal, Tip } from '../types';
import { checkSameNetwork, completeNetwork } from './network';
import { prefetch } from './prefetch';
import { withProgress, type Downloads } from './progress';

type SourceChunk = Awaited<ReturnType<MirrorSource['chunks']>>[number];

const LIMITS = { loads: 4, bytes: 64 * 1024 * 1024 };

export interface PullOptions extends Omit<SyncOptions, 'sources'> {
  /** What to call the source. */
  name: string;
  signal: AbortSignal;
  seconds: () => number;
  /** Whether the engine keeps the refusals that it has, which are then from this sync's earlier sources. */
  keepRefusals: boolean;
  /** Called once the engine has taken `keepRefusals` in. */
  onBegin(): void;
}

/** Offers the chunks until the engine wants no more. Those that it holds from an earlier sync are not downloaded. */
async function offer(
  engine: Engine,
  chunks: SourceChunk[],
  held: Set<string>,
  downloads: Downloads,
  signal: AbortSignal,
) {
  const isHeld = ({ hash }: SourceChunk) => hash !== undefined && held.has(hash);
  async function load(chunk: SourceChunk, stop: AbortSignal) {
    const bytes = isHeld(chunk) ? undefined : await chunk.load(stop);
    downloads.downloaded.slot = Math.max(downloads.downloaded.slot, chunk.lastSlot ?? 0);
    downloads.downloaded.bytes += chunk.rawSize;
    downloads.downloaded.transferred += bytes?.length ?? 0;
    return bytes;
  }
  for await (const [{ name, hash }, bytes] of prefetch(chunks, load, LIMITS, signal)) {
    const content =
      hash === undefined ? ({ kind: 'raw' } as const) : ({ kind: bytes ? 'zstd' : 'held', hash } as const);
    const { more } = await engine.call('syncOffer', { name, now: Date.now(), ...content }, bytes);
    if (!more) return;
  }
}

interface Fed {
  refusal: Refusal | null;
  /** Why the engine could not use what arrived. */
  unusable?: PerdixError;
  /** Whether the source has a chunk that the store already held. */
  resumed: boolean;
}

/** One `syncBegin` and its `syncEnd`. If a download fails, what came before it is still validated and committed. */
async function feed(engine: Engine, chunks: SourceChunk[], options: PullOptions): Promise<Fed> {
  const { validation = 'full', toSlot, keepRefusals, signal } = options;
  const held = new Set(
    (await engine.call('syncBegin', { source: options.name, validation, toSlot, keepRefusals })).held,
  );
  options.onBegin();
  const resumed = chunks.some(({ hash }) => hash !== undefined && held.has(hash));
  const downloads: Downloads = {
    source: options.name,
    totalBytes: chunks.reduce((sum, chunk) => sum + chunk.rawSize, 0),
    downloaded: { slot: 0, bytes: 0, transferred: 0 },
  };
  return withProgress(engine, downloads, { onProgress: options.onProgress, seconds: options.seconds }, async () => {
    const [offered] = await Promise.allSettled([offer(engine, chunks, held, downloads, signal)]);
    const [ended] = await Promise.allSettled([engine.call('syncEnd', { abort: signal.aborted })]);
    if (ended.status === 'rejected') return { refusal: null, unusable: PerdixError.from(ended.reason), resumed };
    const { refusal } = ended.value;
    // A refused block comes before the chunk that failed, which would have been of no use.
    if (offered.status === 'rejected' && !refusal && !signal.aborted) throw offered.reason;
    return { refusal, resumed };
  });
}

function checkDelivered(chunks: SourceChunk[], tip: Tip | null, toSlot = Infinity) {
  const promised = chunks.findLast(({ lastSlot }) => lastSlot !== null && lastSlot <= toSlot)?.lastSlot ?? -1;
  if (promised <= (tip?.slot ?? -1)) return;
  const delivered = tip ? `end at slot ${tip.slot}` : 'hold no block';
  throw new PerdixError('source', `The manifest is wrong: it promises slot ${promised}, but its chunks ${delivered}.`);
}

/** Resolves with the block that was refused, if any. The store must exist. */
export async function pull(engine: Engine, source: Source, options: PullOptions): Promise<Refusal | null> {
  const { network, toSlot, signal } = options;
  const before = await engine.call('status', {});
  async function byronEpochSlots() {
    const chosen = network ?? { config: (await source.config?.(signal)) ?? '' };
    return (await engine.call('describeNetwork', await completeNetwork(engine, chosen, source, signal)))
      .byronEpochSlots;
  }
  const wanted = { tip: before.tip, toSlot, byronEpochSlots };
  const chunks = await (source as MirrorSource).chunks(wanted, signal);
  const { refusal, unusable, resumed } = await feed(engine, chunks, options);
  if (unusable && unusable.kind !== 'source') throw unusable;
  if (signal.aborted) return refusal;

  const { tip } = await engine.call('status', {});
  if (tip?.hash === before.tip?.hash) {
    // It gave nothing. That needs no explaining if it shares our chain, or if nothing was asked of it.
    const asked = toSlot === undefined || refusal !== null || unusable !== undefined;
    const sharesChain = async () =>
      resumed || (tip !== null && (source as MirrorSource).endsChunkWith({ ...wanted, tip }, signal));
    if (asked && !(await sharesChain())) await checkSameNetwork(engine, source, before.network, signal);
  }
  if (unusable) throw unusable;
  if (!refusal) checkDelivered(chunks, tip, toSlot);
  return refusal;
}
