// The wallet API: what the page, the extension, `perdix api` and the library's users know of wallets. An account is a
// copy in the caller's memory of what the engine has verified, so reading one takes no round trip.
import type { Names } from '../names/names-api';
import type { AccountTransaction, KeyPath, OwnOutput, StakeState } from '../protocol/account-types';
import type { Client } from '../client/client-api';
import type { ChainParameters } from '../protocol/ledger-types';
import type { Amount, Assets, HistoryEntry, OwnerKind, Status } from '../protocol/types';
import type { Derivation, Secret, Vault } from '../vault/vault-api';
import type { ConnectLedger } from '../signer/ledger-api';
import type { Daedalus } from './daedalus/daedalus-api';
import type { Contacts } from './contacts';
import type { Sent, Spending, Unlock } from './spending-api';
import type { Tokens } from './tokens/tokens-api';

export interface AccountInfo {
  /** The CIP-1852 number. 0 for whatever is watched. */
  index: number;
  name: string;
  /**
   * The ID for the client's queries. For a wallet with keys it is `SHELLEY+BYRON`, the account's two `acct_xvk` keys.
   */
  owner: string;
  gap: number;
}

export interface WalletInfo {
  id: string;
  name: string;
  createdAt: number;
  /** Null for a wallet whose secret keys are not here: one that only watches, or one on a `device`. */
  keys: { derivation: Derivation; passwordChangedAt: number } | null;
  /** The kind of device that holds its secret keys. */
  device?: 'ledger';
  accounts: AccountInfo[];
  /** The one network that shows it: for a watched address, and for the demo's wallet, whose phrase is public. */
  onlyOn?: string;
  /** Its phrase was made at `createdAt`, so it has no earlier history. */
  fresh?: true;
  /** It was restored from 12 words, as a Daedalus wallet of the Byron era has. `daedalus.find` tells if it was one. */
  mayBeDaedalus?: true;
}

export interface Summary {
  /** Unspent outputs and rewards together. */
  total: Amount;
  lovelace: Amount;
  rewardBalance: Amount;
  utxos: number;
  assets: Assets;
  transactions: number;
  usedAddresses: number;
  /** Unspent outputs under its stake key that it cannot spend. A wider gap may find their keys. */
  unknownAddresses: number;
  /** In a `wallet` store: transactions before this slot are missing until a rescan. */
  missingBefore: number | null;
  /** Until that rescan, an address that seems unused may have been paid and emptied. Only in a store begun by 0.1.0. */
  mayLackAddresses?: true;
  /** As in a `HistoryPage`: a rescan may find more. */
  mayLackTransactions?: true;
}

export type RowKind =
  | 'received'
  | 'sent'
  /** It gave some things and got others. */
  | 'traded'
  | 'own'
  | 'reward'
  | 'withdrawal'
  | 'deposit'
  | 'refund'
  | 'delegation'
  | 'vote'
  /** A DRep's certificate that moves no deposit. */
  | 'drepUpdate'
  | 'mint'
  | 'burn'
  | 'collateralLost'
  /** What the genesis files gave, or what a missing part of the history left. */
  | 'opening';

/**
 * One change to the account's outputs and reward balance together. `net` is exactly `amount − fee − deposit + refund`,
 * and the rows' `net` add up to the summary's `total`.
 */
export interface Row {
  /** A transaction's id, or a name for what is none, such as `reward-12`. Labels go by it. */
  id: string;
  kind: RowKind;
  slot: number;
  time: number;
  epoch: number;
  net: Amount;
  /** What came from others, or where negative went to them. */
  amount: Amount;
  /** Zero unless the account alone funded the transaction. */
  fee: Amount;
  deposit: Amount;
  refund: Amount;
  /** Moved from rewards to outputs. It is not income a second time, so it is in neither `net` nor `amount`. */
  withdrawn: Amount;
  assets: Assets;
  /** The total after this row. */
  balance: Amount;
  label?: string;
  transaction?: AccountTransaction;
  credit?: StakeState['credits'][number];
}

export interface RowQuery {
  /** Words that must all be found in what the page shows of a row, or in its id, recipients or tokens. */
  text?: string;
  kinds?: RowKind[];
  /** Times. `from` is included, and `to` is not. */
  from?: number;
  to?: number;
  offset?: number;
  limit?: number;
}

/**
 * An account's rows as they were when it was asked for. Later blocks do not change it. It makes rows only as they are
 * read, so it suits a history of any length.
 */
export interface AccountHistory {
  /** Newest first, unless `oldestFirst`. */
  rows(query?: Omit<RowQuery, 'offset' | 'limit'> & { oldestFirst?: boolean }): Iterable<Row>;
  row(id: string): Row | undefined;
  /** The sum of the rows before a time. */
  heldBefore(time: number): { lovelace: Amount; assets: Assets };
  /** Every token that a row moves. */
  assets(): string[];
  /** The rows that move any of these tokens, newest first. */
  moving(assets: string[]): Iterable<Row>;
  /** The transactions that have a certificate about the stake key or move a deposit, oldest first. */
  staking(): AccountTransaction[];
  /** The addresses that the account alone has paid, newest first. One may come more than once. */
  recipients(): Iterable<string>;
}

export interface OwnAddress {
  address: string;
  path: KeyPath;
  used: boolean;
}

export interface Account {
  readonly wallet: WalletInfo;
  readonly info: AccountInfo;
  readonly kind: OwnerKind;
  /** As of the last refresh. */
  readonly parameters: ChainParameters;
  /** The chain's, as in the store's status, when the account was opened or the wallets were last refreshed. */
  readonly density: Status['density'];
  /** The snapshot on which its figures rest, as of the last refresh. Null unless the store is provisional. */
  readonly provisional: Status['start'];
  readonly stake: StakeState | null;
  /** What recent switches of fork took back, and the chain has not included again. */
  readonly rolledBack: HistoryEntry[];
  /** Grows with each change to what the account answers. */
  readonly revision: number;
  /** Drafts can be made for any account key. Signing needs a wallet with keys or a device. */
  readonly spending: Spending;
  /** The same as `Wallets.tokens`. */
  readonly tokens: Tokens;

  summary(): Summary;
  /** Newest first. `total` counts all that match. */
  rows(query?: RowQuery): { rows: Row[]; total: number };
  history(): AccountHistory;
  transaction(id: string): AccountTransaction | undefined;
  /** By `tx#index`, oldest first. */
  outputs(): ReadonlyMap<string, OwnOutput>;

  /** Base addresses of one role in order: the used ones, and the unused ones that a restore finds. None without an account key. */
  addresses(query?: { role?: 0 | 1; used?: boolean; offset?: number; limit?: number }): {
    addresses: OwnAddress[];
    total: number;
  };
  /**
   * An unused address that a restore with the standard gap finds: the one that is `skip` after the last used one that it
   * finds. `skip` wraps around at 20, or at the account's gap if that is smaller.
   */
  freshAddress(options?: { role?: 0 | 1; skip?: number }): OwnAddress;
  /** The Ed25519 public key at a path. */
  publicKey(path: KeyPath): Uint8Array;
  /** Of a key hash or a Byron root: the used keys, the gap after them, and the stake and DRep keys. */
  pathOf(hash: string): KeyPath | undefined;
  /** Whether an output at this address would be the account's. */
  owns(address: string): boolean;

  /** An empty text removes it. */
  setLabel(row: string, text: string): Promise<void>;
  /** Labels whose rows are not in the history now, such as an opening balance that a proof replaced. Newest first. */
  labelsWithoutRows(): { row: string; text: string }[];
  /** Takes in what the store has committed since. */
  refresh(): Promise<void>;
}

export interface Restore extends Secret {
  name: string;
  password: string;
  /** The first account alone unless given. */
  accounts?: number[];
  gap?: number;
  onlyOn?: string;
  /** The phrase has just been made, so a `wallet` store needs no rescan for it. */
  fresh?: boolean;
  /** Allows a wallet that is already here, which keeps its name, accounts and labels and takes the new password. */
  replace?: boolean;
  /** Also adds, on each network once its chain is up to date, those of the first 100 accounts that have been used. */
  findAccounts?: boolean;
}

/** What the chain so far shows under one derivation of a phrase. */
export interface Finding {
  derivation: Derivation;
  id: string;
  /** The used accounts, in order. The search covers the first 100, and 20 past the last used one. */
  accounts: { index: number; total: Amount }[];
}

export type RecordTable =
  'wallets' | 'keys' | 'labels' | 'payments' | 'furthest' | 'candidates' | 'frozen' | 'tokens' | 'contacts';

/** A saved record that cannot be used. Nothing but that record is affected. */
export interface DamagedRecord {
  table: RecordTable;
  name: string;
  /** The id of the wallet that it belongs to. For `tokens` and `contacts`, which all wallets share, the network's identity. */
  wallet: string;
  /** For labels, payments, frozen outputs and furthest addresses. */
  account?: number;
  /** `newer`: a later version of Perdix saved it. Such a record is never written over, and cannot be cleared. */
  problem: 'damaged' | 'newer';
  /** Where it is, what is wrong with it, and what the user can do. */
  message: string;
}

export interface Backup {
  /** The bytes to save. */
  file: Uint8Array;
  /** How many wallets it holds. */
  wallets: number;
  /** A message for each record that had to be left out. */
  skipped: string[];
}

export interface RestoredBackup {
  /** When the backup was made. */
  createdAt: number;
  /** `added` is false for one that was here already. `onlyOn` is given for one that shows only on another network. */
  wallets: { id: string; name: string; added: boolean; onlyOn?: string }[];
  /** How many labels were added. */
  labels: number;
  /** A message for each record that had to be left out. */
  skipped: string[];
  /** What the app that made the backup gave as its settings, if anything. */
  settings?: Record<string, unknown>;
}

export interface PendingTransaction {
  account: Account;
  sent: Sent;
}

/** The wallets of one user, on the network of one client. Failures are `PerdixError`s, many of them `WalletError`s. */
export interface Wallets {
  readonly client: Client;
  readonly vault: Vault;
  readonly daedalus: Daedalus;
  readonly names: Names;
  /** The address book of the client's network. */
  readonly contacts: Contacts;
  /** Their names, decimals and pictures, and ADA Handles. */
  readonly tokens: Tokens;

  /** Oldest first. This and the changes to a wallet's record work before the store has a chain. */
  list(): Promise<WalletInfo[]>;
  /** Whether `list` has a wallet of this id. It reads no other wallet's record. */
  has(id: string): Promise<boolean>;
  /** Which derivations and accounts of a phrase have been used. Stores nothing. */
  find(secret: Omit<Secret, 'derivation'>): Promise<Finding[]>;
  /** Also creates one, given a phrase from `vault.newPhrase`. */
  restore(wallet: Restore): Promise<WalletInfo>;
  /** `owner` is an account key, an address or a stake address. */
  watch(wallet: { name: string; owner: string; gap?: number }): Promise<WalletInfo>;
  /** Reads the public keys of a Ledger's first ten accounts. It adds the first, and later any others that are in use. */
  addLedger(wallet: { name: string; connect: ConnectLedger }): Promise<WalletInfo>;
  /** Has the account's Ledger derive and show one of its addresses. Resolves once the user has confirmed it there. */
  showOnLedger(account: Account, address: string, connect: ConnectLedger): Promise<void>;
  rename(id: string, name: string): Promise<WalletInfo>;
  changePassword(id: string, password: string, next: string): Promise<WalletInfo>;
  addAccount(id: string, unlock: Unlock, name?: string): Promise<WalletInfo>;
  changeAccount(id: string, index: number, change: { name?: string; gap?: number }): Promise<WalletInfo>;
  /** Takes an account off the list. Its labels stay, and `addAccount` brings it back. A wallet keeps at least one. */
  removeAccount(id: string, index: number): Promise<WalletInfo>;
  /** Deletes its keys, labels and other records, damaged or not. If that fails, the keys are still there. */
  remove(id: string): Promise<void>;

  /** The records that cannot be used, on every network. `list` leaves out a wallet whose own record is among them. */
  damaged(): Promise<DamagedRecord[]>;
  /** Sets a damaged record aside. One in `wallets` or `keys` gives way only to a restore or a removal. */
  clearDamaged(table: RecordTable, name: string): Promise<void>;
  /** Every wallet with its sealed keys, labels and pending payments, encrypted. `settings` are the app's own, as JSON. */
  backup(password: string, options?: { settings?: Record<string, unknown> }): Promise<Backup>;
  /** Adds what a backup has. What is here stays, and damaged records give way. Wallets keep their spending passwords. */
  restoreBackup(file: Uint8Array, password: string): Promise<RestoredBackup>;

  /** The same object each time, up to date as of the last refresh. Needs a store with a chain. */
  account(id: string, index?: number): Promise<Account>;
  /** Any ID's account, with nothing saved. Only its own `refresh` brings it up to date. */
  view(owner: string, options?: { gap?: number }): Promise<Account>;
  /**
   * Brings every open account up to the store's tip, and takes in what other tabs changed. It opens each account that has
   * a payment to follow, so that those of all wallets are offered until the chain decides them.
   */
  refresh(): Promise<void>;
  /** The pending transactions of all wallets, as of the last refresh. Newest first. */
  pending(): Promise<PendingTransaction[]>;
  /** Calls back after each change to the list or to an open account. Returns what ends that. */
  subscribe(listener: () => void): () => void;
  /** Leaves the client open. */
  close(): Promise<void>;
}
