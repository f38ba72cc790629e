// The library's entry in a browser. The page and the extension are built on it too.
export * from './common';
export { deleteStore, evictedStores, openClient, requestPersistence, storageState, storeState } from '../browser';
export type { StorageState, StoreState } from '../browser';
export { openWallets } from '../browser/wallets';
