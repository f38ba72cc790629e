// Reviews a transaction from a file as a site's is reviewed. It may be unsigned, signed by some of its keys, or complete.
import { WalletError } from '../base/wallet-errors';
import { refusalOf } from '../wallet/spending/check';
import type { Account } from '../wallet/wallet-api';
import { effectOf } from './effect';
import { deviceObjection, isForAnotherNetwork, signersOf, unprovenRefusal, type TransactionReview } from './review';

export interface FileReview extends TransactionReview {
  /** It has all the signatures that it needs, and breaks no rule. The account then has nothing to sign. */
  complete: boolean;
}

/** Fails with `ruleBroken` if it can neither be sent, nor be helped by a signature. */
export async function reviewFile(cbor: string, account: Account): Promise<FileReview> {
  const signed = await account.spending.check(cbor);
  const complete = !signed.violation;
  const check = complete ? signed : await account.spending.check(cbor, { unsigned: true });
  if (isForAnotherNetwork(check, account.parameters)) {
    throw new WalletError('wrongNetwork', 'This transaction is for another network.');
  }
  const keys = complete ? { signers: [], otherSigners: 0 } : signersOf(check, account);
  // One that is not valid yet may still be signed, after the review's warning.
  if (check.violation && keys.signers.length === 0) throw refusalOf(check.violation);
  const objection = unprovenRefusal({ check, ...keys })
    ? `This cannot be signed until the snapshot is proven. ${check.unproven}`
    : await deviceObjection(cbor, keys, account);
  const effect = effectOf(check, account.stake?.address);
  return { ...effect, ...keys, cbor, partial: true, check, after: [], complete, ...(objection && { objection }) };
}
