// Signs a transaction that a program has built, with the same checks as for a site's, but with no prompt.
import { PerdixError } from '../base/errors';
import { addWitnesses } from '../signer/transaction-bytes';
import { signerOf } from '../wallet/signer';
import type { Unlock } from '../wallet/spending-api';
import type { Account, Wallets } from '../wallet/wallet-api';
import { DappError } from './errors';
import { reviewTransaction } from './review';
import { signTransaction } from './sign-transaction';

/** The transaction with those of its missing signatures that the account has keys for. Its other witnesses stay. */
export async function addSignatures(
  { vault }: Wallets,
  account: Account,
  cbor: string,
  unlock: Unlock,
): Promise<string> {
  const signer = signerOf(account, vault, unlock);
  try {
    const review = await reviewTransaction([cbor, true], account);
    // With nothing to sign, a wrong password would go unnoticed.
    if (review.signers.length === 0 && typeof unlock === 'string') {
      await vault.accountKeys(account.wallet.id, unlock, account.info.index);
    }
    return addWitnesses(review.cbor, await signTransaction(review, { account, signer }));
  } catch (thrown) {
    throw thrown instanceof DappError ? new PerdixError('input', thrown.message) : thrown;
  }
}
