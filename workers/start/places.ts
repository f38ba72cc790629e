// Where a snapshot can be read from, which differs between a page and Node.
import { aggregatorUrl } from '../sources/mithril/aggregator';
import { browserFetchFor, type FetchFor } from '../sources/mithril/reach';

export interface Places {
  fetchFor: FetchFor;
  /** For what follows `mithril:`. */
  aggregatorUrl(choice: string): URL;
}

export const PAGE_PLACES: Places = { fetchFor: browserFetchFor, aggregatorUrl };
