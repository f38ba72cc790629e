// The client API: all that the page and the command know of the engine.
import type {
  Balance,
  Block,
  EpochQuery,
  EpochRow,
  ErrorKind,
  GenesisFiles,
  HistoryEntry,
  HistoryPage,
  Keeping,
  NetworkName,
  SearchResult,
  StageProgress,
  Status,
  StorageTrouble,
  Transaction,
  Validation,
} from './types';

/** Every failure of the client. The message is written for the user. */
export class PerdixError extends Error {
  readonly kind: ErrorKind;
  readonly trouble: StorageTrouble | undefined;

  constructor(kind: ErrorKind, message: string, trouble?: StorageTrouble) {
    super(message);
    this.name = 'PerdixError';
    this.kind = kind;
    this.trouble = trouble;
  }

  /** Passes a `PerdixError` on. Anything else that was thrown is given a kind, and told after `context`. */
  static from(thrown: unknown, kind: ErrorKind = 'internal', context = 'Unexpected failure'): PerdixError {
    if (thrown instanceof PerdixError) return thrown;
    return new PerdixError(kind, `${context}: ${thrown instanceof Error ? thrown.message : String(thrown)}`);
  }
}

/**
 * A public network, or a private one by the text of the user's own config.json. Genesis files that are not given come
 * from a source, and only if the configuration pins their hashes.
 */
export type Network = ({ name: NetworkName } | { config: string; genesis?: Partial<GenesisFiles> }) & {
  /** The text of the network's checkpoints file. It must have the hash that the configuration pins, if it pins one. */
  checkpoints?: string;
  /** Where to look for genesis and checkpoints files that the source lacks. The public locations unless given. */
  genesisUrls?: string[];
};

export interface SourceReport {
  source: string;
  /**
   * `serving`: it has the chain that the store follows, or more of it. `behind`: it has only a part. `outweighed`: its
   * fork lost by the protocol's rules. `unreachable`: it will be tried again. `setAside`: it served damaged or invalid
   * data.
   */
  state: 'asking' | 'serving' | 'behind' | 'outweighed' | 'unreachable' | 'setAside';
  reason?: string;
  /** Bytes that came from it. */
  transferred: number;
}

export interface SyncProgress {
  source: string;
  /** Raw chain bytes that this source says it has beyond the store's tip: a hint, like all that a source says. */
  totalBytes: number;
  /** `bytes` are raw chain bytes, like those of `stages`; `transferred` is what crossed the network. */
  downloaded: { slot: number; bytes: number; transferred: number };
  stages: StageProgress;
  sources?: SourceReport[];
  seconds: number;
}

export interface SyncOptions {
  /** Needed for the first sync. After it, it must be the store's network. */
  network?: Network;
  /** Mirror URLs, tried in turn. Under Node, also mirror folders and node folders. */
  sources: string[];
  /** What to call each source in progress, refusals and failures, if not by its location. */
  sourceNames?: string[];
  /** `full` unless given. */
  validation?: Validation;
  /** For a new store; `archive` unless given. After the first sync, it must be the store's. */
  keeping?: Keeping;
  /** Applies no block after this slot. */
  toSlot?: number;
  /** Stays at the tip and takes new blocks as they come, until `signal` stops it. */
  follow?: boolean;
  /** Called whenever the store has caught up with its sources, and its tip or a source's state has changed. */
  onCaughtUp?: (result: SyncResult) => void;
  /** Stops soon and resolves with what was committed. */
  signal?: AbortSignal;
  /** Called a few times a second. */
  onProgress?: (progress: SyncProgress) => void;
}

export interface SyncResult extends Status {
  /** From the first request to the last commit. */
  seconds: number;
  /** `refused`: a source served an invalid block, and no source had a better chain. */
  outcome: 'done' | 'stopped' | 'refused';
  /** The sources that failed, where another did not. If all fail, the sync does. */
  failures?: { source: string; kind: ErrorKind; message: string }[];
  sources?: SourceReport[];
}

/** Queries see committed state only, and can be made while a sync runs. */
export interface Client {
  /** Null until the store has a network. */
  status(): Promise<Status | null>;
  /** Resumes where the store stands, and resolves at the sources' tip. One at a time. */
  sync(options: SyncOptions): Promise<SyncResult>;
  /** Checks in full, from the store's own chunks, what it holds at `consensus`. */
  raise(options?: Pick<SyncOptions, 'signal' | 'onProgress'>): Promise<SyncResult>;
  epochs(query?: EpochQuery): Promise<EpochRow[]>;
  search(text: string): Promise<SearchResult>;
  balance(id: string, options?: { gap?: number }): Promise<Balance>;
  historyPage(id: string, options: { gap?: number; cursor?: string; limit: number }): Promise<HistoryPage>;
  history(id: string, options?: { gap?: number }): Promise<Balance & { transactions: HistoryEntry[] }>;
  transaction(id: string, options?: { viewer?: string; gap?: number }): Promise<Transaction | null>;
  block(by: { hash: string } | { height: number }): Promise<Block | null>;
  /** Stops any sync and releases the store. */
  close(): Promise<void>;
}

export interface OpenOptions {
  /** The store: a folder's name in OPFS, or under Node its path. */
  store: string;
  /** One for each core unless given. */
  threads?: number;
  /** The most that the engine's memory may grow to, in MiB: from 256 to 4096, which it is unless given. */
  memory?: number;
}
