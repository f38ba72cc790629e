// The wallet API in a browser: records in IndexedDB, keys in a vault worker, and every tab told of each change.
import type { Client } from '../../client/client-api';
import type { SourceOptions } from '../../sync/sync-api';
import { webFilesAt } from '../../sources/http';
import { read } from '../../base/check-inputs';
import { callback, optional, text } from '../../base/input-schema';
import { CLIENT } from '../../wallet/inputs';
import { openBlobs, openRecords } from './records';
import { openVault } from './vault';
import { backupsOf } from '../../wallet/backup/backups';
import type { RestoredBackup, Wallets } from '../../wallet/wallet-api';
import { openWallets as openOn } from '../../wallet/wallets';

const exclusively = async <Result>(work: () => Promise<Result>) => navigator.locks.request('perdix-wallets', work);

/**
 * `network` names the client's network among the user's, for wallets that show on only one. Its store's name will do.
 * Pending transactions are offered again where each was sent, unless `offerTo` gives the sources that are in use now.
 */
export function openWallets(client: Client, network: string, offerTo?: () => SourceOptions): Wallets {
  read('client', CLIENT, client);
  read('network', text, network);
  read('offerTo', optional(callback), offerTo);
  let tabs: BroadcastChannel | undefined = new BroadcastChannel('perdix-wallets');
  const announce = () => tabs?.postMessage(null);
  const wallets = openOn({
    client,
    vault: openVault(),
    records: openRecords,
    copies: openBlobs('copies'),
    filesAt: webFilesAt,
    network,
    offerTo,
    announce,
    exclusively,
  });
  // Nobody waits for this refresh. A failure shows in the next one that is asked for.
  tabs.onmessage = () => void wallets.refresh().catch(() => {});
  return {
    ...wallets,
    close() {
      tabs?.close();
      tabs = undefined;
      return wallets.close();
    },
  };
}

/** Restores a backup in a browser that has no network set up yet. */
export function restoreBackup(file: Uint8Array, password: string): Promise<RestoredBackup> {
  const vault = openVault();
  const host = { records: openRecords, cipher: vault.cipher, exclusively, network: '', status: async () => null };
  return backupsOf(host)
    .restoreBackup(file, password)
    .finally(() => vault.close());
}
