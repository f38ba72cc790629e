// The wallet API under Node: records and sealed keys as files in one folder.
import type { Client, SourceOptions } from '../client-api';
import { read } from '../inputs/check';
import { SOURCES } from '../inputs/client';
import { fields, name, optional, text } from '../inputs/schema';
import { CLIENT } from '../inputs/wallets';
import { recordsIn } from '../records/node';
import { openVault } from '../vault/node';
import type { Wallets } from '../wallet/wallet-api';
import { openWallets as openOn } from '../wallet/wallets';

/**
 * `network` names the client's network, where one folder serves several. Pending transactions are offered again where
 * each was sent, unless `offerTo` names the sources that are in use now.
 */
export function openWallets(client: Client, folder: string, network = 'default', offerTo?: SourceOptions): Wallets {
  read('client', CLIENT, client);
  read('folder', name, folder);
  read('network', text, network);
  offerTo = read('offerTo', optional(fields<SourceOptions>(SOURCES)), offerTo);
  return openOn({ client, vault: openVault(folder), records: recordsIn(folder), network, offerTo });
}
