// The arguments of the client's plain methods, each of which is one call of the engine's method of the same name. The
// client's types, input checks and forwarding all follow from this table. The replies are in ./query-methods.ts, because
// the product checks what a caller gives it but carries no schema of a reply.
import { fields, fieldsOf, flag, hexText, list, optional, text, time, where, whole } from '../base/input-schema';
import type { Schema, ValueOf } from '../base/input-schema';
import { LARGEST_GAP } from './limits';
import type { QUERY_RESULTS } from './query-methods';
import type { Infer } from './schema';

export const GAP = whole(1, LARGEST_GAP);
export const gap = optional(GAP);

export const ASSET = where(
  text,
  (asset) => /^[\da-f]{56}\.([\da-f]{2}){0,32}$/.test(asset),
  'must be a policy and a name in lower-case hex, with a dot between them',
);

const EpochQuery = fieldsOf({
  /** One epoch's row, or none if the chain has not reached it. */
  only: optional(whole(0)),
  /** False leaves out each pool's stake, which is most of the answer. */
  pools: optional(flag),
});
export type EpochQuery = ValueOf<typeof EpochQuery>;

export const CHECK_OPTIONS = {
  /** Transactions that are sent and not yet in a block, in hex and in order. It may spend their outputs. */
  after: optional(list(hexText)),
  /** More of them, which come after those and may still lack signatures. */
  afterUnsigned: optional(list(hexText)),
  /** Passes over missing signatures, and the native scripts that lack them. Those that are there must be right. */
  unsigned: optional(flag),
};

const CheckOptions = fieldsOf({
  ...CHECK_OPTIONS,
  /** The time at which it should be valid. The present unless given. */
  now: optional(time),
  /** An ID, with its address gap. The answer then has `effect`, and marks the parts that are that ID's as `own`. */
  viewer: optional(text),
  gap,
});
export type CheckOptions = ValueOf<typeof CheckOptions>;

const EvaluateOptions = fieldsOf({
  /** Transactions whose outputs it may use, in hex. They are not checked, so they may be drafts too. */
  after: CHECK_OPTIONS.after,
  /** Further outputs that it may use, each as CBOR in hex. Where the ledger has the same place, the ledger's counts. */
  outputs: optional(list(fieldsOf({ tx: hexText, index: whole(0, 65_535), cbor: hexText }))),
  /** The time at which it should be valid. The present unless given. */
  now: optional(time),
});
export type EvaluateOptions = ValueOf<typeof EvaluateOptions>;

/** A `Tip` has all three, and its hash decides. */
const BLOCK = where(
  fields<{ hash?: string; height?: number; slot?: number }>({
    hash: optional(text),
    height: optional(whole(0)),
    slot: optional(whole(0)),
  }),
  (by) => 'hash' in by || ('height' in by && !('slot' in by)),
  'must have a "hash" or a "height"',
) as Schema<{ hash: string } | { height: number }>;

/** Each has at most two arguments, in this order: a string, and an object. The engine gets them as one object. */
export const QUERIES = {
  epochs: { query: optional(EpochQuery) },
  /** A text that is mistyped, or for another network, fails with `input` and says why. */
  search: { text },
  /**
   * `gap` is the address gap of an account key, 20 unless given. A provisional store looks 1,000 keys past the gap for
   * emptied addresses. With `quick` it looks past the gap only for outputs that name the account's stake key, which suits
   * a search through many unused accounts.
   */
  balance: { id: text, options: optional(fieldsOf({ gap, quick: optional(flag) })) },
  /** A page has at most 1,000 transactions, whatever the `limit`. */
  historyPage: {
    id: text,
    options: fieldsOf({ gap, cursor: optional(text), limit: whole(0), explain: optional(flag) }),
  },
  /** The balance and the whole history, oldest first, from one state of the store. */
  history: { id: text, options: optional(fieldsOf({ gap })) },
  /** Any ID's unspent outputs, in either keeping mode. A page has `limit` of them, 100 unless given. */
  outputs: {
    id: text,
    options: optional(fieldsOf({ gap, cursor: optional(hexText), limit: optional(whole(1, 1000)) })),
  },
  transaction: { id: text, options: optional(fieldsOf({ viewer: optional(text), gap })) },
  /**
   * For each of up to 1,000 ids, what the transaction holds, or null. It is quicker than `transaction` for each. The answer
   * ends once it has a megabyte of transactions, so ask again for the rest.
   */
  transactionContents: { query: fieldsOf({ ids: list(hexText) }) },
  block: { by: BLOCK },
  /**
   * What keeps a copy of an account up to date. `since` is the cursor of the last answer. With a `limit`, an answer has
   * about that many transactions or outputs at most, and its `step` says how to go on.
   */
  accountChanges: {
    id: text,
    options: optional(fieldsOf({ gap, since: optional(text), limit: optional(whole(1, 5000)) })),
  },
  parameters: {},
  /** The registered pools, by falling stake. */
  pools: {},
  /** The registered DReps, by falling stake. Summing that reads every account. */
  dreps: {},
  /** The DRep whose key or `script` has this hash, without its stake. Null if it is not registered. */
  drepRegistration: { hash: hexText, options: optional(fieldsOf({ script: optional(flag) })) },
  /** The ledger's governance actions, newest first. Counting their votes reads every account, unless `tallies` is false. */
  governanceActions: { options: optional(fieldsOf({ tallies: optional(flag) })) },
  /** The hash of each registered pool's metadata and of each DRep's anchor. It is much quicker than `dreps`. */
  documentHashes: {},
  /** What each pool has lately paid its members. A store records that at each epoch boundary that it crosses. */
  poolReturns: {},
  /** Those of a pool's last 73 paid epochs that the store has recorded, newest first. `hash` is its id in hex. */
  poolHistory: { hash: hexText },
  /** Of an account key or a stake address, by the ledger at the tip. Any other ID has none. */
  deposits: { id: text },
  /**
   * For each token, up to two unspent outputs that hold it. CIP-68 reference tokens and ADA Handles are indexed, and any
   * other token costs a scan of the whole UTxO set.
   */
  tokenHolders: { query: fieldsOf({ assets: list(ASSET) }) },
  /**
   * For each token, the CIP-25 metadata of its latest mint that the store has. `seenIn` is a transaction with an output
   * that holds the token. From there a store that release 0.1.0 began follows the token back to its mint.
   */
  tokenMints: { query: fieldsOf({ tokens: list(fieldsOf({ asset: ASSET, seenIn: optional(hexText) })) }) },
  /**
   * One step of a scan for the unspent outputs that may be a Daedalus wallet's of the Byron era. `mask` is the 12 bytes
   * of key stream that hide the paths in its addresses, in hex. `wallets.daedalus.find` runs the whole search.
   */
  byronOutputs: { mask: hexText, options: optional(fieldsOf({ cursor: optional(hexText) })) },
  /**
   * Runs every rule and script on a transaction, given in hex, that is not in the chain. It goes nowhere. Bytes that are
   * no transaction fail with `input`.
   */
  checkTransaction: { cbor: text, options: optional(CheckOptions) },
  /**
   * The budget that each Plutus script of a draft needs. The draft's own budgets, balance, collateral and signatures do
   * not matter. A script that is missing or fails makes this fail with `input`.
   */
  evaluateTransaction: { cbor: text, options: optional(EvaluateOptions) },
  /**
   * Makes a `wallet` store keep an ID's transactions from now on: all of them, if the store has no block yet. It works
   * beside a sync. Watching an ID again changes nothing but to widen its gap. An `archive` store has every history
   * already, and fails with `input`.
   */
  watch: { id: text, options: optional(fieldsOf({ gap })) },
};

type Table = typeof QUERIES;
export type QueryName = keyof Table;

type StringPart<Query> = { [Name in keyof Query as Query[Name] extends Schema<string> ? Name : never]: string };
type ObjectPart<Query> = ValueOf<Query[Exclude<keyof Query, keyof StringPart<Query>>]>;
type Unless<Absent, Then, Else> = [Absent] extends [never] ? Else : Then;
type Options<Value> = Unless<Value, undefined extends Value ? [options?: Value] : [options: Value], []>;
type Arguments<Query> = [...Unless<keyof StringPart<Query>, [subject: string], []>, ...Options<ObjectPart<Query>>];
type Params<Query> = StringPart<Query> & Unless<ObjectPart<Query>, NonNullable<ObjectPart<Query>>, unknown>;
type Result<Name extends QueryName> = Infer<(typeof QUERY_RESULTS)[Name]>;

/** As the client has them. */
export type Queries = { [Name in keyof Table]: (...args: Arguments<Table[Name]>) => Promise<Result<Name>> };

/** As the engine has them. */
export type QueryMethods = { [Name in keyof Table]: { params: Params<Table[Name]>; result: Result<Name> } };

/** Makes an object with a value for every query. */
export function forEachQuery<Value>(make: (name: QueryName, parameters: [string, Schema<unknown>][]) => Value) {
  const made = Object.entries(QUERIES).map(([name, query]) => [name, make(name as QueryName, Object.entries(query))]);
  return Object.fromEntries(made) as Record<QueryName, Value>;
}
