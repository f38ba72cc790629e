// Wallets whose keys are on a Ledger. Only their public keys are saved here.
import { blake2b } from '@noble/hashes/blake2.js';
import { utf8ToBytes } from '@noble/hashes/utils.js';
import { bech32, hex } from '@scure/base';
import { WalletError } from '../base/wallet-errors';
import type { KeyPath } from '../protocol/account-types';
import type { ConnectLedger, LedgerAccount } from '../signer/ledger-api';
import { loadLedger } from '../signer/ledger-signer';
import type { AccountKeys } from '../vault/vault-api';
import { parseAddress } from './address';
import { ExtendedPublicKey } from './public-key';
import type { Account, AccountInfo } from './wallet-api';

/** How many accounts' keys are read when a device is added. It takes about a second for each. */
export const LEDGER_ACCOUNTS = 10;

/** It differs from the id of the same keys when they are watched, or restored from their phrase. */
export const ledgerId = ({ shelley }: AccountKeys) =>
  hex.encode(blake2b(utf8ToBytes(`ledger/${shelley}`), { dkLen: 20 }));

/** What tells the right device from another. */
export const knownKeyOf = ({ index, owner }: AccountInfo) => ({ index, accountKey: owner.split('+')[0]! });

export function ledgerAccount(account: Account): LedgerAccount {
  if (account.wallet.device !== 'ledger') throw new WalletError('noKeys', 'This wallet’s keys are not on a Ledger.');
  function extendedKey({ purpose, role, index }: KeyPath): Uint8Array {
    const { bytes } = bech32.decodeToBytes(account.info.owner.split('+')[purpose === 1852 ? 0 : 1]!, false);
    return new ExtendedPublicKey(bytes).child(role).child(index).bytes;
  }
  const { networkId, magic } = account.parameters;
  return {
    ...knownKeyOf(account.info),
    network: { networkId, magic },
    pathOf: (hash) => account.pathOf(hash),
    extendedKey,
  };
}

export async function showOnLedger(account: Account, address: string, connect: ConnectLedger): Promise<void> {
  await (await loadLedger()).showAddress(ledgerAccount(account), connect, parseAddress(address).bytes);
}

/** Fails if the account is on a device that could not sign this transaction with these keys. It needs no device. */
export async function checkSignable(account: Account, cbor: string, paths: KeyPath[]): Promise<void> {
  if (account.wallet.device && paths.length > 0) (await loadLedger()).requestFor(ledgerAccount(account), cbor, paths);
}
