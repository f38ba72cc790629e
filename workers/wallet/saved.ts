// The formats in which wallets and labels are stored (docs/wallets.md). Keys are the vault's.
import type { OpenRecords, Records } from '../records/records';
import type { WalletInfo } from './wallet-api';

export type SavedWallet = WalletInfo & { version: 1 };

export interface SavedLabels {
  version: 1;
  /** `WALLET/ACCOUNT/NETWORK`, which is also the record's name. */
  scope: string;
  labels: [row: string, text: string][];
}

export const walletsIn = (records: OpenRecords): Records<SavedWallet> => records('wallets', 1);
export const labelsIn = (records: OpenRecords): Records<SavedLabels> => records('labels', 1);
