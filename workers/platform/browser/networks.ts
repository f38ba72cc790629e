// A browser's networks: the settings are in IndexedDB, and tabs tell each other of a change on a broadcast channel.
import { Networks, type Stores, type TabNetwork } from '../../session/networks';
import { openBlobs, openRecords } from './records';
import { changeSettings } from './settings';

export function openNetworks(stores: Stores, tab?: TabNetwork): Networks {
  const tabs = new BroadcastChannel('perdix-settings');
  return new Networks({
    stores,
    tab,
    records: openRecords,
    copies: openBlobs('copies'),
    changeSettings,
    exclusively: async (name, work) => navigator.locks.request(name, work),
    announce: (store) => tabs.postMessage(store),
    onAnnounced: (listener) => (tabs.onmessage = ({ data }: MessageEvent<string | null>) => listener(data)),
  });
}
