// What the server tells the page: which chains there are, and what to measure.
import type { ScriptCase } from '../../../workers/protocol';

export const SHORT_SUITES = [
  'sync',
  'indexing',
  'threads',
  'incremental',
  'store',
  'mainnet',
  'primitives',
  'plutus',
  'real-scripts',
  'relay',
] as const;
/** Those that run unless others are named. `wallet` has a bulk chain, but a small one. */
export const DEFAULT_SUITES = [...SHORT_SUITES, 'wallet'] as const;
/** These need chains of gigabytes, and run only when they are named. */
export const LONG_SUITES = ['report', 'large', 'long', 'lifelike', 'shape', 'head-start', 'busy-wallet'] as const;
export const SUITES = [...DEFAULT_SUITES, ...LONG_SUITES] as const;
export type SuiteName = (typeof SUITES)[number];

export interface Chain {
  name: string;
  /** Its mirror, relative to the page. */
  path: string;
  /** `preview` is the chain that the target for a whole sync is set on. A run of long suites alone has a `bulk` one. */
  kind: 'preview' | 'own' | 'forged' | 'bulk';
  blocks: number;
  rawSize: number;
}

/** Some of one mainnet epoch's blocks. */
export interface MainnetRun {
  era: string;
  path: string;
  nonce: string;
}

/** Of a mirror of mainnet's Babbage and Conway runs, in bytes. */
export interface MirrorSizes {
  raw: number;
  /** By the folder that the files are in. */
  files: Record<string, number>;
}

/** What a client must find at some block of a bulk chain, as its forger counted it. */
export interface Milestone {
  slot: number;
  hash: string;
  blocks: number;
  transactions: number;
  rawSize: number;
  utxos: number;
  utxoLovelace: string;
  /** Those that are registered. */
  accounts: number;
}

/** A chain whose mirror stops at `end`. The blocks up to `afterTail` are kept apart. */
export interface TailFacts<Counts extends Milestone = Milestone> {
  end: Counts;
  afterTail: Counts;
}

export interface WalletMilestone extends Milestone {
  wallet: { usedAddresses: number; transactions: number; utxos: number; lovelace: string };
}

/** A chain with one very large wallet. */
export interface WalletFacts extends TailFacts<WalletMilestone> {
  /** A stranger's address. */
  payee: string;
}

/** Public, like the chain's other secrets. */
export const WALLET_PHRASE = `${'zoo '.repeat(23)}vote`;

/** A chain with a large state. */
export interface StateFacts extends TailFacts {
  /** From all over the accounts. */
  stakeAddresses: string[];
}

/** A chain with a large state, of which a snapshot is taken. */
export interface HeadStartFacts extends TailFacts {
  snapshot: Milestone;
  /** How many of the snapshot's outputs have each. */
  outputs: { withTokens: number; withDatums: number; withScripts: number };
  /** The first account of `WALLET_PHRASE`. */
  wallet: { transactions: number; utxos: number; lovelace: string };
  payee: string;
}

/** What a client needs to start from that chain's snapshot, and the snapshot's size. */
export interface SnapshotFacts {
  config: string;
  ancillaryKey: string;
  /** Of the ledger that a sync from genesis gave. */
  digest: string;
  packedBytes: number;
  unpackedBytes: number;
}

/** A chain shaped like mainnet. */
export interface TrafficFacts {
  tenth: Milestone;
  end: Milestone;
  /** The busiest contract's, and the busiest key's. */
  busy: { address: string; transactions: number }[];
  /** With hundreds of transactions each, far apart. */
  middling: string[];
  /** Drawn from all that there are. */
  addresses: string[];
}

/** Sums over some runs of blocks (engine/forge/bulk/shape.cpp). */
export type ShapeTotals = Record<string, number>;

export interface BulkChains {
  /** The part of their full size that the chains have. */
  scale: number;
  report?: StateFacts & { path: string };
  large?: StateFacts & { path: string };
  long?: TrafficFacts & { path: string };
  lifelike?: TrafficFacts & { path: string };
  wallet?: WalletFacts & { path: string };
  busyWallet?: WalletFacts & { path: string; config: string };
  headStart?: HeadStartFacts & SnapshotFacts & { path: string };
  shapes?: { long: ShapeTotals; lifelike: ShapeTotals; mainnet?: ShapeTotals };
}

export interface Plan {
  runs: number;
  suites: SuiteName[];
  chain: Chain;
  /** Has enough epochs to catch up 36. */
  longChain?: Chain;
  mainnetRuns: MainnetRun[];
  mirrorSizes?: MirrorSizes;
  /** Whether the server has the blocks for the `relay` suite. */
  hasRelayRun: boolean;
  /** The files of transactions for the `real-scripts` suite, under `REAL_SCRIPTS_PATH`. */
  scriptTxFiles: string[];
  bulk: BulkChains;
  /** The server's processor. */
  processor: string;
  commit: string;
}

/** A POST to one of these paths of a mirror steers its tail (tools/bench/command/tail.ts). */
export const TAIL_STEPS = ['rewind', 'hold', 'holdRival', 'release', 'lag'] as const;
export type TailStep = (typeof TAIL_STEPS)[number];

/** A POST there has the server download a run of blocks from a relay, and answers with a `RelaySample`. */
export const RELAY_PATH = 'relay';
export const RELAY_ROUND_TRIP_MS = 100;

export interface RelaySample {
  bytes: number;
  seconds: number;
  headersSeconds: number;
}

/** Where a stand-in for Mithril's aggregator offers the head start's snapshot. */
export const AGGREGATOR_PATH = 'aggregator/';
/** Where another offers the blocks of the plan's chain. */
export const MITHRIL_PATH = 'mithril/';

export const REAL_SCRIPTS_PATH = 'real-scripts/';
/** There: the programs of Plutus's `validation` benchmark, as `Programs`. */
export const PROGRAMS_FILE = 'programs.json';

export interface Programs {
  /** The only protocol version at which Scalus's interface runs them. */
  atProtocol10: ScriptCase[];
  atProtocol11: ScriptCase[];
}

export const PLAN_PATH = 'plan.json';
/** A POST there measures the yardstick in native libsodium, and answers with its seconds. */
export const YARDSTICK_PATH = 'yardstick';
