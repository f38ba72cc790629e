// CIP-30 and CIP-95 on an account (docs/reference/dapps.md). Who may ask, and how the call gets here, is the caller's
// business.
import { hex } from '@scure/base';
import { PerdixError } from '../base/errors';
import { WalletError } from '../base/wallet-errors';
import { DREP_KEY, STAKE_KEY } from '../wallet/key-ring';
import { valueItem } from '../wallet/spending/encoding';
import type { Account, OwnAddress } from '../wallet/wallet-api';
import { reviewBatch } from './batch';
import {
  API_ERROR,
  DappError,
  DATA_SIGN_ERROR,
  invalidRequest,
  SubmitErrors,
  TX_SEND_ERROR,
  TX_SIGN_ERROR,
} from './errors';
import { collateral, covering, offered, totalOf } from './outputs';
import { atMost, isAbsent, readBatch, readBytes, readPage } from './params';
import { reviewTransaction } from './review';
import { reviewData } from './sign-data';
import type { SignedTransaction } from './signed-lately';
import { addressBytes, cborHex, readValue, unspentOutputHex } from './values';

export interface Host {
  account: Account;
  sources: string[];
}

const SIGNING_METHODS = ['signTx', 'signTxs', 'signData'] as const;
export type SigningMethod = (typeof SIGNING_METHODS)[number];

export const isSigning = (method: string): method is SigningMethod => SIGNING_METHODS.some((name) => name === method);

const addressHex = ({ address }: Pick<OwnAddress, 'address'>) => hex.encode(addressBytes(address));

function getUtxos({ account }: Host, amount: unknown, paginate: unknown): string[] | null {
  const usable = account.spending.usable();
  const wanted = isAbsent(amount) ? undefined : readValue(amount);
  const outputs = wanted ? (covering(offered(usable), wanted) ?? covering(usable, wanted)) : offered(usable);
  if (!outputs) return null;
  const { offset, limit } = readPage(paginate, outputs.length);
  return outputs.slice(offset, offset + limit).map(unspentOutputHex);
}

/** Receiving addresses come first, since sites take the first for the wallet's name. */
function getUsedAddresses({ account }: Host, paginate: unknown): string[] {
  const used = (role: 0 | 1, offset = 0, limit = 0) => account.addresses({ role, used: true, offset, limit });
  const { offset, limit } = readPage(paginate, used(0).total + used(1).total);
  const receiving = used(0, offset, limit);
  const change = used(1, Math.max(offset - receiving.total, 0), limit - receiving.addresses.length);
  return [...receiving.addresses, ...change.addresses].map(addressHex);
}

/**
 * It fails only if the bytes have not left, since a site that hears of a failure builds the payment again. The prompt has
 * already asked the user about a payment that repeats another.
 */
async function submitTx({ account, sources }: Host, transaction: unknown): Promise<string> {
  const cbor = hex.encode(readBytes(transaction, 'transaction'));
  try {
    return (await account.spending.send(cbor, { sources, again: true })).id;
  } catch (error) {
    const code = error instanceof WalletError && error.code;
    if (code && error.details.inChain) return error.details.inChain;
    if (code === 'staleTip') throw new DappError(TX_SEND_ERROR.refused, "The wallet's chain is too far behind.");
    if (code === 'notTaken')
      throw new DappError(TX_SEND_ERROR.failure, "None of the wallet's sources takes transactions.");
    if (!(error instanceof PerdixError) || error.kind !== 'input') throw error;
    throw code ? new DappError(TX_SEND_ERROR.failure, error.message) : invalidRequest(error.message);
  }
}

/** Every one is tried, in order, whatever became of those before it. */
async function submitTxs(host: Host, transactions: unknown): Promise<string[]> {
  const batch = readBatch(transactions);
  for (const [index, transaction] of batch.entries()) readBytes(transaction, `transaction at index ${index}`);
  const outcomes: (string | DappError)[] = [];
  for (const transaction of batch) {
    const outcome = await submitTx(host, transaction).catch((error: unknown) => {
      // The site must still learn which of the others were sent.
      if (!(error instanceof DappError)) return new DappError(TX_SEND_ERROR.failure, 'The wallet could not send it.');
      return error.code === API_ERROR.invalidRequest ? new DappError(TX_SEND_ERROR.failure, error.message) : error;
    });
    outcomes.push(outcome);
  }
  if (outcomes.every((outcome) => typeof outcome === 'string')) return outcomes;
  throw new SubmitErrors(outcomes);
}

/** Pending registrations count, as CIP-95 asks. */
const stakeKeys = (account: Account, registered: boolean) =>
  (account.spending.stake()?.registered ?? false) === registered ? [hex.encode(account.publicKey(STAKE_KEY))] : [];

/** A method takes as many arguments as it names after the host. */
const METHODS: Record<string, (host: Host, ...params: unknown[]) => unknown> = {
  getNetworkId: ({ account }) => account.parameters.networkId,
  getBalance: ({ account }) => cborHex(valueItem(totalOf(offered(account.spending.usable())))),
  getUtxos,
  getCollateral: ({ account: { spending, parameters } }, param) =>
    collateral(spending.usable(), param, parameters.maxCollateralInputs)?.map(unspentOutputHex) ?? null,
  getUsedAddresses,
  getUnusedAddresses: ({ account }) => account.addresses({ used: false, limit: 20 }).addresses.map(addressHex),
  getChangeAddress: ({ account }) => addressHex(account.freshAddress({ role: 1 })),
  getRewardAddresses: ({ account: { stake } }) => (stake ? [addressHex(stake)] : []),
  submitTx,
  submitTxs,
  getPubDRepKey: ({ account }) => hex.encode(account.publicKey(DREP_KEY)),
  getRegisteredPubStakeKeys: ({ account }) => stakeKeys(account, true),
  getUnregisteredPubStakeKeys: ({ account }) => stakeKeys(account, false),
};

/** Answers a method that needs no prompt, in JSON. Only a `DappError` is fit for the site to read. */
export async function answer(name: string, params: unknown[], host: Host): Promise<unknown> {
  const method = Object.hasOwn(METHODS, name) ? METHODS[name] : undefined;
  if (!method) throw invalidRequest('There is no such method.');
  return method(host, ...atMost(method.length - 1, params));
}

/** Throws what a request to sign must fail with whatever the user says, so that no prompt opens for it. */
export async function checkSigning(
  method: SigningMethod,
  params: unknown[],
  account: Account,
  earlier?: SignedTransaction[],
): Promise<void> {
  if (method === 'signTx') await reviewTransaction(params, account, earlier);
  else if (method === 'signTxs') await reviewBatch(params, account, earlier);
  else reviewData(params, account);
}

export const declined = (method: SigningMethod) =>
  new DappError((method === 'signData' ? DATA_SIGN_ERROR : TX_SIGN_ERROR).userDeclined, 'The user declined to sign.');
