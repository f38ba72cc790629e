// The states that a source goes through in a job, and what is known of it beyond that job.
//
//   asking ──▶ offering ──▶ onChain, outweighed, waiting or apart ──(a listing that differs)──▶ offering
//      └──────────┴──────▶ unreachable or setAside ──(a later listing)──▶ offering
//
// A location that stands for several chains is a `group`, and each of its members is tracked like any other source.
import type { PerdixError } from '../../base/errors';
import type { Point, Refusal } from '../../protocol/types';
import type { SourceChunk } from '../../sources/source';
import type { HeaderCache } from './header-cache';
import type { Listing, Position } from './listing';

/** A listing that has yet to be dealt with, and what has been learned about it. */
export interface Offering {
  is: 'offering';
  listing: Listing;
  /** Undefined until it has been located, and again whenever the store has changed. */
  position?: Position;
  headers: HeaderCache;
  /** Its blocks did not extend the store's tip, so its headers must show where it stands. */
  needsHeaders: boolean;
  /** A round that stopped where a rival diverges from it gained nothing, so its next round does not stop there. */
  ignoresRivals: boolean;
}

/** The store has all that was wanted of a listing. `lastChunk` is the last of the chunks that were wanted. */
export interface OnChain {
  is: 'onChain';
  listing: Listing;
  shares: Point | null;
  lastChunk?: SourceChunk;
}

/**
 * `waiting`: the listing starts after a block that the store lacks. `apart`: the store is a front, and the listing's
 * chain does not have the snapshot's block. Either may be wrong, and only the proof can tell which.
 */
export type Settled = OnChain | { is: 'outweighed' | 'waiting' | 'apart' | 'group'; listing: Listing };

export type State =
  | { is: 'asking' | 'gone' }
  | Offering
  | Settled
  | { is: 'unreachable'; failure: PerdixError }
  | { is: 'setAside'; failure: PerdixError };

/** A fault that has been proven of a source. It stands until the source passes a new test. */
export interface Verdict {
  fault: 'invalidBlock' | 'damage' | 'hint';
  message: string;
  /** The key of the chunk that showed it. */
  chunk?: string;
}

/** What is known of a source beyond one sync. */
export interface SourceRecord {
  /** Whether it has ever sent a chunk that passed a check. */
  tested: boolean;
  verdict?: Verdict;
}

export interface RefusedBlock {
  refusal: Refusal;
  /** The store's tip at the time, and whether the refused block was to follow it. */
  tip: Point | null;
  followsTip: boolean;
}

/** What a failure has proven of a source, and by which chunk. */
export interface Proof {
  fault: Verdict['fault'];
  chunk?: SourceChunk;
}
