// What the engine answers from the ledger's present state, for those who build and sign transactions.
import * as v from 'valibot';
import { AccountTransaction } from './account-types';
import { Anchor, own, ProposalView, VoteView } from './governance-types';
import { integer, object, type Infer } from './schema';
import { OutputView, Stated, Transaction } from './transaction';
import { Amount, Assets, Era, Tip, Ratio } from './values';

export const ExecutionUnits = object({
  memory: Amount,
  steps: Amount,
});
export type ExecutionUnits = Infer<typeof ExecutionUnits>;

/** Which rules hold at the tip. Ask these, and never compare eras or versions: engine/chain/features.hpp decides. */
export const Features = object({
  /** An output's least ada is priced by its bytes. The wallet builds transactions only where it is. */
  coinsPerUtxoByte: v.boolean(),
  taggedSets: v.boolean(),
  /** Reference scripts have a fee, and a limit on their size. */
  referenceScriptCosts: v.boolean(),
  /** DReps exist, and certificates state their deposits. */
  governance: v.boolean(),
  withdrawalsNeedDRep: v.boolean(),
});
export type Features = Infer<typeof Features>;

/** The rules and the calendar at the tip. What an era lacks is zero; Byron's fees are rounded up. */
export const ChainParameters = object({
  /** As in an address: 1 for mainnet, else 0. */
  networkId: integer,
  magic: integer,
  /** Byron's, which the first block names. */
  genesisHash: v.string(),
  startTime: integer,
  era: Era,
  protocol: object({ major: integer, minor: integer }),
  features: Features,
  tip: v.nullable(Tip),
  /** The tip's epoch. Later slots and epochs are as long as its own. */
  epoch: object({ number: integer, firstSlot: integer, startTime: integer, slots: integer, slotMs: integer }),
  /**
   * Each era that the chain has entered, from Byron on. One that it passed at once starts where the next does. A
   * provisional store leaves out those that began after Shelley and before its snapshot.
   */
  eras: v.array(object({ era: Era, epoch: integer, firstSlot: integer, startTime: integer })),
  securityParam: integer,
  activeSlotCoefficient: Ratio,
  decentralisation: Ratio,
  optimalPoolCount: integer,

  minFeeA: Amount,
  minFeeB: Amount,
  refScriptCostPerByte: Ratio,
  /** After each tier of this many bytes, that cost grows by this factor. */
  refScriptTierBytes: integer,
  refScriptTierGrowth: Ratio,
  maxTxSize: integer,
  maxValueSize: integer,
  keyDeposit: Amount,
  poolDeposit: Amount,
  drepDeposit: Amount,
  govActionDeposit: Amount,
  /** From Babbage. */
  coinsPerUtxoByte: Amount,
  /** An output pays for its own bytes, and for these. */
  utxoEntryBytes: integer,
  collateralPercentage: integer,
  maxCollateralInputs: integer,
  prices: object({ memory: Ratio, steps: Ratio }),
  maxTxExecutionUnits: ExecutionUnits,
  /** By language: `PlutusV1` and so on. */
  costModels: v.record(v.string(), v.array(Amount)),
});
export type ChainParameters = Infer<typeof ChainParameters>;

/** A registered pool, on the terms of its latest registration. */
export const PoolRow = object({
  /** In Bech32. */
  id: v.string(),
  pledge: Amount,
  cost: Amount,
  margin: Ratio,
  /** What the last epoch boundary's snapshot gave it, its owners' part of that, and how many accounts it came from. */
  stake: Amount,
  ownerStake: Amount,
  delegators: integer,
  /** `stake` as a part of all delegated stake, and of what fills a pool: above 1 it is oversaturated. */
  share: v.number(),
  saturation: v.number(),
  /** Blocks made in the tip's epoch so far, and in the one before. */
  blocks: object({ thisEpoch: integer, lastEpoch: integer }),
  retiring: v.nullable(integer),
  /** Text from the chain. Nothing fetches it. */
  metadata: v.nullable(object({ url: v.string(), hash: v.string() })),
});
export type PoolRow = Infer<typeof PoolRow>;

export const DRepRow = object({
  /** In Bech32, as CIP-129 spells it. */
  id: v.string(),
  /** The key's or script's hash. */
  hash: v.string(),
  script: v.boolean(),
  deposit: Amount,
  /** The outputs and rewards of the accounts that delegate to it, at the tip. */
  stake: Amount,
  /** The last epoch in which it counts, unless it acts again. `active` is false after that. */
  expiry: integer,
  active: v.boolean(),
  anchor: v.nullable(Anchor),
});
export type DRepRow = Infer<typeof DRepRow>;

export const DRepRegistration = v.omit(DRepRow, ['stake']);
export type DRepRegistration = Infer<typeof DRepRegistration>;

/** What a certificate that registers a pool says of it. */
export const PoolTerms = object({
  pledge: Amount,
  cost: Amount,
  margin: Ratio,
  rewardAddress: v.string(),
  /** The hashes of their stake keys. */
  owners: v.array(v.string()),
  /** With a `viewer`: whether it is among the owners, and whether the reward address is its own. */
  owner: v.optional(v.boolean()),
  paid: v.optional(v.boolean()),
});
export type PoolTerms = Infer<typeof PoolTerms>;

/** What a transaction does to one ID's money, as its history would say. */
export const Change = v.pick(AccountTransaction, [
  'lovelace',
  'assets',
  'withdrawn',
  'funding',
  'deposit',
  'refund',
  'locked',
]);
export type Change = Infer<typeof Change>;

/** No signature covers a transaction's `valid` flag, so whoever signs it must reckon with both outcomes. */
export const CheckedEffect = object({
  /** Each is null if one of its inputs is unknown. That may be the viewer's, and the same signature would spend it. */
  ifScriptsPass: v.nullable(Change),
  ifScriptsFail: v.nullable(Change),
  /** What it takes out of scripts that may count the viewer's signature, and does not give to the viewer. */
  released: v.nullable(object({ lovelace: Amount, assets: Assets })),
});
export type CheckedEffect = Infer<typeof CheckedEffect>;

/**
 * What a transaction would do, by the ledger's rules and the state at the tip. No epoch boundary is crossed for it.
 * `scripts` is empty unless it passes everything that comes before them.
 */
export const TransactionCheck = object({
  ...v.pick(Transaction, [
    'id',
    'size',
    'deposits',
    'refunds',
    'donation',
    'withdrawals',
    'scripts',
    'metadata',
    'message',
  ]).entries,
  /** The first rule that it breaks. The rest is then filled in as far as it can be. */
  violation: v.nullable(object({ rule: v.string(), message: v.string() })),
  /** What it says of its scripts. If false, it forfeits its collateral and does nothing else that is listed. */
  valid: v.boolean(),
  fee: Amount,
  /** Null if an input is unknown. */
  minimumFee: v.nullable(Amount),
  inputs: v.array(OutputView),
  collateral: v.array(OutputView),
  referenceInputs: v.array(OutputView),
  /** Inputs of any kind that are not unspent. */
  unknownInputs: v.array(object({ tx: v.string(), index: integer })),
  /** One with a datum or a script has its whole `cbor`, and one with a script has that script's size. */
  outputs: v.array(object({ ...OutputView.entries, cbor: v.optional(v.string()), scriptSize: v.optional(integer) })),
  collateralReturn: v.nullable(OutputView),
  mint: Assets,
  /** With what each locks, or where negative frees. `registered` is set if it registers or deregisters a stake key. */
  certificates: v.array(
    object({
      ...Transaction.entries.certificates.item.entries,
      deposit: Amount,
      registered: v.optional(v.boolean()),
      terms: v.optional(PoolTerms),
      own,
    }),
  ),
  votes: v.array(VoteView),
  proposals: v.array(ProposalView),
  /** Times, and null where it has no bound. */
  validFrom: v.nullable(integer),
  expiresAt: v.nullable(integer),
  /** The first slot in which it is no longer valid. */
  expiresSlot: v.nullable(integer),
  stated: Stated,
  effect: v.optional(CheckedEffect),
  /**
   * Key hashes, and Byron addresses' roots. `required` must sign and have not. `optional` are named by its native
   * scripts, and have not. `minting` are those of `optional` that only minting policies name.
   */
  signers: object({
    required: v.array(v.string()),
    optional: v.array(v.string()),
    minting: v.optional(v.array(v.string())),
  }),
});
export type TransactionCheck = Infer<typeof TransactionCheck>;
