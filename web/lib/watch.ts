// IDs to watch, as they are typed. The engine judges them, once there is a store.
import { PerdixError } from '../../workers/client-api';
import { looksSecret, type Viewer } from './route';

/** A secret is refused here, since the list is saved. */
export function parseWatched(typed: string): Viewer[] {
  if (looksSecret(typed)) {
    throw new PerdixError('input', 'That looks like a recovery phrase or a private key. Watching never needs one.');
  }
  return [...new Set(typed.split(/[\s,]+/).filter((id) => id !== ''))].map((id) => ({ id }));
}
