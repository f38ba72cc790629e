// Several transactions in one request (CIP-103). Each meets the same review as a single one, after those before it.
import type { Amount } from '../protocol/types';
import { Holdings } from '../wallet/holdings';
import type { Account } from '../wallet/wallet-api';
import { DappError, invalidRequest } from './errors';
import { atMost, readBatch } from './params';
import { refusalToSign, reviewTransaction, type TransactionReview } from './review';
import { checkScripts, witnessesFor, type Keys } from './sign-transaction';
import type { SignedTransaction } from './signed-lately';
import type { Value } from './values';

export interface BatchReview {
  reviews: TransactionReview[];
  /** Null if the cost of one of them cannot be told. */
  total: {
    /** The change to the account if all of them enter the chain, and the fees that are part of it. */
    change: Value;
    fee: Amount;
    /**
     * The sum of their losses alone. A site need not submit them all, so this bounds what the signatures can cost.
     * Null if none of them gives the account back what another takes.
     */
    losses: Value | null;
  } | null;
}

/** CIP-103 asks that a failure name the transaction by its index. */
function atIndex(index: number, error: unknown): unknown {
  return error instanceof DappError
    ? new DappError(error.code, `Transaction at index ${index}: ${error.message}`)
    : error;
}

function totalOf(reviews: TransactionReview[]): BatchReview['total'] {
  const [sum, losses] = [new Holdings(), new Holdings()];
  let fee = 0n;
  for (const { change } of reviews) {
    if (!change) return null;
    sum.add({ lovelace: change.net, assets: change.assets });
    const given = Object.entries(change.assets).filter(([, quantity]) => BigInt(quantity) < 0n);
    losses.add({ lovelace: BigInt(change.net) < 0n ? change.net : '0', assets: Object.fromEntries(given) });
    fee += BigInt(change.fee);
  }
  const valueOf = ({ lovelace, assets }: Holdings) => ({ lovelace: String(lovelace), assets });
  const [change, lost] = [valueOf(sum), valueOf(losses)];
  const isOffset =
    (losses.lovelace < 0n && losses.lovelace !== sum.lovelace) ||
    Object.entries(lost.assets).some(([asset, quantity]) => quantity !== change.assets[asset]);
  return { change, fee: String(fee), losses: isOffset ? lost : null };
}

/** Takes the arguments of `signTxs`. Throws a `DappError` if one of them would fail whatever the user says. */
export async function reviewBatch(
  params: unknown[],
  account: Account,
  earlier: SignedTransaction[] = [],
): Promise<BatchReview> {
  const reviews: TransactionReview[] = [];
  for (const [index, request] of readBatch(atMost(1, params)[0]).entries()) {
    try {
      if (typeof request !== 'object' || request === null) throw invalidRequest('It must be an object with `cbor`.');
      const { cbor, partialSign } = request as Record<string, unknown>;
      const review = await reviewTransaction([cbor, partialSign], account, earlier, reviews.at(-1));
      if (reviews.some(({ check }) => check.id === review.check.id)) throw invalidRequest('It is in the list twice.');
      reviews.push(review);
    } catch (error) {
      throw atIndex(index, error);
    }
  }
  return { reviews, total: totalOf(reviews) };
}

/** The first of them that cannot be signed. The prompt opens all the same, to tell the user why. */
export function batchRefusal({ reviews }: BatchReview): { index: number; error: DappError } | undefined {
  for (const [index, review] of reviews.entries()) {
    const error = refusalToSign(review);
    if (error) return { index, error: atIndex(index, error) as DappError };
  }
}

/** Resolves with a witness set for each, in order. If one fails, the site gets none. */
export async function signBatch(batch: BatchReview, { account, signer }: Keys): Promise<string[]> {
  const refusal = batchRefusal(batch);
  if (refusal) throw refusal.error;
  const witnessSets = await witnessesFor(batch.reviews, signer);
  for (const [index, review] of batch.reviews.entries()) {
    await checkScripts(review, witnessSets[index]!, account).catch((error: unknown) =>
      Promise.reject(atIndex(index, error)),
    );
  }
  return witnessSets;
}
