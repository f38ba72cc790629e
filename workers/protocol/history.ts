// What the engine answers about the balance and history of an ID.
import * as v from 'valibot';
import { integer, object, type Infer } from './schema';
import { Amount, Assets } from './values';

export const OwnerKind = v.picklist(['stake', 'payment', 'address', 'account']);
export type OwnerKind = Infer<typeof OwnerKind>;

/** The unspent outputs of an ID: a stake address, a payment credential, an address or an account key. */
export const Balance = object({
  /** In its usual spelling. */
  id: v.string(),
  kind: OwnerKind,
  lovelace: Amount,
  utxos: integer,
  assets: Assets,
  /** The stake address that goes with a base address or an account key. */
  stakeAddress: v.optional(v.string()),
  /** The tip for which this holds. Null before the first block. `provisional`: it rests on an unproven snapshot. */
  asOf: v.nullable(
    object({
      slot: integer,
      height: integer,
      hash: v.string(),
      time: integer,
      provisional: v.optional(v.literal(true)),
    }),
  ),
  /**
   * For an account key whose history is missing, in a `wallet` store that release 0.1.0 began. Emptied addresses then
   * look unused, so funds that lie beyond a long run of them are not counted until a rescan.
   */
  mayLackAddresses: v.optional(v.literal(true)),
  /** The rest is for a registered stake address; one that was registered keeps `rewards` and `otherCredits`. */
  rewardBalance: v.optional(Amount),
  rewards: v.optional(v.array(object({ earnedEpoch: integer, lovelace: Amount }))),
  otherCredits: v.optional(
    v.array(
      object({
        epoch: integer,
        kind: v.picklist(['poolDepositRefund', 'instantReward', 'treasuryWithdrawal', 'proposalRefund']),
        lovelace: Amount,
      }),
    ),
  ),
  /** In Bech32; a DRep may also be `alwaysAbstain` or `alwaysNoConfidence`. */
  pool: v.optional(v.string()),
  drep: v.optional(v.string()),
});
export type Balance = Infer<typeof Balance>;

/** A transaction, as one ID sees it. */
export const HistoryEntry = object({
  id: v.string(),
  slot: integer,
  time: integer,
  /** The change to the ID's unspent outputs. */
  lovelace: Amount,
  assets: Assets,
  /** What it took from the ID's reward account. */
  withdrawn: Amount,
  /** False where a script failed and collateral was taken. */
  valid: v.boolean(),
});
export type HistoryEntry = Infer<typeof HistoryEntry>;

export const History = object({
  ...Balance.entries,
  /** Oldest first. */
  transactions: v.array(HistoryEntry),
  /** These are as in a page. */
  missingBefore: v.optional(integer),
  mayLackTransactions: v.optional(v.literal(true)),
});
export type History = Infer<typeof History>;

/** An ID whose transactions a `wallet` store keeps. */
export const Watched = object({
  id: v.string(),
  /** Transactions before this slot are missing until a rescan. Null if none are. */
  missingBefore: v.nullable(integer),
  /** As in a `HistoryPage`. */
  mayLackTransactions: v.optional(v.literal(true)),
});
export type Watched = Infer<typeof Watched>;
