// The jobs that change a store. Code outside workers/ imports this folder only through this file.
export { failureOf, jointFailure } from './failures';
export { prefetch } from './prefetch';
export {
  reportOf,
  type ChainSize,
  type Controls,
  type MendResult,
  type ProofProgress,
  type SourceOptions,
  type SourceReport,
  type StartFrom,
  type SyncOptions,
  type SyncProgress,
  type SyncResult,
} from './sync-api';
