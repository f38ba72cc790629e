// The request to sign a transaction. The device has several signing modes, and each allows only some contents and keys.
import {
  CertificateType,
  InvalidData,
  TransactionSigningMode as Mode,
  type SignTransactionRequest,
} from '@cardano-foundation/ledgerjs-hw-app-cardano';
// The library's own checks, which its class runs only with a device connected.
import { parseSignTransactionRequest } from '@cardano-foundation/ledgerjs-hw-app-cardano/dist/parsing/transaction.js';
import type { KeyPath } from '../../protocol/account-types';
import type { LedgerAccount } from '../ledger-api';
import { partsOfTransaction } from '../transaction-bytes';
import { cannotSign } from './failures';
import { fullPath, keysOf, type Keys } from './keys';
import { transactionOf } from './transaction';

/** Why the library would refuse it, if it would. */
function objectionTo(request: SignTransactionRequest): string | undefined {
  try {
    parseSignTransactionRequest(request);
    return undefined;
  } catch (error) {
    if (error instanceof InvalidData) return error.message;
    throw error;
  }
}

/** An owner's mode hides the outputs, and so may name no key but the owner's stake key. */
const asPoolOwner = (keys: Keys): Keys => ({
  ...keys,
  pathOf: (hash, use) => (use === 'stake' ? keys.pathOf(hash, use) : undefined),
});

/** Throws a `WalletError` that says why, if the device could not sign it. */
export function requestFor(account: LedgerAccount, cbor: string, paths: KeyPath[]): SignTransactionRequest {
  const [[body], keys] = [partsOfTransaction(cbor), keysOf(account)];
  const additionalWitnessPaths = paths.map((path) => fullPath(account.index, path));
  let parts = transactionOf(body, keys);
  // The Plutus mode takes nearly anything, but has the user confirm more. So it is the second choice.
  let modes = [Mode.ORDINARY_TRANSACTION, Mode.PLUTUS_TRANSACTION];

  if (parts.tx.certificates!.some(({ type }) => type === CertificateType.STAKE_POOL_REGISTRATION)) {
    if (paths.some(({ role }) => role !== 2)) {
      throw cannotSign('it both registers a pool and spends from this account. The device signs one only as an owner');
    }
    [parts, modes] = [transactionOf(body, asPoolOwner(keys)), [Mode.POOL_REGISTRATION_AS_OWNER]];
  } else if (account.index > 0 && paths.some(({ purpose }) => purpose === 44)) {
    // The ordinary mode lets only the first account have Byron and Shelley keys in one transaction.
    modes = [Mode.PLUTUS_TRANSACTION];
  }

  const requests = modes.map((signingMode) => ({ ...parts, signingMode, additionalWitnessPaths }));
  const request = requests.find((candidate) => objectionTo(candidate) === undefined);
  if (request) return request;
  throw cannotSign(`it breaks a rule of the device (${objectionTo(requests.at(-1)!)})`);
}
