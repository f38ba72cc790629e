// All that the user is told before a site's transaction is signed. None of it is the site's word: inputs are looked up
// in the validated chain, and scripts are run here.
import { hex } from '@scure/base';
import type { KeyPath } from '../protocol/account-types';
import { PerdixError } from '../base/errors';
import type { TransactionCheck } from '../protocol/ledger-types';
import { partsOf } from '../wallet/address';
import type { SpendingCheck } from '../wallet/spending-api';
import type { Account } from '../wallet/wallet-api';
import { effectOf, type Effect } from './effect';
import { DappError, invalidRequest, TX_SIGN_ERROR } from './errors';
import { atMost, readBytes } from './params';
import { ancestorsOf, type SignedTransaction } from './signed-lately';

export interface TransactionReview extends Effect {
  cbor: string;
  /** Whether the site takes fewer signatures than the transaction needs. */
  partial: boolean;
  check: SpendingCheck;
  /** The site's earlier transactions on which it builds, and after which it was checked. */
  after: string[];
  /** The account's keys that will sign. `forScript`: only a native script names it, such as a shared wallet's. */
  signers: { path: KeyPath; hash: string; forScript: boolean }[];
  /** How many keys of others must sign too. */
  otherSigners: number;
}

export const cannotSign = (info: string) => new DappError(TX_SIGN_ERROR.proofGeneration, info);

/** The refusal of a transaction that a false snapshot could misdescribe. Its prompt opens, to tell the user why. */
export function unprovenRefusal({
  check,
  signers,
}: Pick<TransactionReview, 'check' | 'signers'>): DappError | undefined {
  if (!check.unproven || signers.length === 0) return undefined;
  return cannotSign(
    "The wallet's ledger is not proven yet, so it cannot tell what this transaction costs. Try again later.",
  );
}

/** The same keys serve every network, so a site on a test network must not get a signature that mainnet would take. */
function isForAnotherNetwork(check: TransactionCheck, { networkId }: Account['parameters']): boolean {
  const outputs = [...check.outputs, ...(check.collateralReturn ? [check.collateralReturn] : [])];
  const addresses = [...outputs.map(({ address }) => address), ...check.withdrawals.map((it) => it.stakeAddress)];
  const networks = [check.stated.networkId ?? undefined, ...addresses.map((address) => partsOf(address).networkId)];
  return networks.some((named = networkId) => named !== networkId);
}

function checkUnsigned(cbor: string, account: Account, after: string[] = []): Promise<SpendingCheck> {
  return account.spending.check(cbor, { after, unsigned: true }).catch((error: unknown) => {
    if (!(error instanceof PerdixError) || error.kind !== 'input') throw error;
    if (error.trouble !== 'abolishedCertificate') throw invalidRequest(error.message);
    throw new DappError(TX_SIGN_ERROR.deprecatedCertificate, 'The transaction has a deprecated certificate.');
  });
}

/**
 * Takes the arguments of `signTx`, and what the site has had signed lately. Throws a `DappError` if it would fail
 * whatever the user says.
 */
export async function reviewTransaction(
  params: unknown[],
  account: Account,
  earlier: SignedTransaction[] = [],
): Promise<TransactionReview> {
  const [transaction, partialSign] = atMost(2, params);
  const partial = partialSign ?? false;
  if (typeof partial !== 'boolean') throw invalidRequest('`partialSign` must be true or false.');
  const cbor = hex.encode(readBytes(transaction, 'transaction'));
  if (!account.wallet.keys) throw cannotSign('This wallet only watches, and has no keys to sign with.');

  const alone = await checkUnsigned(cbor, account);
  const after = ancestorsOf(alone, earlier);
  const check = after.length > 0 ? await checkUnsigned(cbor, account, after) : alone;
  if (isForAnotherNetwork(check, account.parameters)) throw cannotSign('It is for another network.');
  const { required, optional } = check.signers;
  const signers = [...new Set([...required, ...optional])].flatMap((hash) => {
    const path = account.pathOf(hash);
    return path ? [{ path, hash, forScript: !required.includes(hash) }] : [];
  });
  const otherSigners = required.filter((hash) => !account.pathOf(hash)).length;
  const effect = effectOf(check, account.stake?.address);

  // Signing with no key would tell the site that none of the wallet's was needed.
  if ((!partial || signers.length === 0) && (!effect.change || !effect.collateral)) {
    throw cannotSign('An input is spent or not yet known, so its key cannot be told. Submit its transaction first.');
  }
  if (!partial && otherSigners > 0) {
    throw cannotSign(`The wallet lacks ${otherSigners} of the keys that must sign. Pass partialSign to get the rest.`);
  }
  return { ...effect, cbor, partial, check, after, signers, otherSigners };
}
