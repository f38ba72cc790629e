// A source is a pile of bytes with hints about what is where. It is never believed: the engine checks all of it.
import { PerdixError } from '../base/errors';
import type { SubmitAnswer } from './mirror/submit';
import type { GenesisEra } from '../network/config';
import type { NetworkName, Point, Status } from '../protocol/types';

/** Told the size of each piece as it arrives, so that a slow source can be told from a frozen one. */
export type OnBytes = (count: number) => void;

export interface SourceFile {
  /** For messages. Two files of one source with the same name and size hold the same. */
  name: string;
  /** A mirror's file has one, and is compressed. A plain block stream has none, and may be empty. */
  hash?: string;
  /** Exact if there is a hash, and else an estimate. */
  size: number;
  load(signal: AbortSignal, onBytes?: OnBytes): Promise<Uint8Array>;
}

export interface SourceChunk extends SourceFile {
  rawSize: number;
  /** Its last block, if the source says. */
  last?: Point;
  /** How many blocks it has, if the source says. */
  blocks?: number;
  /** For a split chunk: gives all its files but the witnesses. `load` gives them all, end to end. */
  loadWithoutWitnesses?: SourceFile['load'];
  /** How much of `size` that leaves out. */
  witnessesSize?: number;
  /** Its headers alone, if the source has them. */
  headers?: SourceFile;
  /** None of its blocks is before this slot, and no block of an earlier chunk is after it. Null if unreadable. */
  firstSlot(byronEpochSlots: number): Promise<number | null>;
  /** None of its blocks is after this slot. For a chunk without `last`, if that is known unread. */
  lastSlot?(byronEpochSlots: number): number;
}

/** Of all of a snapshot's files together, packed or unpacked. It is over ten times mainnet's. */
export const MAX_SNAPSHOT_BYTES = 64 * 1024 ** 3;

/** A snapshot file that a mirror offers. All of this is only the mirror's claim. */
export interface MirrorSnapshot {
  slot: number;
  digest: string;
  /** The file, cut into pieces. */
  parts: SourceFile[];
}

/** A Mithril archive that holds a node's ledger snapshot. All of this is only the aggregator's claim. */
export interface Ancillary {
  aggregator: URL;
  network: NetworkName | undefined;
  unpackedSize: number;
  /** One for each location. */
  urls: URL[];
  /** Reaches only the places to which that aggregator may send us. */
  fetch(url: URL, init: RequestInit): Promise<Response>;
}

/** Blocks of the store's chain, newest first and ever further apart. Empty if the store has no block. */
export type StorePoints = () => Promise<Point[]>;

/**
 * A failure is `Unreachable` if it may pass. After any other, the source is set aside.
 *
 * `pollMs`, `from`, `more` and `members` are read after each listing.
 */
export interface Source {
  /** Its chain as it is now, in order. Needs no store. `points` is for a source that finds its own intersection. */
  list(signal: AbortSignal, onBytes?: OnBytes, points?: StorePoints): Promise<SourceChunk[]>;
  /** How long a client at the tip waits before it lists again. */
  readonly pollMs: number;
  /** Resolves once a listing would differ from the last one. A client waits for this in place of `pollMs`. */
  changed?(signal: AbortSignal): Promise<void>;
  /** The listing starts after this block. Until the store has that block, the source waits and is not blamed. */
  readonly from?: Point;
  /** The listing is only the next stretch of its chain, so it is listed again as soon as that has been dealt with. */
  readonly more?: boolean;
  /** It is first listed once the sources without this flag have given what they have, or cannot be reached. */
  readonly startsLast?: boolean;
  /**
   * The chains that this location stands for, by name. They come and go, and each is listed, chosen and judged as a
   * source of its own. A source with members has no chain itself: what its own `list` returns is not used.
   */
  readonly members?: ReadonlyMap<string, Source>;
  /** For a source that keeps its reader's place: another with a place of its own. Whoever asks for it closes it. */
  twin?(): Source;
  /** It takes transactions and has no chain. */
  readonly sendsOnly?: boolean;
  /** Ends its connections, and those of its members. Called when the job that opened it ends. */
  close?(): void | Promise<void>;
  /** The configuration that it claims. Good only for telling that it serves another network. */
  config?(signal: AbortSignal): Promise<string>;
  genesis?(era: GenesisEra, signal: AbortSignal): Promise<string>;
  checkpoints?(signal: AbortSignal): Promise<string | undefined>;
  snapshot?(signal: AbortSignal): Promise<MirrorSnapshot | undefined>;
  /** Newest first. Each after the first costs a request. */
  ancillaries?(signal: AbortSignal): AsyncIterable<Ancillary>;
  /** Whether `submit` would pass a transaction on. Without this, a source that has `submit` does. */
  canSubmit?(signal: AbortSignal): Promise<boolean>;
  /** Undefined if it takes no transactions. */
  submit?(transaction: Uint8Array, signal: AbortSignal): Promise<SubmitAnswer | undefined>;
}

export interface NamedSource {
  /** What it is called in progress, refusals and failures. */
  name: string;
  source: Source;
}

export interface SourceContext {
  /** The store's network, or undefined while there is no store. A sync makes its store before it lists any source. */
  network(): Promise<Status['network'] | undefined>;
  /** The locations of the network's public files, if the user has chosen others than the defaults. */
  genesisUrls?: string[];
}

export type OpenSource = (location: string, context: SourceContext) => Promise<Source>;

/** The source did not deliver, but has sent nothing that is wrong. */
export class Unreachable extends PerdixError {
  constructor(
    message: string,
    /** How long the server asked to be left alone, if it said. */
    readonly retryAfterMs?: number,
  ) {
    super('source', message);
  }
}

/** Nothing is there: the host is unknown, the connection is refused, or the file is not found. Waiting seldom helps. */
export class Absent extends Unreachable {}

/** For places that are tried together. The next try waits for the one that asked for the longest rest. */
export function jointlyUnreachable(message: string, failures: Unreachable[]): Unreachable {
  const longest = Math.max(...failures.map(({ retryAfterMs = 0 }) => retryAfterMs));
  const isAbsent = failures.every((failure) => failure instanceof Absent);
  return isAbsent ? new Absent(message) : new Unreachable(message, longest || undefined);
}

/** A download can be resumed unless its file `changes`. */
export type Size = { exactly: number } | { atMost: number; changes?: boolean };

/** Reads a file whole, and fails with `source` if it has not the size given. */
export type ReadFile = (path: string, size: Size, signal: AbortSignal, onBytes?: OnBytes) => Promise<Uint8Array>;

export const mostBytes = (size: Size) => ('exactly' in size ? size.exactly : size.atMost);

/** What is wrong with a file of `length` bytes, if anything. */
export function sizeProblem(length: number, size: Size): string | undefined {
  if ('atMost' in size) return length > size.atMost ? `it is over the limit of ${size.atMost} bytes` : undefined;
  if (length > size.exactly) return `it is longer than the ${size.exactly} bytes that the manifest promises`;
  if (length < size.exactly)
    return `it is truncated, at ${length} of the ${size.exactly} bytes that the manifest promises`;
  return undefined;
}
