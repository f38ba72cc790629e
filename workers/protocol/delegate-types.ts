// What the engine answers about pools' returns, and about the documents that name pools, DReps and proposals.
import * as v from 'valibot';
import { integer, object, type Infer } from './schema';
import { Amount } from './values';

/**
 * What a pool paid for one epoch's blocks. Its members are the accounts that had stake with it and were registered when
 * the rewards were paid, apart from its owners and from any pool's reward account.
 */
export const PoolPayout = object({
  /** The epoch in which the rewards were earned. */
  epoch: integer,
  memberStake: Amount,
  memberRewards: Amount,
  /** The rewards over the stake. Null if it had no members. */
  rate: v.nullable(v.number()),
});
export type PoolPayout = Infer<typeof PoolPayout>;

export const PoolReturns = object({
  /** Those of the last 18 paid epochs that the store has recorded, newest first. */
  epochs: v.array(integer),
  /** `rate` is the mean for one epoch, over those of them in which the pool had members. `epochs` counts these. */
  pools: v.array(object({ id: v.string(), epochs: integer, rate: v.number() })),
});
export type PoolReturns = Infer<typeof PoolReturns>;

const hashes = v.array(object({ id: v.string(), hash: v.string() }));

export const DocumentHashes = object({ pools: hashes, dreps: hashes });
export type DocumentHashes = Infer<typeof DocumentHashes>;

/** Where a certificate or a proposal says that its document is. An empty `hash` withdraws the earlier link of this `id`. */
export const DocumentLink = object({
  kind: v.picklist(['pools', 'dreps', 'proposals']),
  id: v.string(),
  url: v.string(),
  hash: v.string(),
});
export type DocumentLink = Infer<typeof DocumentLink>;
