// The small values that requests and replies share. Amounts are decimal strings, hashes are lower-case hex, and times
// are milliseconds since 1970.
import * as v from 'valibot';
import { integer, object, type Infer } from './schema';

export const Point = object({
  slot: integer,
  hash: v.string(),
});
export type Point = Infer<typeof Point>;

/** The blocks that follow one block, or genesis, up to a slot. */
export const BlockRange = object({
  after: v.nullable(Point),
  toSlot: integer,
});
export type BlockRange = Infer<typeof BlockRange>;

export const None = object({});
export type None = Infer<typeof None>;

export const NetworkName = v.picklist(['mainnet', 'preprod', 'preview']);
export type NetworkName = Infer<typeof NetworkName>;

/** The exact text of each genesis file, by the era's name in lower case. That of a later era is kept, but not read. */
export const GenesisFiles = v.objectWithRest(
  {
    byron: v.string(),
    shelley: v.string(),
    alonzo: v.string(),
    /** Empty if the configuration names none. */
    conway: v.string(),
  },
  v.string(),
);
export type GenesisFiles = Infer<typeof GenesisFiles>;

/**
 * A public network, or the text of a cardano-node config.json. The engine checks the genesis files against the hashes
 * that the network pins, and fails with `input` if they differ.
 */
export const NetworkParams = v.union([
  object({ name: NetworkName, genesis: GenesisFiles }),
  object({ config: v.string(), genesis: GenesisFiles }),
]);
export type NetworkParams = Infer<typeof NetworkParams>;

/** Lovelace or a token quantity. Signed where it is a change. Read it with `BigInt`, never with `Number`. */
export type Amount = string & {};
// The `& {}` changes no value's type. It only makes editors and the published types show the name.
export const Amount: v.GenericSchema<Amount> = v.pipe(v.string(), v.regex(/^-?\d+$/));

/** An exact fraction. */
export const Ratio = object({
  numerator: Amount,
  denominator: Amount,
});
export type Ratio = Infer<typeof Ratio>;

/** Quantities by `policyHex.nameHex`. */
export const Assets = v.record(v.pipe(v.string(), v.regex(/^[\da-f]{56}\.[\da-f]*$/)), Amount);
export type Assets = Infer<typeof Assets>;

export const Era = v.picklist(['Byron', 'Shelley', 'Allegra', 'Mary', 'Alonzo', 'Babbage', 'Conway']);
export type Era = Infer<typeof Era>;

/**
 * `full` checks every rule, witness and script from genesis. `consensus` checks every header, that every input exists
 * and is spent once, and the stake and governance state; it checks transactions in full from the core tip on.
 */
export const Validation = v.picklist(['full', 'consensus']);
export type Validation = Infer<typeof Validation>;

/**
 * `archive` keeps the compressed chain and answers for any address. `wallet` validates all of it, but keeps only the
 * ledger's state, the newest blocks and the transactions of the wallets that were added.
 */
export const Keeping = v.picklist(['archive', 'wallet']);
export type Keeping = Infer<typeof Keeping>;

export const Tip = object({
  ...Point.entries,
  height: integer,
});
export type Tip = Infer<typeof Tip>;

export const Refusal = object({
  source: v.string(),
  slot: integer,
  rule: v.string(),
  message: v.string(),
  /** Absent if the block could not be decoded that far. */
  block: v.optional(v.string()),
  transaction: v.optional(v.string()),
});
export type Refusal = Infer<typeof Refusal>;

/** A block that every valid chain has at its height. */
export const Checkpoint = object({
  height: integer,
  hash: v.string(),
});
export type Checkpoint = Infer<typeof Checkpoint>;
