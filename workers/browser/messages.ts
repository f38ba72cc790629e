// What passes between the page and the engine's worker.
import type { Client, OpenOptions, SyncProgress } from '../client-api';
import type { ErrorKind, StorageTrouble } from '../types';

export interface WorkerMethods extends Client {
  open(options: OpenOptions): Promise<void>;
}

/** `stop` stands for the abort signal of the call with that id. */
export type Request = { id: number; method: keyof WorkerMethods; args: unknown[] } | { stop: number };

export type Reply = { id: number } & (
  | { result: unknown }
  | { error: { kind: ErrorKind; message: string; trouble?: StorageTrouble } }
  | { progress: SyncProgress }
);
