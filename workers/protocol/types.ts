// The types of the engine's answers that the library exports, beside those of ./account-types.ts and ./ledger-types.ts.
export type { DocumentHashes, PoolPayout, PoolReturns } from './delegate-types';
export type {
  ActionContent,
  Anchor,
  GovernanceAction,
  ProposalView,
  Tally,
  VoteChoice,
  VoteView,
} from './governance-types';
export type { Balance, History, HistoryEntry, OwnerKind, Watched } from './history';
export type { HistoryPage } from './history-page';
export type { CheckOptions, EpochQuery, EvaluateOptions } from './queries';
export type { BlockCheck, EpochRow, StageProgress, Start, StartReport, Status } from './status';
export type { TokenHolder, TokenMint, TokenMints } from './token-types';
export type {
  Block,
  NativeScript,
  OutputView,
  SearchResult,
  Stated,
  Transaction,
  TransactionContents,
} from './transaction';
export type { OutputsPage, ScriptBudget, UnspentOutput } from './transaction';
export type { Amount, Assets, Checkpoint, Era, GenesisFiles, Keeping, NetworkName } from './values';
export type { Point, Ratio, Refusal, Tip, Validation } from './values';
