// The wallet API in a browser: records in IndexedDB, keys in a vault worker, and every tab told of each change.
import type { Client } from '../client-api';
import { read } from '../inputs/check';
import { text } from '../inputs/schema';
import { CLIENT } from '../inputs/wallets';
import { openRecords } from '../records/browser';
import { openVault } from '../vault/browser';
import type { Wallets } from '../wallet/wallet-api';
import { openWallets as openOn } from '../wallet/wallets';

/** `network` names the client's network among the user's, for wallets that show on only one. Its store's name will do. */
export function openWallets(client: Client, network: string): Wallets {
  read('client', CLIENT, client);
  read('network', text, network);
  let tabs: BroadcastChannel | undefined = new BroadcastChannel('perdix-wallets');
  const announce = () => tabs?.postMessage(null);
  const wallets = openOn({ client, vault: openVault(), records: openRecords, network, announce });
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
