// What the jobs that read sources are given, and what they report.
import type { SourceFailure } from '../base/errors';
import type { Network } from '../network/network';
import type { Keeping, StageProgress, Status, Validation } from '../protocol/types';
import type { HeadStart, SnapshotProgress, StartFrom } from '../start/start-api';

export interface SourceReport {
  source: string;
  /**
   * `offering`: it lists blocks that have not been checked yet. `serving`: the last block that it lists is the store's
   * tip, and it has sent a chunk that passed a check. `behind`: it has only a part of the store's chain. `outweighed`:
   * its fork lost by the protocol's rules. `unreachable`: it will be tried again. `setAside`: it served damaged or
   * invalid data, in this sync or an earlier one, and has passed no new test since.
   */
  state: 'asking' | 'offering' | 'serving' | 'behind' | 'outweighed' | 'unreachable' | 'setAside';
  reason?: string;
  /** Bytes that came from it. */
  transferred: number;
  /** One for each chain, where the location stands for several. The location then has the state of the best. */
  members?: SourceReport[];
}

/** A failed source, as a sync's result would list it. */
export const reportOf = ({ source, state, message }: SourceFailure): SourceReport => ({
  source,
  state,
  reason: message,
  transferred: 0,
});

export interface SyncProgress {
  /** The source whose account of the chain is being followed. Empty while none is. */
  source: string;
  /** Raw chain bytes that it says it has beyond where the store stood: a hint, like all that a source says. */
  totalBytes: number;
  /** Raw chain bytes that were done before this work began, and that no other count here includes. */
  earlierBytes: number;
  /** `bytes` are raw chain bytes, like those of `stages`; `transferred` is what crossed the network. */
  downloaded: { slot: number; bytes: number; transferred: number };
  stages: StageProgress;
  sources?: SourceReport[];
  /** Since the sync began, or last caught up. So are the bytes. */
  seconds: number;
  /** While a new store reads its snapshot: how much of it has arrived, and its size if that is known. */
  snapshot?: SnapshotProgress;
  /** While the store is provisional. The other fields are then the front's, and are empty while it waits at the tip. */
  proof?: ProofProgress;
}

/** The replay from genesis to the snapshot. */
export interface ProofProgress extends Omit<SyncProgress, 'snapshot' | 'proof'> {
  /**
   * `waiting`: the front comes first, or no source has what it needs. `rescanning`: it fetches the earlier history of an ID
   * that was added on its way. `comparing`: it has reached the snapshot's slot. `failed`: it met an error, such as a full
   * disk, and will try again.
   */
  state: 'replaying' | 'waiting' | 'rescanning' | 'comparing' | 'paused' | 'failed';
  /** Why it has `failed`, or is `waiting` for a source. */
  reason?: string;
}

export type { StartFrom };

export interface SourceOptions {
  /** Mirror URLs, and `mithril:` and `submit:` locations. Under Node, also mirror folders and node folders. */
  sources: string[];
  /** What to call each source in progress, refusals and failures, if not by its location. */
  sourceNames?: string[];
}

/** Of a call that takes long. */
export interface Controls {
  /** Stops soon and resolves with what was committed. */
  signal?: AbortSignal;
  /** Called a few times a second, but not while a sync waits at the tip with nothing to prove. */
  onProgress?: (progress: SyncProgress) => void;
}

export interface SyncOptions extends SourceOptions, Controls {
  /** Needed for the first sync. After it, it must be the store's network. */
  network?: Network;
  /** `full` unless given. */
  validation?: Validation;
  /** For a new store; `archive` unless given. After the first sync, it must be the store's. */
  keeping?: Keeping;
  /**
   * IDs that a `wallet` store watches before it takes a block, so that a new one has their whole history. One that it
   * cannot watch, such as another network's address, fails the sync, or if it is `optional` only adds a warning.
   */
  watch?: { id: string; gap?: number; optional?: boolean }[];
  /**
   * Begins a new store at a snapshot, not at genesis. The store is provisional until the proof has ended. A store that
   * began at a snapshot already just resumes, and any other that exists is an error.
   */
  startFrom?: StartFrom;
  /** For a provisional store. `now`, unless given, runs the proof too. With `later` the proof starts out paused. */
  prove?: 'now' | 'later';
  /** Applies no block after this slot. */
  toSlot?: number;
  /** Stays at the tip and takes new blocks as they come, until `signal` stops it or every source is set aside for good. */
  follow?: boolean;
  /** How long to wait between looks at a source while following, if not what suits the source. */
  pollMs?: number;
  /** While following: called whenever the store has caught up, and its tip or a source's state has changed. */
  onCaughtUp?: (result: SyncResult) => void;
}

export interface SyncResult extends Status {
  /** From the first request to the last commit. */
  seconds: number;
  /** `refused`: a source served an invalid block, and no source had a better chain. */
  outcome: 'done' | 'stopped' | 'refused';
  /** The sources that failed, where another did not. If all fail, the sync does. */
  failures?: SourceFailure[];
  sources?: SourceReport[];
  /** What else the user should know, such as a checkpoints file that could not be had. */
  warnings?: string[];
}

export interface MendResult extends SyncResult {
  /** What was damaged, if anything. `damage` says what still is. */
  found: string | null;
}

/** What the sources say of their chain: the middle answer, so that one liar among three changes nothing. */
export interface ChainSize {
  rawBytes: number;
  /** What would be downloaded. An `archive` store keeps about as much of plain chunks, and more of split ones. */
  packedBytes: number;
  /** How much of that a `wallet` store at `consensus` does without, if the source has split chunks. */
  witnessBytes?: number;
  /** The snapshots that they offer, with at most one of each kind. */
  headStarts: HeadStart[];
  failures: SourceFailure[];
}

/** That a source took a transaction does not say that it will be in a block. */
export interface Submitted {
  takenBy: string[];
  failures: SourceFailure[];
}
