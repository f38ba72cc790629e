// What a page can learn and ask about the browser's storage. None of it needs an open store.
import { read } from '../inputs/check';
import { name as storeName } from '../inputs/schema';
import { markedStores, readMark } from './marks';
import { findStore, unlessMissing } from './store';

export interface StorageState {
  /** Whether the browser has promised not to delete this origin's data on its own. */
  persistent: boolean;
  /** Bytes in use by the whole origin, the app's offline copy included. */
  usage: number | null;
  /** What the browser says that the origin may use. Only a hint: Chromium says 10 GiB more than `usage`, always. */
  quota: number | null;
}

export async function storageState(): Promise<StorageState> {
  const persistent = await navigator.storage.persisted?.().catch(() => false);
  const estimate = await navigator.storage.estimate?.().catch(() => undefined);
  return { persistent: persistent ?? false, usage: estimate?.usage ?? null, quota: estimate?.quota ?? null };
}

/**
 * Firefox asks the user, and this waits for as long as they do, so let nothing wait for it. Chromium answers at once,
 * and grants it to a site that is installed, bookmarked or much used.
 */
export async function requestPersistence(): Promise<'granted' | 'denied' | 'unavailable'> {
  try {
    return (await navigator.storage.persist()) ? 'granted' : 'denied';
  } catch {
    return 'unavailable';
  }
}

export interface StoreState {
  /** `none`: it never existed, or `deleteStore` deleted it. `evicted`: the browser did. */
  state: 'none' | 'kept' | 'evicted';
  bytes: number;
}

export async function storeState(name: string): Promise<StoreState> {
  const folder = await findStore(read('name', storeName, name));
  if (!folder) return { state: readMark(name) === 'none' ? 'none' : 'evicted', bytes: 0 };
  let bytes = 0;
  for await (const entry of folder.values()) {
    // A running sync removes files as it merges them.
    if (entry.kind === 'file') bytes += (await entry.getFile().catch(unlessMissing))?.size ?? 0;
  }
  return { state: 'kept', bytes };
}

/** An eviction takes the page's settings too, and with them the stores' names. */
export async function evictedStores(): Promise<string[]> {
  const evicted = [];
  for (const name of markedStores()) if (!(await findStore(name))) evicted.push(name);
  return evicted.sort();
}
