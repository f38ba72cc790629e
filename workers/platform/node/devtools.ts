// The engine's second module under Node, for the devnet and the tests.
import { DEVTOOLS } from '../../engine/devtools';
import type { Engine } from '../../engine/engine';
import { withEngine } from './client';
import { openStoreFolder } from './store';

/** `withEngine`, with the forger's and the benchmarks' methods too. It has files only if given a `folder`. */
export const withDevtools = <T>(use: (engine: Engine) => Promise<T>, threads?: number, folder?: string): Promise<T> =>
  withEngine(use, threads, DEVTOOLS, folder === undefined ? undefined : openStoreFolder(folder));
