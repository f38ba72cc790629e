import { connectLedger } from '../../workers/platform/browser';
import type { Unlock, WalletInfo } from '../../workers/wallet';
import type { IconName } from './icons';

/** What a wallet signs with. One on a Ledger has no password. */
export const unlockOf = ({ device }: WalletInfo, password: string): Unlock => (device ? connectLedger : password);

export const walletIcon = ({ keys, device }: WalletInfo): IconName => (device ? 'device' : keys ? 'wallet' : 'eye');
