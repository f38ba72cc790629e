// What the server tells the page: which chains there are, and what to measure.

export const SUITES = [
  'sync',
  'indexing',
  'threads',
  'incremental',
  'store',
  'mainnet',
  'primitives',
  'plutus',
] as const;
export type SuiteName = (typeof SUITES)[number];

export interface Chain {
  name: string;
  /** Its mirror, relative to the page. */
  path: string;
  /** `preview` is the chain that the target for a whole sync is set on. */
  kind: 'preview' | 'own' | 'forged';
  blocks: number;
  rawSize: number;
}

/** Some of one mainnet epoch's blocks. */
export interface MainnetRun {
  era: string;
  path: string;
  nonce: string;
}

export interface Plan {
  runs: number;
  suites: SuiteName[];
  chain: Chain;
  /** Has enough epochs to catch up 36. */
  longChain?: Chain;
  mainnetRuns: MainnetRun[];
  /** The server's processor. */
  processor: string;
  commit: string;
}

export const PLAN_PATH = 'plan.json';
/** A POST there measures the yardstick in native libsodium, and answers with its seconds. */
export const YARDSTICK_PATH = 'yardstick';
