// The user's choices, in IndexedDB and apart from chain data, which can always be fetched again.
import { PerdixError, type Network } from '../../workers/client-api';
import type { Keeping, Validation } from '../../workers/types';
import type { Viewer } from '../lib/route';

/** A network that was set up. There is one for each store. */
export interface Profile {
  store: string;
  title: string;
  network: Network;
  sources: string[];
  /** The level asked for. What the store has reached is in its status. */
  validation: Validation;
  keeping: Keeping;
  /** IDs from the set-up. They become watched wallets when the store is next opened, and leave this list. */
  watch: Viewer[];
  paused: boolean;
}

export interface Settings {
  version: typeof VERSION;
  /** The store that the page opens. */
  current: string | null;
  profiles: Profile[];
  /** The most that the engine may use, in MiB. */
  memory: number;
}

interface FirstVersion {
  version: 1;
  current: string | null;
  profiles: (Omit<Profile, 'sources' | 'keeping' | 'watch'> & { source: string })[];
}

export const MOST_MEMORY = 4096;
export const MEMORY_BUDGETS = [256, 512, 1024, 2048, 3072, MOST_MEMORY];

const VERSION = 2;
const DATABASE = 'perdix-settings';
const TABLE = 'settings';
const KEY = 'page';

export const NO_SETTINGS: Settings = { version: VERSION, current: null, profiles: [], memory: MOST_MEMORY };

function upgraded({ current, profiles }: FirstVersion): Settings {
  return {
    ...NO_SETTINGS,
    current,
    profiles: profiles.map(({ source, ...rest }) => ({ ...rest, sources: [source], keeping: 'archive', watch: [] })),
  };
}

/** Settings from a newer app are refused, and so never written over. */
export function readSettings(stored: unknown): Settings {
  if (stored === undefined) return NO_SETTINGS;
  if ((stored as Settings).version === VERSION) return stored as Settings;
  if ((stored as FirstVersion).version === 1) return upgraded(stored as FirstVersion);
  throw new PerdixError('unsupported', 'The settings in this browser were saved by a newer version of Perdix.');
}

/** A private network's store is named after its files, so the same files find the same store. */
export async function storeName(network: Network): Promise<string> {
  if ('name' in network) return network.name;
  const files = JSON.stringify({ config: network.config, genesis: network.genesis });
  const digest = await crypto.subtle.digest('SHA-256', new TextEncoder().encode(files));
  const bytes = [...new Uint8Array(digest, 0, 8)];
  return `private-${bytes.map((byte) => byte.toString(16).padStart(2, '0')).join('')}`;
}

export const sameNetwork = (one: Profile, other: Profile) =>
  JSON.stringify(one.network) === JSON.stringify(other.network);

function settled<Result>(request: IDBRequest<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error ?? new Error('the settings could not be read'));
  });
}

/** Reads and writes in one transaction, so that two tabs never undo each other's changes. */
export async function changeSettings(change: (settings: Settings) => Settings): Promise<Settings> {
  const opening = indexedDB.open(DATABASE, 1);
  opening.onupgradeneeded = () => opening.result.createObjectStore(TABLE);
  const database = await settled(opening);
  try {
    const transaction = database.transaction(TABLE, 'readwrite');
    const table = transaction.objectStore(TABLE);
    const before = readSettings(await settled<unknown>(table.get(KEY)));
    const after = change(before);
    if (after === before) return before;
    table.put(after, KEY);
    await new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error ?? new Error('the settings could not be saved'));
    });
    return after;
  } finally {
    database.close();
  }
}

export const loadSettings = () => changeSettings((settings) => settings);
