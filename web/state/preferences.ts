// Small choices that the first paint needs, and that cost nothing to lose. So they are in localStorage, which answers at
// once, and a record that cannot be read counts as none.
import { createSubscriber } from 'svelte/reactivity';
import type { AccountRef } from '../lib/route';

export type Theme = 'system' | 'light' | 'dark';

export interface Preferences {
  theme: Theme;
  /** By store. */
  lastAccounts: Record<string, { id: string; index: number }>;
  /** By store and account: how many unknown addresses there were when a wider gap was declined. */
  declinedGaps: Record<string, number>;
  /** A mark for each rolled-back row that was dismissed, oldest first. */
  dismissedRollbacks: string[];
  /** The wallets whose owner has read that the browser may delete them. */
  warnedOfEviction: string[];
  /** The stores whose owner has read how the proof of their snapshot ended. */
  dismissedVerdicts: string[];
}

const KEY = 'perdix-preferences';
const VERSION = 1;
const NONE: Preferences = {
  theme: 'system',
  lastAccounts: {},
  declinedGaps: {},
  dismissedRollbacks: [],
  warnedOfEviction: [],
  dismissedVerdicts: [],
};

function load(): Preferences {
  try {
    const stored = JSON.parse(localStorage.getItem(KEY) ?? '{}') as Partial<Preferences> & { version?: number };
    return stored.version === VERSION ? { ...NONE, ...stored } : NONE;
  } catch {
    return NONE;
  }
}

let current = NONE;
let notify: (() => void) | undefined;
const subscribe = createSubscriber((update) => void (notify = update));

function adopt(next: Preferences): void {
  current = next;
  document.documentElement.dataset.theme = next.theme;
  notify?.();
}

adopt(load());
addEventListener('storage', ({ key }) => key === KEY && adopt(load()));

/** Reactive. */
export function preferences(): Preferences {
  subscribe();
  return current;
}

export function prefer(change: (before: Preferences) => Partial<Preferences>): void {
  adopt({ ...current, ...change(current) });
  try {
    localStorage.setItem(KEY, JSON.stringify({ ...current, version: VERSION }));
  } catch {
    // With storage full or forbidden, the choice lasts as long as the page.
  }
}

/** The one that was last used on a store's network, or else the first. */
export function lastUsed<Account extends AccountRef>(accounts: Account[], store: string): Account | undefined {
  const last = preferences().lastAccounts[store];
  return accounts.find(({ wallet, info }) => wallet.id === last?.id && info.index === last.index) ?? accounts[0];
}

export function noteUse({ wallet, info }: AccountRef, store: string): void {
  prefer(({ lastAccounts }) => ({ lastAccounts: { ...lastAccounts, [store]: { id: wallet.id, index: info.index } } }));
}
