// All that a state machine can ask of the world. The machine starts and cancels requests here, and ../driver.ts carries
// them out and reports how each ended. A `Source` is only a name to the machine, which never calls one.
import type { PerdixError } from '../../base/errors';
import type { ChainComparison } from '../../protocol/store-methods';
import type { BlockRange } from '../../protocol/values';
import type { Point, Refusal, Status } from '../../protocol/types';
import type { Source, SourceChunk } from '../../sources/source';
import type { Listing, Position } from './listing';

/** Requests to a source. Each may take any time, and may fail. */
export interface SourceRequests {
  /** A source that finds its own intersection starts at `after` if that is given, and else at the store's tip. */
  list: { params: { source: Source; after?: Point | null }; result: Listing };
  awaitChange: { params: { source: Source }; result: void };
  download: {
    params: { source: Source; chunk: SourceChunk; checkHash: boolean; withoutWitnesses?: boolean };
    result: Uint8Array;
  };
  /** The headers of the first of these chunks, as many as fit in `room` bytes. */
  headers: { params: { source: Source; chunks: SourceChunk[]; room: number }; result: Uint8Array[] };
  /** Downloads a chunk to see how it ends. Fails if it is not what its listing says, or with `bodies` if a block is damaged. */
  inspect: {
    params: { source: Source; chunk: SourceChunk; bodies?: boolean };
    result: { last: Point | null; isWhole: boolean };
  };
  /** Downloads a chunk and checks its blocks as far as that needs no ledger. Gives the first that is invalid. */
  checkChunk: { params: { source: Source; location: Source; chunk: SourceChunk }; result: Refusal | undefined };
  /** Fails with `input` if the source's location says that it is of another network than the store. */
  checkNetwork: { params: { source: Source; location: Source }; result: void };
}

export interface Locate {
  listing: Listing;
  tip: Point | null;
  /** Whether a guess will not do, even if chunks have to be inspected. */
  exact: boolean;
  /** The last block of each chunk that has been inspected, by its key. Null for an empty chunk. */
  lastBlocks: ReadonlyMap<string, Point | null>;
}

/** `startsLater`: the listing starts after a block that the store lacks. `inspect`: that chunk has to be read first. */
export type Located = { position: Position } | { startsLater: Point } | { inspect: SourceChunk };

export interface HeaderRun {
  files: Uint8Array[];
  size: number;
  /** Whether the source has no more headers, or there is no room for them. */
  complete: boolean;
}

export interface RoundStart {
  /** The leader's name, for refusals. */
  name: string;
  listing: Listing;
  /** The chunks from `from` to before `to` are wanted, and this round takes those before `stopBefore`. */
  from: number;
  to: number;
  stopBefore: number;
  /** No block after this slot is applied. */
  toSlot?: number;
  /** The block after which the leader's chain goes on: the store's tip, unless it is a fork. */
  after: Point | null;
  isFork: boolean;
}

/** `startsTooLate`: the store has to go back to a block that is before the start of the listing. */
export type RoundStarted =
  { chunks: SourceChunk[]; held: Set<string>; withoutWitnesses?: Set<SourceChunk> } | { startsTooLate: Point | null };

export interface RoundEnd {
  status: Status;
  refusal?: Refusal;
  /** The engine could not read a chunk. */
  damage?: PerdixError;
  /** The chunk with the refused block or the damage. */
  faultyChunk?: SourceChunk;
  /** The blocks did not follow the block that they were to follow. */
  elsewhere: boolean;
  /** The engine stopped short, since it has to check blocks that came without witnesses. The next round has them. */
  needsWitnesses?: boolean;
  /** A block came with a wrong hint, which has changed nothing but the speed. */
  wrongHint?: { message: string; chunk?: SourceChunk };
}

/** Requests to the engine. A machine has one under way at most, and never cancels it. */
export interface StoreRequests {
  locate: { params: Locate; result: Located };
  compare: { params: { runs: HeaderRun[] }; result: ChainComparison };
  holds: { params: { points: Point[] }; result: boolean[] };
  /** How many of the chunks start at or before a slot. */
  countChunks: { params: { chunks: SourceChunk[]; slot: number }; result: number };
  beginRound: { params: RoundStart; result: RoundStarted };
  /** Hands over the next chunk, without its bytes if the store holds them already. */
  offer: { params: { chunk: SourceChunk; bytes?: Uint8Array }; result: { more: boolean } };
  endRound: { params: object; result: RoundEnd };
}

/** The requests by which blocks that the store has validated before are fetched again. */
export interface RefetchRequests {
  /** The chunks that should hold a stretch. */
  beginRefetch: { params: { name: string; listing: Listing; wanted: BlockRange }; result: SourceChunk[] };
  offer: StoreRequests['offer'];
  /** What is still wanted. `gained` is false if the chunks had none of the wanted blocks. */
  endRefetch: { params: object; result: { wanted: BlockRange | null; gained: boolean } };
}

export type AllRequests = SourceRequests & StoreRequests & RefetchRequests;
export type RequestKind = keyof AllRequests;

export interface Request<Kind extends RequestKind = RequestKind> {
  readonly kind: Kind;
  readonly params: AllRequests[Kind]['params'];
}

/** What a machine is told about a request. `received` counts bytes as they arrive, and does not end it. */
export type Event = { request: Request } & ({ result: unknown } | { failure: PerdixError } | { received: number });

export interface Handlers<Result> {
  answered(result: Result): void;
  /** Without it, a failure ends the job. */
  failed?(failure: PerdixError): void;
  received?(count: number): void;
}

/** What a machine wants done. */
export interface Orders {
  start: Request[];
  cancel: Request[];
  /** When to advance the machine again if nothing happens before. */
  wakeAt: number;
}

/** A machine's requests under way, and the time as it was last told. */
export class Requests {
  #now = 0;
  #orders: Orders = { start: [], cancel: [], wakeAt: Infinity };
  readonly #pending = new Map<Request, Handlers<unknown>>();

  get now(): number {
    return this.#now;
  }

  start<Kind extends RequestKind>(
    kind: Kind,
    params: AllRequests[Kind]['params'],
    handlers: Handlers<AllRequests[Kind]['result']>,
  ): Request {
    const request = { kind, params };
    this.#pending.set(request, handlers);
    this.#orders.start.push(request);
    return request;
  }

  /** Its handlers hear no more of it. */
  cancel(request: Request) {
    if (this.#pending.delete(request)) this.#orders.cancel.push(request);
  }

  /** Cancels a request, and lets its handlers deal with that as with any other failure. */
  cutOff(request: Request, failure: PerdixError) {
    const handlers = this.#pending.get(request);
    this.cancel(request);
    handlers?.failed?.(failure);
  }

  /** Asks to be advanced again by this time. It has to be asked for again after each advance. */
  wakeAt(time: number) {
    this.#orders.wakeAt = Math.min(this.#orders.wakeAt, time);
  }

  tell(event: Event, now: number) {
    this.#now = now;
    const handlers = this.#pending.get(event.request);
    if ('received' in event) return handlers?.received?.(event.received);
    this.#pending.delete(event.request);
    if (!handlers) return;
    if ('result' in event) handlers.answered(event.result);
    else if (handlers.failed) handlers.failed(event.failure);
    else throw event.failure;
  }

  /** Lets `decide` look at the state, and returns all that has been ordered since the last time. */
  advance(now: number, decide: () => void): Orders {
    this.#now = now;
    decide();
    const orders = this.#orders;
    this.#orders = { start: [], cancel: [], wakeAt: Infinity };
    return { ...orders, start: orders.start.filter((request) => this.#pending.has(request)) };
  }
}

/** Given the same events at the same times, a machine gives the same orders. */
export interface Machine {
  tell(event: Event, now: number): void;
  advance(now: number): Orders;
}
