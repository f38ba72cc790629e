// A source is a pile of bytes with hints about what is where. It is never believed: the engine checks all of it.
import type { GenesisEra } from '../network';
import type { Tip } from '../types';

export interface SourceChunk {
  /** For messages. */
  name: string;
  /** A mirror's chunk has one, and is compressed. A plain block stream has none. */
  hash?: string;
  size: number;
  rawSize: number;
  /** The slot of its last block, if the source says. */
  lastSlot: number | null;
  load(signal: AbortSignal): Promise<Uint8Array>;
}

export interface Wanted {
  tip: Tip | null;
  toSlot?: number;
  /** Asked only by a source that has to read slots from the blocks themselves. */
  byronEpochSlots(): Promise<number>;
}

export interface Source {
  /** The configuration that it claims. Good only for telling that it serves another network. */
  config(signal: AbortSignal): Promise<string>;
  genesis(era: GenesisEra, signal: AbortSignal): Promise<string>;
  /** The chunks that may hold blocks after the tip and up to `toSlot`, in chain order. */
  chunks(wanted: Wanted, signal: AbortSignal): Promise<SourceChunk[]>;
  /** Whether it says that one of its chunks ends with this block. */
  endsChunkWith(wanted: Wanted & { tip: Tip }, signal: AbortSignal): Promise<boolean>;
}

export type OpenSource = (location: string) => Promise<Source>;

/** A mirror promises the size of every file but its manifest. */
export type Size = { exactly: number } | { atMost: number };

/** Reads one of a mirror's files whole, and fails with `source` if it has not the size given. */
export type ReadFile = (path: string, size: Size, signal: AbortSignal) => Promise<Uint8Array>;

export const mostBytes = (size: Size) => ('exactly' in size ? size.exactly : size.atMost);

/** What is wrong with a file of `length` bytes, if anything. */
export function sizeProblem(length: number, size: Size): string | undefined {
  if ('atMost' in size) return length > size.atMost ? `it is over the limit of ${size.atMost} bytes` : undefined;
  if (length > size.exactly) return `it is longer than the ${size.exactly} bytes that the manifest promises`;
  if (length < size.exactly)
    return `it is truncated, at ${length} of the ${size.exactly} bytes that the manifest promises`;
  return undefined;
}
