// What passes between a store's tabs and its one engine, on a channel that all of them hear.
//
// Tabs of different versions of the app meet there too, so this much must never change: the names of the channel and
// of the lock, `version` on every message, `engine` on the engine's, that it answers `hello`, and `deleting`.
import { CLIENT_METHODS, type OpenOptions } from '../../client/client-api';
import type { AssetUrls } from '../../engine/assets';
import { errorToData, type ErrorData } from '../../base/error-data';
import type { Status } from '../../protocol/types';
import type { SyncOptions } from '../../sync/sync-api';
import type { Mark } from './marks';

/** Of a store's channel, and of the lock that its leading tab holds. */
export const sharedName = (store: string) => `perdix-store:${store}`;

type Kinds = typeof CLIENT_METHODS;
export type Method = keyof Kinds | 'open';
export type JobMethod = { [Name in keyof Kinds]: Kinds[Name] extends 'job' ? Name : never }[keyof Kinds];

export const isJob = (method: Method): method is JobMethod => method !== 'open' && CLIENT_METHODS[method] === 'job';

/** The options of a job that are functions. */
export const CALLBACKS = ['onProgress', 'onCaughtUp'] as const;
export type Callback = (typeof CALLBACKS)[number];

/** A tab's own id, a colon, and a number. */
export type CallId = `${string}:${number}`;

export interface Call {
  id: CallId;
  method: Method;
  args: unknown[];
}

/** A sync or the like, and the calls that wait for it. */
export interface Job {
  method: JobMethod;
  options: { follow?: boolean };
  /** What `pauseProof` has made of a sync's option since. */
  prove?: SyncOptions['prove'];
  callers: CallId[];
}

export type Outcome = { result: unknown } | { error: ErrorData };

export async function outcomeOf(work: () => Promise<unknown>): Promise<Outcome> {
  try {
    return { result: await work() };
  } catch (error) {
    return { error: errorToData(error) };
  }
}

export type TabMessage =
  | { type: 'hello' }
  | ({ type: 'call' } & Call)
  /** Stands for that call's abort signal. */
  | { type: 'stop'; id: CallId }
  /** Every tab is to let go of the lock, and queue for it again. */
  | { type: 'deleting' };

export type EngineMessage =
  /** When it starts, when it is greeted, and when its jobs change. */
  | { type: 'state'; jobs: Job[] }
  | { type: 'committed'; status: Status }
  | { type: 'report'; to: CallId[]; callback: Callback; value: unknown }
  | { type: 'reply'; to: CallId[]; outcome: Outcome };

/** `engine` is new with each worker. */
export type Message = { version: string } & (TabMessage | (EngineMessage & { engine: string }));

/** The only message from the leading tab to its own worker. */
export interface Start {
  version: string;
  tab: string;
  options: OpenOptions;
  mark: Mark;
  assets: AssetUrls;
  /** What the engine before it left unfinished. */
  jobs: Job[];
}

/** From the worker to its own tab: a mark to record, or whether the WASM module and its threads are being loaded. */
export type Notice = { mark: Mark } | { loading: boolean };
