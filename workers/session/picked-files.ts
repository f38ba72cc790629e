// The snapshot from which each new store is to begin. Files that the user picked can be gigabytes, so the settings hold
// only their names, and the files stay in the tab that picked them.
import { same } from '../base/same';
import type { StartFrom } from '../sync/sync-api';
import type { Profile, SavedStart } from './settings';

export class PickedFiles {
  /** By store. */
  readonly #files = new Map<string, Blob[]>();

  /** Keeps the files, if there are any, and returns what the profile should say. */
  keep(store: string, startFrom: StartFrom | undefined): SavedStart | undefined {
    this.#files.delete(store);
    if (!startFrom) return undefined;
    const { from, ...vouching } = startFrom;
    if (typeof from === 'string') return { from, ...vouching };
    const files = [from].flat();
    this.#files.set(store, files);
    return { files: namesOf(files), ...vouching };
  }

  /** Undefined for a start from genesis, and null if the profile names files that this tab does not have. */
  startOf({ store, startFrom }: Profile): StartFrom | undefined | null {
    if (!startFrom || 'from' in startFrom) return startFrom;
    const { files: names, ...vouching } = startFrom;
    const files = this.#files.get(store);
    return files && same(namesOf(files), names) ? { from: files, ...vouching } : null;
  }
}

const namesOf = (files: Blob[]) => files.map((file) => (file instanceof File ? file.name : 'snapshot'));
