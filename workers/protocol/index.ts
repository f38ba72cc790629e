// The engine's methods, answers and events. Code outside workers/ imports this folder only through this file.
export type { AccountTransaction, DepositPurpose, KeyPath, OwnOutput, StakeState } from './account-types';
export type { NetworkFiles, Primitive, ScriptCase, ScriptRun, Stage } from './bench-methods';
export type { DocumentLink, PoolPayout, PoolReturns } from './delegate-types';
export type { DevnetPlan } from './forge-methods';
export type { ChainParameters, DRepRow, DRepRegistration, PoolRow, TransactionCheck } from './ledger-types';
export { LARGEST_GAP, MAX_CHUNK_BYTES, MAX_SPLIT_BYTES } from './limits';
export type { Methods } from './methods';
export { GAP } from './queries';
export type {
  ActionContent,
  Amount,
  Anchor,
  Assets,
  Balance,
  Block,
  EpochRow,
  Era,
  GenesisFiles,
  GovernanceAction,
  History,
  HistoryEntry,
  HistoryPage,
  Keeping,
  NativeScript,
  NetworkName,
  OutputView,
  OwnerKind,
  Point,
  ProposalView,
  Ratio,
  Refusal,
  Start,
  StartReport,
  Stated,
  Status,
  Tally,
  Tip,
  TokenHolder,
  Transaction,
  TransactionContents,
  Validation,
  VoteChoice,
  Watched,
} from './types';
