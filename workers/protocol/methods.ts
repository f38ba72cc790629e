// All of the engine's methods (docs/internals/boundary.md). In their comments, `bytes` says what travels beside the JSON.
import { BENCH_METHODS } from './bench-methods';
import { FORGE_METHODS } from './forge-methods';
import { HISTORY_METHODS } from './history-methods';
import { MIRROR_METHODS } from './mirror-methods';
import type { QueryMethods } from './queries';
import { QUERY_RESULTS } from './query-methods';
import { RELAY_METHODS } from './relay-methods';
import type { Infer } from './schema';
import { SNAPSHOT_METHODS } from './snapshot-methods';
import { START_METHODS } from './start-methods';
import { STORE_METHODS } from './store-methods';
import { TOOL_METHODS } from './tool-methods';
import { WATCH_METHODS } from './watch-methods';

const WALLET_METHODS = {
  ...STORE_METHODS,
  ...WATCH_METHODS,
  ...HISTORY_METHODS,
  ...TOOL_METHODS,
  ...MIRROR_METHODS,
  ...RELAY_METHODS,
  ...SNAPSHOT_METHODS,
  ...START_METHODS,
};

/** Only the second module has these (../engine/devtools.ts). */
export const DEVTOOLS_METHODS = { ...FORGE_METHODS, ...BENCH_METHODS };

const METHODS = { ...WALLET_METHODS, ...DEVTOOLS_METHODS };
type Table = typeof METHODS;

export type Methods = Omit<QueryMethods, keyof Table> & {
  [Name in keyof Table]: { params: Infer<Table[Name]['params']>; result: Infer<Table[Name]['result']> };
};

/** The schema of each method's result. Only tests use it. */
export const RESULTS = {
  ...QUERY_RESULTS,
  ...Object.fromEntries(Object.entries(METHODS).map(([name, { result }]) => [name, result])),
};
