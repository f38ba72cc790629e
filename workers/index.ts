// The front door: what the library exports on every platform (docs/reference/library.md). Once released, none of it may
// change its meaning. library/browser.ts and library/node.ts add what opens a store on each.
export { PerdixError } from './base/errors';
export { WalletError } from './base/wallet-errors';
export {
  addSignatures,
  chainWarnings,
  exportCsv,
  exportInPieces,
  exportJson,
  exportKoinly,
  formatTokens,
  provisionalNote,
  readAddress,
  readPhrase,
  readQuantity,
} from './library/functions';

export type {
  AccountChanges,
  AccountTransaction,
  DepositPurpose,
  Deposits,
  KeyPath,
  OwnOutput,
  StakeState,
  UsedKey,
} from './protocol/account-types';
export type { ErrorKind, SourceFailure, StorageTrouble, Trouble } from './base/errors';
export type { Client, OpenOptions, SnapshotPiece } from './client/client-api';
export type { HeadStart, SnapshotProgress } from './start/start-api';
export type { AnchorText, DRepName, Names, PoolName, RegistryEntry, Resemblance } from './names/names-api';
export type { Network } from './network/network';
export type {
  ChainSize,
  Controls,
  MendResult,
  ProofProgress,
  SourceOptions,
  SourceReport,
  StartFrom,
  Submitted,
  SyncOptions,
  SyncProgress,
  SyncResult,
} from './sync/sync-api';
export type {
  ChainParameters,
  Change,
  CheckedEffect,
  DRepRegistration,
  DRepRow,
  ExecutionUnits,
  Features,
  PoolRow,
  PoolTerms,
  TransactionCheck,
} from './protocol/ledger-types';
export type {
  ActionContent,
  Amount,
  Anchor,
  Assets,
  Balance,
  Block,
  BlockCheck,
  CheckOptions,
  Checkpoint,
  DocumentHashes,
  EpochQuery,
  EpochRow,
  Era,
  EvaluateOptions,
  GenesisFiles,
  GovernanceAction,
  History,
  HistoryEntry,
  HistoryPage,
  Keeping,
  NativeScript,
  NetworkName,
  OutputsPage,
  OutputView,
  OwnerKind,
  Point,
  PoolPayout,
  PoolReturns,
  ProposalView,
  Ratio,
  Refusal,
  ScriptBudget,
  SearchResult,
  StageProgress,
  Start,
  StartReport,
  Stated,
  Status,
  Tally,
  Tip,
  TokenHolder,
  TokenMint,
  TokenMints,
  Transaction,
  TransactionContents,
  UnspentOutput,
  Validation,
  VoteChoice,
  VoteView,
  Watched,
} from './protocol/types';
export type { AccountKeys, Derivation, Secret, SignRequest, Signature, Vault, WalletKeys } from './vault/vault-api';
export type { ConnectLedger, LedgerTransport } from './signer/ledger-api';
export type { Daedalus, DaedalusFunds, DaedalusSearch, Sweep } from './wallet/daedalus/daedalus-api';
export type { Address } from './wallet/address';
export type { WalletErrorCode } from './base/wallet-errors';
export type { ExportFormat } from './wallet/export/formats';
export type { ExportOptions, ExportRange } from './wallet/export/options';
export type { Statement } from './wallet/export/statement';
export type {
  Draft,
  Intent,
  Payment,
  SendOptions,
  Sent,
  Signed,
  Spendable,
  Spending,
  SpendingCheck,
  Unlock,
} from './wallet/spending-api';
export type {
  Nft,
  NftMetadata,
  NftPicture,
  ResolvedHandle,
  TokenInfo,
  Tokens,
  TokenSetting,
  TokenSource,
} from './wallet/tokens/tokens-api';
export type {
  Account,
  AccountHistory,
  AccountInfo,
  Backup,
  DamagedRecord,
  Finding,
  OwnAddress,
  PendingTransaction,
  RecordTable,
  Restore,
  RestoredBackup,
  Row,
  RowKind,
  RowQuery,
  Summary,
  WalletInfo,
  Wallets,
} from './wallet/wallet-api';
export type { ChainWarning } from './client/warnings';
export type { Contact, Contacts } from './wallet/contacts';
