// What the engine answers to each query of ./queries.ts, where a query without an answer is a type error.
import * as v from 'valibot';
import { AccountChanges, ByronOutputs, Deposits } from './account-types';
import { DocumentHashes, PoolPayout, PoolReturns } from './delegate-types';
import { GovernanceAction } from './governance-types';
import { Balance, History, Watched } from './history';
import { HistoryPage } from './history-page';
import { ChainParameters, DRepRegistration, DRepRow, PoolRow, TransactionCheck } from './ledger-types';
import { EpochRow } from './status';
import { TokenHolder, TokenMints } from './token-types';
import { Block, OutputsPage, ScriptBudget, SearchResult, Transaction, TransactionContents } from './transaction';

export const QUERY_RESULTS = {
  epochs: v.array(EpochRow),
  search: SearchResult,
  balance: Balance,
  historyPage: HistoryPage,
  history: History,
  outputs: OutputsPage,
  transaction: v.nullable(Transaction),
  transactionContents: v.array(v.nullable(TransactionContents)),
  block: v.nullable(Block),
  accountChanges: AccountChanges,
  parameters: ChainParameters,
  pools: v.array(PoolRow),
  dreps: v.array(DRepRow),
  drepRegistration: v.nullable(DRepRegistration),
  governanceActions: v.array(GovernanceAction),
  documentHashes: DocumentHashes,
  poolReturns: PoolReturns,
  poolHistory: v.array(PoolPayout),
  deposits: Deposits,
  tokenHolders: v.array(v.array(TokenHolder)),
  tokenMints: TokenMints,
  byronOutputs: ByronOutputs,
  checkTransaction: TransactionCheck,
  evaluateTransaction: v.array(ScriptBudget),
  watch: Watched,
};
