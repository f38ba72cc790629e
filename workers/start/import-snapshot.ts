// Makes a new store from a snapshot.
import { PerdixError } from '../base/errors';
import type { Engine } from '../engine/engine';
import type { ImportOptions, StartFrom } from './start-api';

/**
 * Takes the place of the engine's `create`. Once it resolves, the store exists and is provisional. If it fails there is
 * no store, and if `signal` stopped it, it fails with the signal's reason.
 */
export const importSnapshot: (engine: Engine, startFrom: StartFrom, options: ImportOptions) => Promise<void> = () =>
  Promise.reject(new PerdixError('unsupported', 'This version cannot start from a snapshot.'));
