// IDs to watch, as they are typed. The engine judges them, once there is a store.
import { PerdixError } from '../../workers/client-api';
import { looksSecret, type Viewer } from './route';

/** A secret is refused here, since the list is saved. */
export function parseWatched(typed: string): Viewer[] {
  const ids = typed.split(/[\s,]+/).filter((id) => id !== '');
  // The prefixes of a dozen IDs would pass for the words of a phrase.
  const unprefixed = ids.filter((id) => !/^[a-z]+_[a-z]+1/.test(id));
  if (ids.some(looksSecret) || looksSecret(unprefixed.join(' '))) {
    throw new PerdixError('input', 'That looks like a recovery phrase or a private key. Watching never needs one.');
  }
  return [...new Set(ids)].map((id) => ({ id }));
}
