// What the engine answers about one transaction or block.
import * as v from 'valibot';
import { AccountTransaction } from './account-types';
import { CertificateView, ProposalView, VoteView } from './governance-types';
import { integer, object, type Infer } from './schema';
import { Amount, Assets, Era, Validation } from './values';

export const OutputView = object({
  tx: v.string(),
  index: integer,
  address: v.string(),
  stakeAddress: v.optional(v.string()),
  lovelace: Amount,
  assets: Assets,
  /** Its datum, as CBOR in hex: an inline one, or the one with its `datumHash` if the transaction carries that. */
  datum: v.optional(v.string()),
  datumHash: v.optional(v.string()),
  /** Whether it belongs to the `viewer`, if one was named. */
  own: v.optional(v.boolean()),
});
export type OutputView = Infer<typeof OutputView>;

export const UnspentOutput = object({
  ...v.omit(OutputView, ['own']).entries,
  /** The whole output in hex. */
  cbor: v.string(),
  /** An output has at most one of these two. `datum` is an inline datum's CBOR in hex. */
  datumHash: v.optional(v.string()),
  datum: v.optional(v.string()),
  /** Its reference script. `bytes` are what the hash covers, in hex. A native script has no `plutusVersion`. */
  script: v.optional(object({ hash: v.string(), bytes: v.string(), plutusVersion: v.optional(integer) })),
});
export type UnspentOutput = Infer<typeof UnspentOutput>;

/** `cursor` asks for the next page, and is null after the last. */
export const OutputsPage = object({ outputs: v.array(UnspentOutput), cursor: v.nullable(v.string()) });
export type OutputsPage = Infer<typeof OutputsPage>;

/** `key` is a key's hash. `required` and `slot` are decimal strings, since they can pass 2^53. */
export type NativeScript =
  | { kind: 'signature'; key: string }
  | { kind: 'allOf' | 'anyOf'; members: NativeScript[] }
  | { kind: 'atLeast'; required: string; members: NativeScript[] }
  | { kind: 'notBefore' | 'before'; slot: string };
const NativeScript: v.GenericSchema<NativeScript> = v.lazy(() =>
  v.variant('kind', [
    object({ kind: v.literal('signature'), key: v.string() }),
    object({ kind: v.picklist(['allOf', 'anyOf']), members: v.array(NativeScript) }),
    object({ kind: v.literal('atLeast'), required: Amount, members: v.array(NativeScript) }),
    object({ kind: v.picklist(['notBefore', 'before']), slot: Amount }),
  ]),
);

/** What a transaction's own bytes say, whether or not the outputs that it names exist, and whether or not it is valid. */
export const Stated = object({
  inputs: v.array(object({ tx: v.string(), index: integer })),
  collateral: v.array(object({ tx: v.string(), index: integer })),
  referenceInputs: v.array(object({ tx: v.string(), index: integer })),
  collateralReturn: v.nullable(OutputView),
  /** The ada that it forfeits if a script fails, where it states that. */
  totalCollateral: v.optional(Amount),
  /** Key hashes. These are the only keys whose signatures a Plutus script can see. */
  requiredSigners: v.array(v.string()),
  networkId: v.nullable(integer),
  scriptDataHash: v.nullable(v.string()),
  /** The scripts among its witnesses. A native one has its clauses, or null if they are over 100 deep. */
  scripts: v.array(
    object({ hash: v.string(), native: v.optional(v.nullable(NativeScript)), plutusVersion: v.optional(integer) }),
  ),
});
export type Stated = Infer<typeof Stated>;

export const Transaction = object({
  id: v.string(),
  slot: integer,
  time: integer,
  epoch: integer,
  era: Era,
  block: object({ hash: v.string(), height: integer }),
  confirmations: integer,
  /** Null if it is `withoutWitnesses`. */
  size: v.nullable(integer),
  valid: v.boolean(),
  /** The whole transaction in hex, from Shelley on. */
  cbor: v.optional(v.string()),
  /** From Shelley on. */
  stated: v.optional(Stated),
  /** Its map from labels to values, as CBOR in hex. */
  metadata: v.optional(v.string()),
  /** The lines of its CIP-20 message. */
  message: v.optional(v.array(v.string())),
  /** The first slot in which it could be in a block, and the first in which it no longer could. */
  validFromSlot: v.optional(integer),
  expiresSlot: v.optional(integer),
  /** The level at which it was checked. */
  validation: Validation,
  /** What it paid: for a failed script, the collateral lost. Null if that depends on `unknownInputs`. */
  fee: v.nullable(Amount),
  deposits: Amount,
  refunds: Amount,
  donation: Amount,
  /** What it really spent and made: for a failed script, its collateral and the collateral return. */
  inputs: v.array(object({ ...OutputView.entries, fromGenesis: v.boolean() })),
  /** In a `wallet` store: the strangers' inputs that it never saw, which are not among `inputs`. */
  unknownInputs: v.optional(v.array(object({ tx: v.string(), index: integer }))),
  /** `spentElsewhere`: in a `wallet` store, it was spent by a transaction that is not kept. */
  outputs: v.array(
    object({ ...OutputView.entries, spentBy: v.nullable(v.string()), spentElsewhere: v.optional(v.literal(true)) }),
  ),
  withdrawals: v.array(object({ stakeAddress: v.string(), lovelace: Amount, own: v.optional(v.boolean()) })),
  mint: Assets,
  certificates: v.array(CertificateView),
  /** Each is left out if it has none. */
  votes: v.optional(v.array(VoteView)),
  proposals: v.optional(v.array(ProposalView)),
  scripts: v.array(
    object({
      purpose: v.picklist(['spend', 'mint', 'certify', 'withdraw', 'vote', 'propose']),
      index: integer,
      hash: v.string(),
      language: v.string(),
      budget: object({ memory: Amount, steps: Amount }),
      used: object({ memory: Amount, steps: Amount }),
      failure: v.nullable(v.string()),
    }),
  ),
  /** In a `wallet` store: how many scripts it has, where they cannot be run again for lack of an input. */
  unknownScripts: v.optional(integer),
  /**
   * In a `wallet` store at `consensus`: its block was fetched without witnesses. It then has no `size` and no `cbor`, and
   * its scripts and the datums among its witnesses are not known.
   */
  withoutWitnesses: v.optional(v.literal(true)),
  /** Present if a `viewer` was named, it concerns the viewer, and the store knows which inputs are the viewer's. */
  change: v.optional(AccountTransaction),
});
export type Transaction = Infer<typeof Transaction>;

/** Without what is slow to find: who spent its outputs, and what its scripts used. It also lacks its bytes. */
export const TransactionContents = object({
  ...v.omit(Transaction, ['cbor', 'scripts', 'unknownScripts', 'change']).entries,
  outputs: v.array(OutputView),
});
export type TransactionContents = Infer<typeof TransactionContents>;

/** `purpose` and `index` name the redeemer that is to state this budget. */
export const ScriptBudget = v.omit(Transaction.entries.scripts.item, ['used', 'failure']);
export type ScriptBudget = Infer<typeof ScriptBudget>;

export const Block = object({
  hash: v.string(),
  previous: v.nullable(v.string()),
  slot: integer,
  height: integer,
  time: integer,
  epoch: integer,
  era: Era,
  size: integer,
  confirmations: integer,
  validation: Validation,
  /** A pool in Bech32, or the hex hash of a genesis delegate. Null for a Byron boundary block. */
  issuer: v.nullable(v.string()),
  transactions: v.array(object({ id: v.string(), valid: v.boolean(), outputLovelace: Amount })),
});
export type Block = Infer<typeof Block>;

/** What a typed text names. A number is a height, or else a slot; `slot 123` is always a slot. */
export const SearchResult = v.union([
  object({ kind: v.literal('owner'), id: v.string() }),
  object({ kind: v.literal('transaction'), id: v.string() }),
  object({ kind: v.literal('block'), hash: v.string() }),
  object({ kind: v.literal('nothing') }),
]);
export type SearchResult = Infer<typeof SearchResult>;
