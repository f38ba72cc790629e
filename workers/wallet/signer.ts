// Which signer an account has.
import { WalletError } from '../base/wallet-errors';
import { ledgerSigner } from '../signer/ledger-signer';
import type { Signer } from '../signer/signer';
import { vaultSigner } from '../signer/vault-signer';
import type { Vault } from '../vault/vault-api';
import { ledgerAccount } from './ledger';
import type { Unlock } from './spending-api';
import type { Account, WalletInfo } from './wallet-api';

/** False for a wallet that only watches. */
export const canSign = ({ keys, device }: WalletInfo) => keys !== null || device !== undefined;

/** Fails unless `unlock` is of the kind that the wallet needs. */
export function checkUnlock(wallet: WalletInfo, unlock: Unlock): void {
  if (!canSign(wallet)) throw new WalletError('noKeys', 'This wallet only watches. It has no keys with which to sign.');
  if (wallet.device && typeof unlock === 'string') {
    throw new WalletError('noKeys', 'This wallet’s keys are on a Ledger, so it needs the device and has no password.');
  }
  if (wallet.keys && typeof unlock !== 'string')
    throw new WalletError('noKeys', 'This wallet’s keys are not on a Ledger.');
}

export function signerOf(account: Account, vault: Vault, unlock: Unlock): Signer & { passwordMs?: number } {
  checkUnlock(account.wallet, unlock);
  return typeof unlock === 'string'
    ? vaultSigner(vault, account, unlock)
    : ledgerSigner(ledgerAccount(account), unlock);
}
