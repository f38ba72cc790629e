// The library's entry in a browser. The page and the extension are built on it too.
export * from '../index';
export {
  deleteStore,
  evictedStores,
  openClient,
  requestPersistence,
  storageState,
  storeState,
} from '../platform/browser/client';
export type { StorageState, StoreState } from '../platform/browser/client';
export { openWallets } from '../platform/browser/wallets';
export { connectLedger } from '../platform/browser/ledger';
