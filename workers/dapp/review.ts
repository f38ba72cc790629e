// All that the user is told before a site's transaction is signed. None of it is the site's word: inputs are looked up
// in the validated chain, and scripts are run here.
import { hex } from '@scure/base';
import type { KeyPath } from '../protocol/account-types';
import { PerdixError } from '../base/errors';
import { WalletError } from '../base/wallet-errors';
import type { TransactionCheck } from '../protocol/ledger-types';
import { partsOf } from '../wallet/address';
import { checkSignable } from '../wallet/ledger';
import { canSign } from '../wallet/signer';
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
  /** Those before it in the same request, which are not signed yet. It was checked after them too. */
  afterUnsigned?: string[];
  /**
   * The account's keys that will sign. `forScript`: only a native script names it, such as a shared wallet's, and that
   * script is more than a minting policy.
   */
  signers: { path: KeyPath; hash: string; forScript: boolean }[];
  /** How many keys of others must sign too. */
  otherSigners: number;
  /** Why the wallet cannot sign it, such as a limit of its device. The user is told, since a site seldom shows the reason for a failure. */
  objection?: string;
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

/** Why a reviewed transaction cannot be signed, if it cannot. */
export const refusalToSign = (review: TransactionReview) =>
  unprovenRefusal(review) ?? (review.objection ? cannotSign(review.objection) : undefined);

/** The same keys serve every network, so a site on a test network must not get a signature that mainnet would take. */
export function isForAnotherNetwork(check: TransactionCheck, { networkId }: Account['parameters']): boolean {
  const outputs = [...check.outputs, ...(check.collateralReturn ? [check.collateralReturn] : [])];
  const addresses = [...outputs.map(({ address }) => address), ...check.withdrawals.map((it) => it.stakeAddress)];
  const networks = [check.stated.networkId ?? undefined, ...addresses.map((address) => partsOf(address).networkId)];
  return networks.some((named = networkId) => named !== networkId);
}

/** Of the keys that have not signed yet. */
export function signersOf(
  check: TransactionCheck,
  account: Account,
): Pick<TransactionReview, 'signers' | 'otherSigners'> {
  const { required, optional, minting = [] } = check.signers;
  const pathOf = (hash: string) => (canSign(account.wallet) ? account.pathOf(hash) : undefined);
  const signers = [...new Set([...required, ...optional])].flatMap((hash) => {
    const path = pathOf(hash);
    return path ? [{ path, hash, forScript: !required.includes(hash) && !minting.includes(hash) }] : [];
  });
  return { signers, otherSigners: required.filter((hash) => !pathOf(hash)).length };
}

/** Why the account's device could not sign it, if it has one that could not. */
export function deviceObjection(cbor: string, { signers }: Pick<TransactionReview, 'signers'>, account: Account) {
  return checkSignable(
    account,
    cbor,
    signers.map(({ path }) => path),
  ).then(
    () => undefined,
    (error: unknown) => {
      if (error instanceof WalletError && error.code === 'deviceCannotSign') return error.message;
      throw error;
    },
  );
}

type Before = Pick<TransactionReview, 'after' | 'afterUnsigned'>;

function checkUnsigned(cbor: string, account: Account, before: Before): Promise<SpendingCheck> {
  return account.spending.check(cbor, { ...before, unsigned: true }).catch((error: unknown) => {
    if (!(error instanceof PerdixError) || error.kind !== 'input') throw error;
    if (error.trouble !== 'abolishedCertificate') throw invalidRequest(error.message);
    throw new DappError(TX_SIGN_ERROR.deprecatedCertificate, 'The transaction has a deprecated certificate.');
  });
}

/**
 * Takes the arguments of `signTx`, and what the site has had signed lately. Throws a `DappError` if it would fail
 * whatever the user says. `previous` is the review of the transaction before it in the same request.
 */
export async function reviewTransaction(
  params: unknown[],
  account: Account,
  earlier: SignedTransaction[] = [],
  previous?: TransactionReview,
): Promise<TransactionReview> {
  const [transaction, partialSign] = atMost(2, params);
  const partial = partialSign ?? false;
  if (typeof partial !== 'boolean') throw invalidRequest('`partialSign` must be true or false.');
  const cbor = hex.encode(readBytes(transaction, 'transaction'));
  if (!canSign(account.wallet)) throw cannotSign('This wallet only watches, and has no keys to sign with.');

  const inherited = previous?.after ?? [];
  const unsigned = previous && { afterUnsigned: [...(previous.afterUnsigned ?? []), previous.cbor] };
  const first = await checkUnsigned(cbor, account, { after: inherited, ...unsigned });
  const after = [...new Set([...inherited, ...ancestorsOf(first, earlier)])];
  const check = after.length > inherited.length ? await checkUnsigned(cbor, account, { after, ...unsigned }) : first;
  if (isForAnotherNetwork(check, account.parameters)) throw cannotSign('It is for another network.');
  const { signers, otherSigners } = signersOf(check, account);
  const effect = effectOf(check, account.stake?.address);

  // Signing with no key would tell the site that none of the wallet's was needed.
  if ((!partial || signers.length === 0) && (!effect.change || !effect.collateral)) {
    throw cannotSign('An input is spent or not yet known, so its key cannot be told. Submit its transaction first.');
  }
  if (!partial && otherSigners > 0) {
    throw cannotSign(`The wallet lacks ${otherSigners} of the keys that must sign. Pass partialSign to get the rest.`);
  }
  const objection = await deviceObjection(cbor, { signers }, account);
  return {
    ...effect,
    cbor,
    partial,
    check,
    after,
    ...unsigned,
    signers,
    otherSigners,
    ...(objection && { objection }),
  };
}
