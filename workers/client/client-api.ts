// The client API: how the page, the library and the command sync a store and query it.
import { forEachQuery, type Queries } from '../protocol/queries';
import type { Status, Watched } from '../protocol/types';
import type {
  ChainSize,
  Controls,
  MendResult,
  SourceOptions,
  Submitted,
  SyncOptions,
  SyncResult,
} from '../sync/sync-api';

/** A stretch of a snapshot file. Each piece names the next, and the last has the file's digest instead. */
export type SnapshotPiece = { slot: number; hash: string; bytes: Uint8Array } & ({ next: string } | { digest: string });

/** Queries see committed state only, and can be made while a sync runs. */
export interface Client extends Queries {
  /** Null until the store has a network. */
  status(): Promise<Status | null>;
  /**
   * Resumes where the store stands, and resolves on the best valid chain that any source has. Mends any damage that it
   * meets. Only one of `sync` and `mend` runs at a time.
   */
  sync(options: SyncOptions): Promise<SyncResult>;
  /** Pauses or resumes the proof of the running sync. A sync that does not follow then ends once it is at the tip. */
  pauseProof(paused: boolean): Promise<void>;
  /** Checks in full, from the store's own chunks, what it holds at `consensus`. It works beside a sync. */
  raise(options?: Controls): Promise<SyncResult>;
  /** Checks every byte of the store, and rebuilds or fetches again what is damaged. A sound store needs no source. */
  mend(options: SourceOptions & Controls): Promise<MendResult>;
  /** Needs no store. */
  chainSize(options: SourceOptions): Promise<ChainSize>;
  /** Whether some source says that it takes transactions. It sends none, and needs no store. */
  canSubmit(options: SourceOptions): Promise<boolean>;
  /** Sends a signed transaction to every source that takes them. If none takes it, fails: with `input` if one refused. */
  submit(transaction: Uint8Array, options: SourceOptions): Promise<Submitted>;
  /** Undoes `watch`. This and the next two work beside a sync. */
  unwatch(id: string): Promise<void>;
  watched(): Promise<Watched[]>;
  /** Downloads the chain again for the history that watched IDs lack, and resumes if it was stopped. */
  rescan(options: SourceOptions & Controls): Promise<SyncResult>;
  /**
   * Without a cursor, starts a snapshot of the ledger at the last commit; with a piece's `next`, goes on with it. Later
   * commits do not change it. A store makes one snapshot at a time, so starting another fails an unfinished one.
   * With `settled` the ledger is an earlier one, at least k blocks deep, whose block no ordinary fork takes back.
   */
  snapshotPiece(cursor?: string, options?: { settled?: boolean }): Promise<SnapshotPiece>;
  /** Frees the disk space that an unfinished snapshot holds. It takes the last piece's `next`. */
  abandonSnapshot(cursor: string): Promise<void>;
  /** Calls back soon after a job has changed what queries answer, whichever tab ran it. Returns what ends that. */
  subscribe(listener: (status: Status) => void): () => void;
  /** Stops any sync and releases the store. */
  close(): Promise<void>;
}

/** Those that answer once. */
export type ClientMethod = Exclude<keyof Client, 'subscribe'>;

/** For those who forward a client. A `job` takes one argument, which has `Controls`; a `call` takes only data. */
export const CLIENT_METHODS = {
  sync: 'job',
  raise: 'job',
  mend: 'job',
  rescan: 'job',
  status: 'call',
  pauseProof: 'call',
  chainSize: 'call',
  canSubmit: 'call',
  submit: 'call',
  unwatch: 'call',
  watched: 'call',
  snapshotPiece: 'call',
  abandonSnapshot: 'call',
  close: 'call',
  ...forEachQuery(() => 'call' as const),
} as const satisfies Record<ClientMethod, 'job' | 'call'>;

export interface OpenOptions {
  /** The store: a folder's name in OPFS, or under Node its path. */
  store: string;
  /** One for each core unless given. */
  threads?: number;
  /** The most that the engine's memory may grow to, in MiB: from 256 to 4096, which it is unless given. */
  memory?: number;
}
