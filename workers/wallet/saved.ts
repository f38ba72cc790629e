// The formats in which wallets, labels and furthest addresses are stored (docs/wallets.md). Keys are the vault's.
import type { OpenRecords, Records } from '../records/records';
import type { WalletInfo } from './wallet-api';

export type SavedWallet = WalletInfo & { version: 1 };

export interface SavedLabels {
  version: 1;
  /** `WALLET/ACCOUNT/NETWORK`, which is also the record's name. */
  scope: string;
  labels: [row: string, text: string][];
}

export interface SavedFurthest {
  version: 1;
  /** As for labels. */
  scope: string;
  /** The account's gap when they were seen. */
  gap: number;
  /** For each chain of keys, named `PURPOSE/ROLE`, the last address that held funds. */
  chains: Record<string, { index: number; address: string }>;
}

export const walletsIn = (records: OpenRecords): Records<SavedWallet> => records('wallets', 1);
export const labelsIn = (records: OpenRecords): Records<SavedLabels> => records('labels', 1);
export const furthestIn = (records: OpenRecords): Records<SavedFurthest> => records('furthest', 1);

/** For a table that has one record for each account and network. */
export async function forgetScopes<Value extends { version: number; scope: string }>(
  table: Records<Value>,
  matches: (scope: string) => boolean,
): Promise<void> {
  for (const { scope } of await table.all()) {
    if (matches(scope)) await table.change(scope, () => undefined);
  }
}
