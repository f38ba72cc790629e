// The methods that open the store, change it, or choose its chain.
import * as v from 'valibot';
import { integer, object, type Infer } from './schema';
import { Status } from './status';
import { BlockRange, Checkpoint, Keeping, NetworkParams, None, Point, Refusal, Validation } from './values';

export const ChainComparison = object({
  /** One for each candidate. A candidate counts as far as its headers are valid; `refusal` is the first that is not. */
  verdicts: v.array(
    v.union([
      object({
        refusal: v.nullable(Refusal),
        /**
         * `held`: the store has all of it. `earlier`: it does not start on the store's chain. `more`: later headers
         * could change the outcome. `worse`: the store's chain is at least as good. `damaged`: it cannot be read.
         * `apart`: the store is a front, and the candidate does not lead through the snapshot's block.
         */
        verdict: v.picklist(['held', 'earlier', 'more', 'worse', 'damaged', 'apart']),
      }),
      /** It leaves the store's chain `after` a block, and `drops` so many of its blocks: none if it extends the tip. */
      object({ refusal: v.nullable(Refusal), verdict: v.literal('better'), after: v.nullable(Point), drops: integer }),
    ]),
  ),
  /** The best of the `better` ones. Null if there is none, or while any verdict is `more`. */
  best: v.nullable(integer),
  /** Set if the best shares blocks with a rival before they part: take it only so far, and then compare again. */
  toSlot: v.nullable(integer),
});
export type ChainComparison = Infer<typeof ChainComparison>;

/**
 * A provisional store has two chain states. A method that takes `proof` addresses the proof with it, on the proof's own
 * driver, and otherwise the front. With `proof` it fails with `input` unless the store is provisional, but for
 * `interrupt`, `syncRaise`, `proofEnd` and `syncEnd`. The proof follows the front's checkpoints and watch list by itself.
 */
export const CHAIN_STATE = { proof: v.optional(v.literal(true)) };

export const STORE_METHODS = {
  /**
   * Opens the store, if there is one. Until it has, or `create` has, the methods that need a store fail. `memory` is
   * the budget in MiB, by which buffers are sized.
   */
  open: { params: object({ memory: v.optional(integer) }), result: object({ exists: v.boolean() }) },
  /** Makes the store, or fails with `input` if it exists for another network or with another `keeping`. */
  create: {
    params: v.union(NetworkParams.options.map(({ entries }) => object({ ...entries, keeping: v.optional(Keeping) }))),
    result: None,
  },
  /** Needs no store. `identity` is equal only for the same network. */
  describeNetwork: { params: NetworkParams, result: Status.entries.network },
  status: { params: object(CHAIN_STATE), result: Status },

  /** The committed tip, and the blocks 1, 2, 4 and so on before it. A relay finds its intersection by them. */
  points: { params: object(CHAIN_STATE), result: object({ points: v.array(Point) }) },
  /** Which of these blocks the committed chain has. */
  hasBlocks: {
    params: object({ ...CHAIN_STATE, points: v.array(Point) }),
    result: object({ held: v.array(v.boolean()) }),
  },
  /**
   * Compares chains with the store's and with each other, by their headers. A candidate is a run of `[era, header]`
   * items, plain or zstd, which is `complete` if its source has nothing later.
   * bytes in: the candidates, end to end.
   */
  compareChains: {
    params: object({
      ...CHAIN_STATE,
      now: integer,
      candidates: v.array(object({ size: integer, complete: v.boolean() })),
    }),
    result: ChainComparison,
  },

  /**
   * `after` is where a better fork leaves the store's chain, null for genesis; without it the chain is only extended.
   * The store keeps its chain until the fork's validated blocks make a better one. In the result, `after` is the block
   * whose successors are to be offered, which in a `wallet` store may be earlier than was asked. `held` are the hashes
   * of chunks that were stored but not wholly applied: offer those without their bytes.
   */
  syncBegin: {
    params: object({
      ...CHAIN_STATE,
      source: v.string(),
      validation: Validation,
      toSlot: v.optional(integer),
      keepRefusals: v.boolean(),
      after: v.optional(v.nullable(Point)),
    }),
    result: object({ held: v.array(v.string()), after: v.nullable(Point) }),
  },
  /**
   * Hands over the next chunk, in chain order; blocks up to `after` are passed over. Resolves when there is room for
   * another. `more` is false once the sync has stopped, for whatever reason: call `syncEnd`.
   * bytes in: a mirror's chunk (`zstd`), a block stream (`raw`), or nothing (`held`). `isChecked`: the chunk has passed
   * `checkChunk`. `withoutWitnesses`: a split chunk may lack them, in a `wallet` store at `consensus`.
   */
  syncOffer: {
    params: v.union([
      object({
        ...CHAIN_STATE,
        name: v.string(),
        now: integer,
        kind: v.picklist(['zstd', 'held']),
        hash: v.string(),
        isChecked: v.optional(v.boolean()),
        withoutWitnesses: v.optional(v.boolean()),
      }),
      object({ ...CHAIN_STATE, name: v.string(), now: integer, kind: v.literal('raw') }),
    ]),
    result: object({ more: v.boolean() }),
  },
  /**
   * Validates and commits what was offered, or with `abort` only what is nearly done. Every `syncBegin` needs one.
   * Fails with `source` if a chunk was damaged, after committing the blocks before it. `elsewhere`: the blocks offered
   * do not lead through `after`, so they are a fork, which is for `compareChains`. `needsWitnesses`: it stopped short,
   * since it has to check blocks that came without witnesses. `wrongHint` names a block that came with one.
   */
  syncEnd: {
    params: object({ ...CHAIN_STATE, abort: v.boolean() }),
    result: object({
      refusal: v.nullable(Refusal),
      elsewhere: v.boolean(),
      needsWitnesses: v.optional(v.literal(true)),
      wrongHint: v.optional(object({ chunk: v.string(), slot: integer })),
    }),
  },
  /** Replaces the refusals that `status` gives. */
  setRefusals: { params: object({ ...CHAIN_STATE, refused: v.array(Refusal) }), result: None },
  /** Replaces the store's checkpoints. If its chain contradicts one, it is cut back to before that block. */
  setCheckpoints: {
    params: object({ ...CHAIN_STATE, checkpoints: v.array(Checkpoint), file: v.optional(v.string()) }),
    result: None,
  },
  /**
   * Checks every byte of the store against its checksum, and rebuilds damaged tables, from its own blocks as far as it
   * has them; a sync does the rest. `found` says what was damaged. `wanted` are blocks whose bytes are to be fetched
   * again, for `syncPatch`. Sends `progress`.
   */
  syncMend: {
    params: object({ ...CHAIN_STATE, now: integer }),
    result: object({ found: v.nullable(v.string()), wanted: v.array(BlockRange) }),
  },
  /**
   * Takes the wanted blocks that have the hashes already validated, and says which are still wanted.
   * bytes in: a block stream, plain or zstd. Give them in chain order.
   */
  syncPatch: { params: object({ ...CHAIN_STATE, name: v.string() }), result: object({ wanted: v.array(BlockRange) }) },
  /**
   * Judges the snapshot by the proof's chain, and if there is a verdict makes the proof the store. Call it whenever the
   * proof has caught up with its sources. Sync the proof only up to `start.slot` at first. If `start` is then still
   * provisional, no source has led it through the snapshot's block: sync it on without a limit, since a snapshot of a
   * block that the chain lacks is disproven only by a better chain than the front's. The engine sets no limit itself.
   *
   * The takeover waits for the front's round to end. If the call is interrupted, `start` stays provisional, and the next
   * call goes on. `start` is null if damage has cost the store its snapshot.
   *
   * `ancestor` is a block from which the caller has followed the hashes up to the snapshot's block. If the proof has
   * found that block invalid, the snapshot is disproven.
   */
  proofEnd: {
    params: object({ ...CHAIN_STATE, ancestor: v.optional(v.string()) }),
    result: object({ start: Status.entries.start }),
  },
  /**
   * Checks in full, from the store's own chunks, what it holds at `consensus`, and resumes where it was stopped. Like
   * a proof it runs on the proof's driver, so a sync may go on meanwhile: its `progress` has `proof: true`, and
   * `interrupt` with `proof` stops it. It fails with `input` on a provisional store.
   */
  syncRaise: { params: object(CHAIN_STATE), result: object({ refusal: v.nullable(Refusal) }) },
  /** Makes the driver's running `syncRaise`, `proofEnd` or `syncMend` return soon, and its running sync take no more. */
  interrupt: { params: object(CHAIN_STATE), result: None },
};
