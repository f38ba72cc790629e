// The engine's methods for the benchmark (engine/devtools/bench). Times are in nanoseconds.
import * as v from 'valibot';
import { integer, object, type Infer } from './schema';
import { GenesisFiles, None } from './values';

export const NetworkFiles = object({
  config: v.string(),
  genesis: GenesisFiles,
});
export type NetworkFiles = Infer<typeof NetworkFiles>;

/** The pool's kinds of work (`Work` in engine/base/scheduler.hpp), and the driver's thread beside the pool. */
export const Stage = v.picklist([
  'query',
  'sequential',
  'accounts',
  'join',
  'index',
  'store',
  'parse',
  'transactions',
  'headers',
  'driver',
]);
export type Stage = Infer<typeof Stage>;

export const Primitive = v.picklist(['ed25519', 'ed25519Batch', 'kes', 'vrf', 'blake2b', 'sha512', 'sha256']);
export type Primitive = Infer<typeof Primitive>;

/** A script as a transaction carries it, and its arguments as CBOR, both in hex. `steps` and `memory` are its budget. */
export const ScriptCase = object({
  script: v.string(),
  arguments: v.array(v.string()),
  language: integer,
  protocol: integer,
  costModel: v.array(v.string()),
  steps: v.string(),
  memory: v.string(),
});
export type ScriptCase = Infer<typeof ScriptCase>;

/** `steps` and `memory` are what it used, if it succeeded. */
export const ScriptRun = object({
  nanoseconds: integer,
  succeeded: v.boolean(),
  steps: v.string(),
  memory: v.string(),
});
export type ScriptRun = Infer<typeof ScriptRun>;

const Chunks = v.array(object({ hash: v.string(), size: integer }));

export const BENCH_METHODS = {
  /** Since the engine started, without the time that tasks waited for others. */
  benchTimeSpent: { params: None, result: object(v.entriesFromList(Stage.options, integer)) },
  /** Indexes chunks unverified, answers `id`'s history, and deletes what it wrote. bytes in: the chunks, end to end. */
  benchIndexing: {
    params: object({
      ...NetworkFiles.entries,
      chunks: Chunks,
      id: v.optional(v.string()),
      now: integer,
    }),
    result: object({ nanoseconds: integer, blocks: integer, chainBytes: integer, historyLength: integer }),
  },
  /** Fails if a header or a witness is invalid. bytes in: a mirror's chunks of one epoch after Byron, end to end. */
  benchBlocks: {
    params: object({ ...NetworkFiles.entries, chunks: Chunks, nonce: v.string() }),
    result: object({
      nanoseconds: object(v.entriesFromList(['unpack', 'parse', 'headers', 'index', 'witnesses'], integer)),
      blocks: integer,
      rawBytes: integer,
      vrfProofs: integer,
      signatures: integer,
    }),
  },
  /** bytes in: the items (engine/devtools/bench/primitives.cpp). bytes out: each one's hash, or 1 if it verified. */
  benchPrimitive: { params: object({ name: Primitive, itemSize: integer }), result: object({ nanoseconds: integer }) },
  /** The scripts of so many of the store's transactions, taken evenly from those that have any. */
  benchCollectScripts: { params: object({ transactions: integer }), result: v.array(ScriptCase) },
  benchScripts: { params: object({ cases: v.array(ScriptCase) }), result: v.array(ScriptRun) },
  /** Fails if a transaction does. bytes in: the file of that name (engine/devtools/bench/script_txs.hpp). */
  benchTransactions: {
    params: object({ name: v.string() }),
    result: object({
      nanoseconds: object({ phase1: integer, phase2: integer }),
      transactions: integer,
      redeemers: integer,
      exactBudgets: integer,
      steps: v.string(),
    }),
  },
  /**
   * Turns the snapshot file `from`, which is in the engine's folder, into the files `meta`, `state` and `tables` of a
   * node's snapshot there (engine/devtools/node_snapshot).
   */
  writeNodeSnapshot: {
    params: object({ ...NetworkFiles.entries, from: v.string() }),
    result: object({ digest: v.string() }),
  },
  /** bytes in: anything. bytes out: one zstd frame of it. */
  zstd: { params: object({ level: integer }), result: None },
};
