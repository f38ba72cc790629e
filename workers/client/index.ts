// The client API. Code outside workers/ imports this folder only through this file.
export { momentOf } from './calendar';
export { createClient } from './client';
export { CLIENT_METHODS, type Client, type ClientMethod, type OpenOptions, type SnapshotPiece } from './client-api';
export { provisionalNote, provisionalStart, voucherOf } from './provisional';
export { saveSnapshot, type SavedSnapshot } from './snapshot';
export { chainWarnings, MAY_LACK_TRANSACTIONS, staleStoreWarning, staleTipWarning } from './warnings';
