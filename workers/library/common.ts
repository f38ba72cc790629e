// What the library exports on every platform (docs/reference/library.md). Once released, none of it may change its
// meaning.
export { PerdixError } from '../client-api';
export { WalletError } from '../wallet/errors';
export * from './functions';

export type * from '../account-types';
export type {
  ChainSize,
  Client,
  Controls,
  MendResult,
  Network,
  OpenOptions,
  SourceFailure,
  SourceOptions,
  SourceReport,
  Submitted,
  SyncOptions,
  SyncProgress,
  SyncResult,
} from '../client-api';
export type * from '../ledger-types';
export type * from '../types';
export type * from '../vault/vault-api';
export type { Address } from '../wallet/address';
export type { WalletErrorCode } from '../wallet/errors';
export type { ExportOptions, ExportRange } from '../wallet/export/selection';
export type { Statement } from '../wallet/export/statement';
export type * from '../wallet/spending-api';
export type * from '../wallet/wallet-api';
export type { ChainWarning } from '../warnings';
