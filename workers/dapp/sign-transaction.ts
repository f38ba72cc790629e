// Signs a transaction that the user has reviewed.
import { hex } from '@scure/base';
import type { Signer } from '../signer/signer';
import { witnessSet } from '../signer/witness-set';
import { byronPayload } from '../wallet/byron-address';
import { addWitnesses } from '../signer/transaction-bytes';
import type { Account } from '../wallet/wallet-api';
import { cannotSign, unprovenRefusal, type TransactionReview } from './review';
import { addressBytes, cborHex } from './values';

/** Native scripts may need only some of the keys that they name, so the ledger is asked whether ours were enough. */
async function checkScripts(
  { cbor, after, afterUnsigned }: TransactionReview,
  witnesses: string,
  account: Account,
): Promise<void> {
  const { violation } = await account.spending.check(addWitnesses(cbor, witnesses), { after, afterUnsigned });
  if (violation?.rule !== 'ScriptWitnessNotValidatingUTXOW') return;
  throw cannotSign("The wallet's keys are not enough for a native script. Pass partialSign to get their signatures.");
}

/** Resolves with the CBOR of a witness set that has only the new signatures. If none is needed, the signer is not asked. */
export async function signTransaction(
  review: TransactionReview,
  { account, signer }: { account: Account; signer: Signer },
): Promise<string> {
  const refusal = unprovenRefusal(review);
  if (refusal) throw refusal;
  const { cbor, check, signers, partial } = review;
  const byronAddresses = [...check.inputs, ...check.collateral].flatMap(
    ({ address }) => byronPayload(addressBytes(address)) ?? [],
  );
  const wanted = signers.map(({ path, hash }) => ({
    path,
    attributes: byronAddresses.find(({ root }) => hex.encode(root) === hash)?.attributes,
  }));
  const witnesses = wanted.length > 0 ? hex.encode(await witnessSet(signer, cbor, wanted)) : cborHex(new Map());
  if (!partial && check.signers.optional.some((hash) => !account.pathOf(hash))) {
    await checkScripts(review, witnesses, account);
  }
  return witnesses;
}
