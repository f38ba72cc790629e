// What the engine finds out about tokens: where they are, and what was said of them when they were minted.
import * as v from 'valibot';
import { integer, object, type Infer } from './schema';
import { Amount } from './values';

/** An unspent output that holds a token. */
export const TokenHolder = object({
  tx: v.string(),
  index: integer,
  address: v.string(),
  quantity: Amount,
  /** In CBOR. Where the output has only a datum's hash, this is given if the store has the transaction that shows it. */
  datum: v.optional(v.string()),
});
export type TokenHolder = Infer<typeof TokenHolder>;

export const TokenMint = object({
  tx: v.string(),
  /** The token's own entry under the label 721, in CBOR. */
  metadata: v.string(),
  /** False if the store cannot rule out a later mint with other metadata. */
  latest: v.boolean(),
});
export type TokenMint = Infer<typeof TokenMint>;

export const TokenMints = object({
  /** Whether the store knows every mint of the chain. If not, a token without a mint here may still have metadata. */
  complete: v.boolean(),
  mints: v.array(v.nullable(TokenMint)),
});
export type TokenMints = Infer<typeof TokenMints>;
