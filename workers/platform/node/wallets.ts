// The wallet API under Node: records and sealed keys as files in one folder.
import { join } from 'node:path';
import type { Client } from '../../client/client-api';
import type { SourceOptions } from '../../sync/sync-api';
import { read } from '../../base/check-inputs';
import { SOURCES } from '../../client/inputs';
import { fields, name, optional, text } from '../../base/input-schema';
import { CLIENT } from '../../wallet/inputs';
import { blobsIn } from './blobs';
import { recordsIn } from './records';
import { filesAt } from './sources';
import { Turns } from '../../base/turns';
import { openVault } from './vault';
import { backupsOf, type BackupHost, type Backups } from '../../wallet/backup/backups';
import { DEFAULT_NETWORK } from '../../wallet/backup/placement';
import type { Wallets } from '../../wallet/wallet-api';
import { openWallets as openOn } from '../../wallet/wallets';

/** For the whole process, which may have one folder open more than once. */
const turns = new Turns();
const exclusively = <Result>(work: () => Promise<Result>) => turns.take(work);

/**
 * `network` names the client's network, where one folder serves several. Pending transactions are offered again where
 * each was sent, unless `offerTo` names the sources that are in use now.
 */
export function openWallets(
  client: Client,
  folder: string,
  network = DEFAULT_NETWORK,
  offerTo?: SourceOptions,
): Wallets {
  read('client', CLIENT, client);
  read('folder', name, folder);
  read('network', text, network);
  const sources = read('offerTo', optional(fields<SourceOptions>(SOURCES)), offerTo);
  const [vault, records] = [openVault(folder), recordsIn(folder)];
  const copies = blobsIn(join(folder, 'copies'));
  return openOn({ client, vault, records, copies, filesAt, network, offerTo: sources && (() => sources), exclusively });
}

/** The backups of a folder's wallets, with no store open. */
export function openBackups(folder: string, status: BackupHost['status']): Backups {
  const { cipher } = openVault(folder);
  return backupsOf({ records: recordsIn(folder), cipher, exclusively, network: DEFAULT_NETWORK, status });
}
