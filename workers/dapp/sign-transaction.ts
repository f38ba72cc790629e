// Signs a transaction that the user has reviewed.
import { hex } from '@scure/base';
import type { Signer } from '../signer/signer';
import { witnessSets, type WantedWitness } from '../signer/witness-set';
import { byronPayload } from '../wallet/byron-address';
import { addWitnesses } from '../signer/transaction-bytes';
import type { Account } from '../wallet/wallet-api';
import { cannotSign, unprovenRefusal, type TransactionReview } from './review';
import { addressBytes } from './values';

export interface Keys {
  account: Account;
  signer: Signer;
}

/** Native scripts may need only some of the keys that they name, so the ledger is asked whether ours were enough. */
export async function checkScripts(review: TransactionReview, witnesses: string, account: Account): Promise<void> {
  const { cbor, check, partial, after, afterUnsigned } = review;
  if (partial || check.signers.optional.every((hash) => account.pathOf(hash))) return;
  const { violation } = await account.spending.check(addWitnesses(cbor, witnesses), { after, afterUnsigned });
  if (violation?.rule !== 'ScriptWitnessNotValidatingUTXOW') return;
  throw cannotSign("The wallet's keys are not enough for a native script. Pass partialSign to get their signatures.");
}

function wantedBy({ check, signers }: TransactionReview): WantedWitness[] {
  const byronAddresses = [...check.inputs, ...check.collateral].flatMap(
    ({ address }) => byronPayload(addressBytes(address)) ?? [],
  );
  return signers.map(({ path, hash }) => ({
    path,
    attributes: byronAddresses.find(({ root }) => hex.encode(root) === hash)?.attributes,
  }));
}

/** For each, the CBOR of a witness set that has only the new signatures. If none is needed, the signer is not asked. */
export async function witnessesFor(reviews: TransactionReview[], signer: Signer): Promise<string[]> {
  const transactions = reviews.map((review) => ({ cbor: review.cbor, wanted: wantedBy(review) }));
  return (await witnessSets(signer, transactions)).map((set) => hex.encode(set));
}

/** Resolves with the CBOR of a witness set that has only the new signatures. */
export async function signTransaction(review: TransactionReview, { account, signer }: Keys): Promise<string> {
  const refusal = unprovenRefusal(review);
  if (refusal) throw refusal;
  const [witnesses] = await witnessesFor([review], signer);
  await checkScripts(review, witnesses!, account);
  return witnesses!;
}
