// The engine's methods for our own snapshot file (engine/api/snapshot_methods.cpp).
import * as v from 'valibot';
import { integer, object } from './schema';
import { NetworkParams } from './values';

/** The block after which the ledger stands. */
const BLOCK = { slot: integer, hash: v.string() };

export const SNAPSHOT_METHODS = {
  /**
   * Without a cursor, starts a snapshot of the last commit. Each piece names the next, and the last has the digest.
   * With `settled` it starts one of the newest restore point that is k blocks deep, which no ordinary fork takes back.
   * bytes out: the file's next bytes.
   */
  snapshotPiece: {
    params: object({ cursor: v.optional(v.string()), settled: v.optional(v.literal(true)) }),
    result: v.union([object({ ...BLOCK, next: v.string() }), object({ ...BLOCK, digest: v.string() })]),
  },
  /** Lets go of the tables that an unfinished snapshot holds. */
  abandonSnapshot: { params: object({ cursor: v.string() }), result: object({}) },
  /**
   * What a file states of itself. Fails if it is cut short or of another network. Needs no store.
   * bytes in: the file's start, with at least its first block, and then its ending.
   */
  describeSnapshot: { params: NetworkParams, result: object({ ...BLOCK, digest: v.string() }) },
};
