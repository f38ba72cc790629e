// The engine's methods for the IDs whose transactions a `wallet` store keeps (engine/api/watch_methods.cpp).
// All but `watched` run in the queue of the `sync…` methods, and may be called while a sync runs. So does `watch`,
// which is in ./queries.ts.
import * as v from 'valibot';
import { Watched } from './history';
import { object } from './schema';
import { CHAIN_STATE } from './store-methods';
import { BlockRange, None } from './values';

export const WATCH_METHODS = {
  /** Drops the transactions that only this ID needed. Fails with `input` if it is not watched. */
  unwatch: { params: object({ id: v.string() }), result: None },
  /** In the order added, and the blocks that a rescan still needs. An `archive` store has neither. */
  watched: {
    params: object(CHAIN_STATE),
    result: object({ watched: v.array(Watched), wanted: v.nullable(BlockRange) }),
  },
  /**
   * Reads the next wanted blocks, and commits what it found. Blocks outside `wanted` are passed over; its `toSlot` may
   * grow, and its `after` may go back to genesis, as an account's addresses are found. Fails with `source` at a block
   * that is not the one validated, after committing those before it.
   * bytes in: a block stream, plain or zstd. Give them in chain order.
   */
  rescan: { params: object({ ...CHAIN_STATE, name: v.string() }), result: object({ wanted: v.nullable(BlockRange) }) },
};
