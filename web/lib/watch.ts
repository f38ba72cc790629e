// IDs to watch, as they are typed at set-up.
import { PerdixError } from '../../workers/client-api';
import { readOwner } from '../../workers/wallet/typed';
import { abbreviate } from './format';
import { problemOf } from './problem';
import { looksSecret, type Viewer } from './route';

export function holdsSecret(typed: string): boolean {
  const ids = typed.split(/[\s,]+/);
  // The prefixes of a dozen IDs would pass for the words of a phrase.
  return ids.some(looksSecret) || looksSecret(ids.filter((id) => !/^[a-z]+_[a-z]+1/.test(id)).join(' '));
}

export const NEEDS_NO_SECRET = 'That looks like a recovery phrase or a private key. Watching never needs one.';

function readNamed(id: string): string {
  try {
    return readOwner(id);
  } catch (error) {
    throw new PerdixError('input', `${abbreviate(id)}: ${problemOf(error).message}`);
  }
}

/** A secret is refused here, since the list is saved. */
export function parseWatched(typed: string): Viewer[] {
  if (holdsSecret(typed)) throw new PerdixError('input', NEEDS_NO_SECRET);
  const ids = typed.split(/[\s,]+/).filter((id) => id !== '');
  return [...new Set(ids.map(readNamed))].map((id) => ({ id }));
}
