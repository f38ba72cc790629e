// What the engine answers about the store and its chain as a whole.
import * as v from 'valibot';
import { integer, object, type Infer } from './schema';
import { Amount, Era, Keeping, NetworkName, Refusal, Tip, Validation } from './values';

/** What differed between a false snapshot and the chain. Its texts may hold text from the snapshot or the chain. */
export const StartReport = object({
  /** `block`: the best chain does not have the snapshot's block. `ledger`: it has, but with another ledger. */
  reason: v.picklist(['ledger', 'block']),
  summary: v.string(),
  /** The parts of the ledger that differ. `count` is how many entries do, and `first` lists up to ten of them. */
  parts: v.array(
    object({
      part: v.string(),
      count: integer,
      /**
       * `key` is empty for a part that has one entry. `claimed` is the snapshot's and `actual` the chain's: null if it
       * lacks the entry, and if both have it, only the fields that differ.
       */
      first: v.array(object({ key: v.string(), claimed: v.nullable(v.string()), actual: v.nullable(v.string()) })),
    }),
  ),
});
export type StartReport = Infer<typeof StartReport>;

/** The snapshot from which a store began. */
export const Start = object({
  /** The block after which the snapshot's ledger stands, and that block's time. */
  slot: integer,
  height: integer,
  hash: v.string(),
  time: integer,
  digest: v.string(),
  /** While it is `provisional`, every answer rests on the snapshot. In the other states none does. */
  state: v.picklist(['provisional', 'proven', 'disproven']),
  /** How far the proof has replayed the chain from genesis: 0 before its first block, and at most `slot`. */
  provenToSlot: integer,
  /** On whose word the snapshot was taken. `digestGiven`: the user supplied its digest, and it matched. */
  voucher: object({
    kind: v.picklist(['file', 'node', 'url', 'mirror', 'mithril']),
    name: v.string(),
    digestGiven: v.boolean(),
  }),
  /** Only if it is `disproven`. */
  report: v.optional(StartReport),
});
export type Start = Infer<typeof Start>;

export const Status = object({
  network: object({
    name: v.union([NetworkName, v.literal('private')]),
    magic: integer,
    /** Labels and payments are stored under it. A genesis file that is supplied later does not change it. */
    identity: v.string(),
    /** The identity that release 0.1.0 gave a private network that starts before Conway. */
    formerIdentity: v.optional(v.string()),
    /** For a private network that starts in Conway: the identity that a configuration without that era would give. */
    identityWithoutConway: v.optional(v.string()),
    /** Set if the configuration has no Conway genesis, or only a pre-release one. A sync stops where that era begins. */
    lacksConway: v.optional(v.literal(true)),
    byronEpochSlots: integer,
  }),
  /** Null until the first block. */
  tip: v.nullable(Tip),
  tipTime: v.nullable(integer),
  /** The newest block on which a majority of the stake, or of the genesis delegates, has built. */
  coreTip: v.nullable(object({ slot: integer, height: integer })),
  /** The block k before the tip. Only a denser chain, not a merely longer one, can take it back. */
  immutableTip: v.nullable(object({ slot: integer, height: integer })),
  /** k. */
  securityParam: integer,
  /** The blocks in the 3k/f slots (in Byron 2k) up to the tip, and how many a healthy network makes in as many. */
  density: object({ blocks: integer, expected: integer }),
  /** The last switch to another fork: how many blocks it dropped, and the slot of the last block that it kept. */
  rollback: v.nullable(object({ blocks: integer, toSlot: v.nullable(integer) })),
  /** How many of the network's checkpoints the store has been given, and holds its chain to. */
  checkpoints: integer,
  /** The pinned hash of the file that they came from. */
  checkpointsHash: v.nullable(v.string()),
  keeping: Keeping,
  /** What a check has found damaged, until a sync has mended it. */
  damage: v.nullable(v.string()),
  /** True if the damage has set the store back to an earlier tip. Queries then fail until it is mended. */
  setBack: v.boolean(),
  /** Null for a store that began at genesis. */
  start: v.nullable(Start),
  epoch: integer,
  era: Era,
  /** `full` if every block was checked in full. Null while the store is provisional, since some are not checked at all. */
  validation: v.nullable(Validation),
  /** Which slots have which level, oldest first. The slots that a proof has yet to reach are in none. */
  ranges: v.array(object({ validation: Validation, fromSlot: integer, toSlot: integer })),
  threads: integer,
  blocks: integer,
  transactions: integer,
  utxos: integer,
  utxoLovelace: Amount,
  /** How many of each were checked, in the committed chain. */
  verified: object({ vrfProofs: integer, headerSignatures: integer, witnesses: integer, scripts: integer }),
  /** The raw size of the chain, and the size of the store's files. */
  chainBytes: integer,
  storeBytes: integer,
  /** `storeBytes`, by what they hold. `restorePoints` are files that only older states still need. */
  storage: object({ chain: integer, ledger: integer, indices: integer, restorePoints: integer }),
  /** What the last sync refused. */
  refused: v.array(Refusal),
});
export type Status = Infer<typeof Status>;

/** How far each stage of the running sync has come. `bytes` are raw chain bytes since it began. */
export const StageProgress = object(
  v.entriesFromList(['parsed', 'applied', 'verified', 'committed'], object({ slot: integer, bytes: integer })),
);
export type StageProgress = Infer<typeof StageProgress>;

export const EpochRow = object({
  epoch: integer,
  era: Era,
  /** Null in Byron. */
  nonce: v.nullable(v.string()),
  reserves: Amount,
  treasury: Amount,
  protocolMajor: integer,
  activeStake: Amount,
  /** Empty if the query left them out. */
  pools: v.record(v.string(), Amount),
  poolCount: integer,
  blocks: integer,
  transactions: integer,
  fees: Amount,
  /** In a provisional store, for the snapshot's epoch: the last three count only the blocks after the snapshot. */
  partial: v.optional(v.literal(true)),
});
export type EpochRow = Infer<typeof EpochRow>;

export const BlockCheck = object({
  blocks: integer,
  transactions: integer,
  tipHash: v.nullable(v.string()),
  /** How many blocks had their VRF proofs checked: those of the first epoch after Byron, if its nonce was given. */
  blocksWithVrf: integer,
  refused: v.array(Refusal),
});
export type BlockCheck = Infer<typeof BlockCheck>;
