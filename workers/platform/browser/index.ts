// What only a browser has. Code outside workers/ imports this folder only through this file.
export { deleteStore, openClient, type StorageState } from './client';
export { LARGE_FILE_KEPT_MS, sweepLargeFiles, writeLargeFile } from './large-files';
export { canReachLedger, connectLedger } from './ledger';
export { permissionFor } from './local-network';
export { openNetworks } from './networks';
export { openOpfsFolder } from './opfs';
export { inExtension } from './origin';
export { openRecords } from './records';
export { changeSettings, loadSettings, setSettingsAside } from './settings';
export { checkBrowser } from './store';
export { holdWakeLock } from './wake-lock';
export { openWallets, restoreBackup } from './wallets';
