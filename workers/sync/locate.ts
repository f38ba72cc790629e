// Places a source's listing against the store's chain, by the source's own hints.
// False hints mislead only about that source.
import type { ChainState } from './chain-state';
import type { SourceChunk } from '../sources/source';
import { keyOf, namesBlocks, samePoint, type Listing } from './machine/listing';
import type { Locate, Located } from './machine/requests';
import type { SelectionOptions } from './machine/store-view';
import type { Point } from '../protocol/types';

/** How many chunks start at or before a slot. One that cannot be read is taken to start at `unreadable`. */
async function countStartingBy(chunks: SourceChunk[], slot: number, byronEpochSlots: number, unreadable: number) {
  let [low, high] = [0, chunks.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (((await chunks[middle]?.firstSlot(byronEpochSlots)) ?? unreadable) <= slot) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The chunk whose slots include that of a block, or -1 if all start later. */
export const indexAt = async (chunks: SourceChunk[], { slot }: Pick<Point, 'slot'>, byronEpochSlots: number) =>
  (await countStartingBy(chunks, slot, byronEpochSlots, Infinity)) - 1;

/** The first chunk that may hold the successor of a block, or of genesis. */
export async function indexAfter(chunks: SourceChunk[], after: Point | null, byronEpochSlots: number) {
  const index = after ? await indexAt(chunks, after, byronEpochSlots) : -1;
  return index < 0 || chunks[index]?.last?.hash === after?.hash ? index + 1 : index;
}

/** The first chunk that starts after a slot. An unreadable one is not passed over, so that its damage gets named. */
export async function indexBeyond(chunks: SourceChunk[], slot: number | undefined, byronEpochSlots: number) {
  return slot === undefined ? chunks.length : countStartingBy(chunks, slot, byronEpochSlots, 0);
}

/** A front has nothing before the snapshot's block, so a listing is cut to begin with the chunk that should hold it. */
export async function fromBlockOn(listing: Listing, block: Point, byronEpochSlots: number): Promise<Listing> {
  const { chunks, from } = listing;
  if (from && from.slot >= block.slot) return listing;
  const index = Math.max(await indexAt(chunks, block, byronEpochSlots), 0);
  const end = chunks[index]?.last?.slot ?? chunks[index]?.lastSlot?.(byronEpochSlots) ?? Infinity;
  return { ...listing, from: undefined, chunks: chunks.slice(end < block.slot ? index + 1 : index) };
}

async function holds(engine: ChainState, tip: Point | null, point: Point): Promise<boolean> {
  if (!tip || point.slot > tip.slot) return false;
  if (point.slot === tip.slot && point.hash === tip.hash) return true;
  return (await engine.call('hasBlocks', { points: [{ slot: point.slot, hash: point.hash }] })).held[0] === true;
}

/**
 * The last index up to `from` that passes a test, or -1, if all before one that passes do too. Forks are mostly
 * shallow, so it searches back in growing steps. Undefined as soon as the test cannot tell.
 */
async function lastPassing(from: number, test: (index: number) => Promise<boolean | undefined>) {
  let [passes, fails] = [-1, from + 1];
  for (let step = 1; fails - passes > 1; step *= 2) {
    const index = passes < 0 ? Math.max(fails - step, 0) : (passes + fails) >>> 1;
    const passed = await test(index);
    if (passed === undefined) return undefined;
    if (passed) passes = index;
    else fails = index;
  }
  return passes;
}

/** Where a listing leaves the store's chain, and which of its chunks are wanted. */
export async function locate(
  engine: ChainState,
  params: Locate,
  byronEpochSlots: number,
  { toSlot, startsAfter }: Pick<SelectionOptions, 'toSlot' | 'startsAfter'>,
): Promise<Located> {
  const { listing, tip, exact, lastBlocks } = params;
  const { chunks, from: start = null } = listing;
  if (start && !(await holds(engine, tip, start))) return { startsLater: start };
  const to = await indexBeyond(chunks, toSlot, byronEpochSlots);
  if (!tip) return { position: { from: 0, to, shares: null, extendsTip: 'yes' } };
  if (toSlot !== undefined && tip.slot > toSlot) return { position: { from: to, to, shares: tip, extendsTip: 'yes' } };

  const at = await indexAt(chunks, tip, byronEpochSlots);
  const isNamed = namesBlocks(chunks);
  // Reading a chunk to learn its last block costs as much as offering it to the engine, which mostly will do.
  if (!isNamed && !exact && at >= 0) return { position: { from: at, to, shares: start, extendsTip: 'maybe' } };

  let unread: SourceChunk | undefined;
  /** The last block up to the end of a chunk. Null if there is none or a mirror does not say, and undefined if unread. */
  function lastBlock(index: number): Point | null | undefined {
    if (isNamed && index >= 0) return chunks[index]?.last ?? null;
    for (let chunk; (chunk = chunks[index]); index--) {
      const last = lastBlocks.get(keyOf(chunk));
      if (last === undefined) unread = chunk;
      if (last !== null) return last;
    }
    return start;
  }
  /** A front cannot tell whether such a block is on its chain, and has no use for it. */
  const isBeforeFront = (block: Point | null) => block !== null && block.slot < (startsAfter?.slot ?? 0);
  const shared = await lastPassing(at, async (index) => {
    const last = lastBlock(index);
    return last === undefined ? last : last === null ? !isNamed : isBeforeFront(last) || holds(engine, tip, last);
  });
  const [from, reached] = [(shared ?? -1) + 1, lastBlock(shared ?? -1) ?? null];
  const shares = isBeforeFront(reached) ? null : reached;
  if (unread) return { inspect: unread };
  const straddles = from === at && (chunks[at]?.last?.slot ?? Infinity) > tip.slot;
  const hinted = samePoint(shares, tip) ? 'yes' : straddles ? 'maybe' : 'no';
  return { position: { from, to, shares, extendsTip: exact ? 'no' : hinted } };
}
