// What a source says about its chain. A listing only schedules downloads: none of it is believed.
import type { Point } from '../../protocol/types';
import type { Source, SourceChunk } from '../../sources/source';

/** The chunks that `Source.list` gave, with the source's properties as they were at that moment. */
export interface Listing extends Pick<Source, 'from' | 'more' | 'pollMs' | 'members'> {
  chunks: SourceChunk[];
  /** Whether the source says when its listing changes, so that it need not be polled. */
  announcesChanges: boolean;
}

/** Where a listing stands against the store's chain. */
export interface Position {
  /** The chunks from `from` on hold blocks that the store lacks, and those before `to` are wanted. */
  from: number;
  to: number;
  /** The newest block that the listing is known to share with the store. */
  shares: Point | null;
  /** Whether its chain leads through the store's tip, going by the listing. */
  extendsTip: 'yes' | 'maybe' | 'no';
}

export const samePoint = (a: Point | null | undefined, b: Point | null | undefined) =>
  a?.hash === b?.hash && a?.slot === b?.slot;

/** Tells a chunk from the others of its source, and from what it held earlier. */
export const keyOf = ({ name, size, last }: SourceChunk) => `${name} ${size} ${last?.hash ?? ''}`;

/** A mirror says with which block each chunk ends. The chunks of other sources have to be read to learn that. */
export const namesBlocks = ([first]: SourceChunk[]) => first?.hash !== undefined || first?.last !== undefined;

/** A chain changes only at its end, so two listings that end alike are taken to be the same. */
export function sameListing(a: Listing, b: Listing): boolean {
  const lastKey = ({ chunks }: Listing) => chunks.slice(-1).map(keyOf)[0];
  return samePoint(a.from, b.from) && a.chunks.length === b.chunks.length && lastKey(a) === lastKey(b);
}

export const startAlike = ({ chunks: [a] }: Listing, { chunks: [b] }: Listing) => a && b && keyOf(a) === keyOf(b);

export const findChunk = ({ chunks }: Listing, key: string | undefined) =>
  key === undefined ? undefined : chunks.findLast((chunk) => keyOf(chunk) === key);
