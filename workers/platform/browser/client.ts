// The client API in a browser (docs/reference/browsers.md). The engine and its store live in a worker of one tab; every
// tab only passes messages to it, so a page's thread never waits for the engine.
import { deleteAheadOfTabs } from './lead';
import { Link, type Listeners } from './link';
import { writeMark } from './marks';
import { isJob, type Method } from './messages';
import { checkBrowser, removeStore } from './store';
import { PerdixError } from '../../base/errors';
import { CLIENT_METHODS, type Client, type OpenOptions } from '../../client/client-api';
import { checkInputs, read } from '../../base/check-inputs';
import { CLIENT_INPUTS, OPEN_OPTIONS } from '../../client/inputs';
import type { SyncOptions } from '../../sync/sync-api';
import { name as storeName } from '../../base/input-schema';

export {
  evictedStores,
  requestPersistence,
  storageState,
  storeState,
  type StorageState,
  type StoreState,
} from './storage';

/** An argument as it can be posted: without its signal and its callbacks. */
function plain(arg: unknown): unknown {
  if (typeof arg !== 'object' || arg === null || ArrayBuffer.isView(arg)) return arg;
  const copy: Partial<SyncOptions> = JSON.parse(JSON.stringify({ ...arg, signal: undefined }));
  copy.sources &&= copy.sources.map(absolute);
  // A Blob is posted as a reference to its bytes, which any tab's worker can read.
  const { from } = (arg as Partial<SyncOptions>).startFrom ?? {};
  if (from) copy.startFrom = { ...copy.startFrom, from: typeof from === 'string' ? absolute(from) : from };
  return copy;
}

/** The worker's own address is not the page's, so a relative location is resolved here. */
const absolute = (place: string) => (/^\.{0,2}\//.test(place) ? new URL(place, location.href).href : place);

function forward(link: Link, method: Method) {
  if (isJob(method)) return async (options: Listeners = {}) => link.call(method, [plain(options)], options);
  return async (...args: unknown[]) => link.call(method, args.map(plain));
}

/** Any number of tabs may have a store open. Closing one of their clients leaves a sync running for the rest. */
export async function openClient(given: OpenOptions): Promise<Client> {
  const options = read('options', OPEN_OPTIONS, given);
  checkBrowser();
  const link = new Link(options);
  try {
    await link.call('open', [options]);
  } catch (error) {
    await link.close();
    throw error;
  }
  const methods = (Object.keys(CLIENT_METHODS) as Method[]).map((method) => [method, forward(link, method)]);
  let closing: Promise<void> | undefined;
  const subscribe: Client['subscribe'] = (listener) => {
    link.subscribers.add(listener);
    return () => void link.subscribers.delete(listener);
  };
  const close = () => (closing ??= link.close());
  return checkInputs(CLIENT_INPUTS, { ...Object.fromEntries(methods), subscribe, close });
}

/** Deletes a store's chain data. Clients that have it open stay open, on an empty store, and their jobs fail. */
export async function deleteStore(name: string): Promise<void> {
  read('name', storeName, name);
  checkBrowser();
  try {
    await deleteAheadOfTabs(name, () => {
      writeMark(name, 'none');
      return removeStore(name);
    });
  } catch (error) {
    throw PerdixError.from(error, 'storage', 'Could not delete the store');
  }
}
