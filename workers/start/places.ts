// Where a snapshot can be read from, which differs between a page and Node.
import { PerdixError } from '../base/errors';
import { aggregatorUrl } from '../sources/mithril/aggregator';
import { browserFetchFor, type FetchFor } from '../sources/mithril/reach';
import type { LocalFile } from './snapshot-file';

export interface Places {
  fetchFor: FetchFor;
  /** For what follows `mithril:`. */
  aggregatorUrl(choice: string): URL;
  /** The file at a path, or those files of a folder that may belong to a snapshot. */
  filesAt(path: string): Promise<LocalFile[]>;
}

const NO_PATHS = 'A page cannot open a path. Pick the file or the folder, or give a URL that starts with https://.';

export const PAGE_PLACES: Places = {
  fetchFor: browserFetchFor,
  aggregatorUrl,
  filesAt: () => Promise.reject(new PerdixError('input', NO_PATHS)),
};
