// What the engine answers. Amounts are decimal strings, hashes are lower-case hex, times are milliseconds since 1970.

/** Lovelace or a token quantity. Signed where it is a change. Read it with `BigInt`, never with `Number`. */
export type Amount = string;

/** Quantities by `policyHex.nameHex`. */
export type Assets = Record<string, Amount>;

export type NetworkName = 'mainnet' | 'preprod' | 'preview';
export type Era = 'Byron' | 'Shelley' | 'Allegra' | 'Mary' | 'Alonzo' | 'Babbage' | 'Conway';

/**
 * `full` checks every rule, witness and script from genesis. `consensus` checks every header, that every input exists
 * and is spent once, and the stake and governance state; it checks transactions in full from the core tip on.
 */
export type Validation = 'full' | 'consensus';

/** The exact text of each genesis file. */
export interface GenesisFiles {
  byron: string;
  shelley: string;
  alonzo: string;
  conway: string;
}

export interface Tip {
  slot: number;
  height: number;
  hash: string;
}

export interface Refusal {
  source: string;
  slot: number;
  rule: string;
  message: string;
  /** Absent if the block could not be decoded that far. */
  block?: string;
  transaction?: string;
}

export interface Status {
  network: { name: NetworkName | 'private'; magic: number; identity: string };
  /** Null until the first block. */
  tip: Tip | null;
  tipTime: number | null;
  epoch: number;
  era: Era;
  /** `full` if every block was checked in full. */
  validation: Validation;
  /** Which slots have which level, oldest first. */
  ranges: { validation: Validation; fromSlot: number; toSlot: number }[];
  threads: number;
  blocks: number;
  transactions: number;
  utxos: number;
  utxoLovelace: Amount;
  /** How many of each were checked, in the committed chain. */
  verified: { vrfProofs: number; headerSignatures: number; witnesses: number; scripts: number };
  /** The raw size of the chain, and the size of the store's files. */
  chainBytes: number;
  storeBytes: number;
  /** What the last sync refused. */
  refused: Refusal[];
}

/** How far each stage of the running sync has come. `bytes` are raw chain bytes since it began. */
export type StageProgress = Record<'parsed' | 'applied' | 'verified' | 'committed', { slot: number; bytes: number }>;

export interface EpochRow {
  epoch: number;
  era: Era;
  /** Null in Byron. */
  nonce: string | null;
  reserves: Amount;
  treasury: Amount;
  protocolMajor: number;
  activeStake: Amount;
  /** Empty if the query left them out. */
  pools: Record<string, Amount>;
  poolCount: number;
  blocks: number;
  transactions: number;
  fees: Amount;
}

export interface EpochQuery {
  /** One epoch's row, or none if the chain has not reached it. */
  only?: number;
  /** False leaves out each pool's stake, which is most of the answer. */
  pools?: boolean;
}

export type OwnerKind = 'stake' | 'payment' | 'address' | 'account';

/** The unspent outputs of an ID: a stake address, a payment credential, an address or an account key. */
export interface Balance {
  /** In its usual spelling. */
  id: string;
  kind: OwnerKind;
  lovelace: Amount;
  utxos: number;
  assets: Assets;
  /** The stake address that goes with a base address or an account key. */
  stakeAddress?: string;
  /** The rest is for a registered stake address; one that was registered keeps `rewards` and `otherCredits`. */
  rewardBalance?: Amount;
  rewards?: { earnedEpoch: number; lovelace: Amount }[];
  otherCredits?: {
    epoch: number;
    kind: 'poolDepositRefund' | 'instantReward' | 'treasuryWithdrawal' | 'proposalRefund';
    lovelace: Amount;
  }[];
  /** In Bech32; a DRep may also be `alwaysAbstain` or `alwaysNoConfidence`. */
  pool?: string;
  drep?: string;
}

/** A transaction, as one ID sees it. */
export interface HistoryEntry {
  id: string;
  slot: number;
  time: number;
  /** The change to the ID's unspent outputs. */
  lovelace: Amount;
  assets: Assets;
  /** What it took from the ID's reward account. */
  withdrawn: Amount;
  /** False where a script failed and collateral was taken. */
  valid: boolean;
}

export interface HistoryPage {
  /** Newest first. */
  transactions: HistoryEntry[];
  /** The cursor of the next page, if there may be one. */
  next: string | null;
}

export interface OutputView {
  tx: string;
  index: number;
  address: string;
  stakeAddress?: string;
  lovelace: Amount;
  assets: Assets;
  /** Whether it belongs to the `viewer`, if one was named. */
  own?: boolean;
}

export interface Transaction {
  id: string;
  slot: number;
  time: number;
  epoch: number;
  era: Era;
  block: { hash: string; height: number };
  confirmations: number;
  size: number;
  valid: boolean;
  /** The level at which it was checked. */
  validation: Validation;
  /** What it paid: for a failed script, the collateral lost. */
  fee: Amount;
  deposits: Amount;
  refunds: Amount;
  donation: Amount;
  /** What it really spent and made: for a failed script, its collateral and the collateral return. */
  inputs: (OutputView & { fromGenesis: boolean })[];
  outputs: (OutputView & { spentBy: string | null })[];
  withdrawals: { stakeAddress: string; lovelace: Amount }[];
  mint: Assets;
  /** `action` is a phrase such as "Register and delegate". The subject is a stake address, a pool or a DRep. */
  certificates: { action: string; subject: string; pool?: string; drep?: string }[];
  scripts: {
    purpose: 'spend' | 'mint' | 'certify' | 'withdraw' | 'vote' | 'propose';
    index: number;
    hash: string;
    language: string;
    budget: { memory: Amount; steps: Amount };
    used: { memory: Amount; steps: Amount };
    failure: string | null;
  }[];
  /** Present if a `viewer` was named. */
  change?: HistoryEntry;
}

export interface Block {
  hash: string;
  previous: string | null;
  slot: number;
  height: number;
  time: number;
  epoch: number;
  era: Era;
  size: number;
  confirmations: number;
  validation: Validation;
  /** A pool in Bech32, or the hex hash of a genesis delegate. Null for a Byron boundary block. */
  issuer: string | null;
  transactions: { id: string; valid: boolean; outputLovelace: Amount }[];
}

/** What a typed text names. A number is a height, or else a slot; `slot 123` is always a slot. */
export type SearchResult =
  | { kind: 'owner'; id: string }
  | { kind: 'transaction'; id: string }
  | { kind: 'block'; hash: string }
  | { kind: 'nothing' };

export interface BlockCheck {
  blocks: number;
  transactions: number;
  tipHash: string | null;
  /** How many blocks had their VRF proofs checked: those of the first epoch after Byron, if its nonce was given. */
  blocksWithVrf: number;
  refused: Refusal[];
}

/**
 * Whose fault a failure is. `input`: the request or the user's files. `source`: a download failed or arrived damaged.
 * `storage`: the disk. `unsupported`: the chain or store needs a newer app, or the browser lacks something.
 */
export type ErrorKind = 'input' | 'source' | 'storage' | 'unsupported' | 'internal';
