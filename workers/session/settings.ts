// The user's choices. They are kept apart from the chain data, which can always be fetched again.
import { sha256 } from '@noble/hashes/sha2.js';
import { hex } from '@scure/base';
import * as v from 'valibot';
import { same } from '../base/same';
import { PerdixError } from '../base/errors';
import type { Network } from '../network/network';
import { NETWORK_NAMES } from '../network/config';
import { fingerprintOf } from '../network/identity';
import type { Keeping, Validation } from '../protocol/types';
import type { StartFrom } from '../start/start-api';
import { WalletError } from '../base/wallet-errors';
import type { WatchedId } from './watch-list';

/** A `StartFrom` as it is saved. Of files that the user picked, only the names are. */
export type SavedStart = ({ from: string } | { files: string[] }) & Omit<StartFrom, 'from'>;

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
  watch: WatchedId[];
  paused: boolean;
  /** Set from the start of a rescan to its end, so that every tab shows it and a reload resumes it. */
  rescanning?: true;
  /** Set once the user has taken this computer's gateway out of the sources, so that it is not put back. */
  withoutGateway?: true;
  /** The snapshot from which the store is to begin. It leaves the profile once the store exists. */
  startFrom?: SavedStart;
  /** Set while the user has paused the proof of a provisional store. The front goes on. */
  proofPaused?: true;
}

export type ProfileChange = Partial<Omit<Profile, 'store' | 'title' | 'network'>>;

export interface Settings {
  version: typeof VERSION;
  /** The store that the page opens. */
  current: string | null;
  profiles: Profile[];
  /** The most that the engine may use, in MiB. */
  memory: number;
}

export const MOST_MEMORY = 4096;
export const MEMORY_BUDGETS = [256, 512, 1024, 2048, 3072, MOST_MEMORY];

const VERSION = 2;
export const SETTINGS_RECORD = { table: 'settings', name: 'page' };

export const NO_SETTINGS: Settings = { version: VERSION, current: null, profiles: [], memory: MOST_MEMORY };

const VOUCHING = { digest: v.optional(v.string()), ancillaryKey: v.optional(v.string()) };

export const PROFILE = v.object({
  store: v.string(),
  title: v.string(),
  network: v.union([v.looseObject({ name: v.picklist(NETWORK_NAMES) }), v.looseObject({ config: v.string() })]),
  sources: v.array(v.string()),
  validation: v.picklist(['full', 'consensus'] satisfies Profile['validation'][]),
  keeping: v.picklist(['archive', 'wallet'] satisfies Profile['keeping'][]),
  watch: v.array(v.object({ id: v.string(), gap: v.optional(v.number()) })),
  paused: v.boolean(),
  rescanning: v.optional(v.literal(true)),
  withoutGateway: v.optional(v.literal(true)),
  startFrom: v.optional(
    v.union([v.object({ from: v.string(), ...VOUCHING }), v.object({ files: v.array(v.string()), ...VOUCHING })]),
  ),
  proofPaused: v.optional(v.literal(true)),
});

const SETTINGS = v.object({
  version: v.literal(VERSION),
  current: v.nullable(v.string()),
  profiles: v.array(PROFILE),
  memory: v.number(),
});

/** Settings from a newer app are refused, and so never written over. */
export function readSettings(stored: unknown): Settings {
  if (stored === undefined) return NO_SETTINGS;
  if (Object(stored).version > VERSION) {
    throw new PerdixError('unsupported', 'The settings in this browser were saved by a newer version of Perdix.');
  }
  if (v.is(SETTINGS, stored)) return stored as Settings;
  const message = 'The list of networks in this browser is damaged. Your wallets and chain data are not affected.';
  throw new WalletError('damagedRecord', message, SETTINGS_RECORD, 'storage');
}

/** The name for a new store. A private network's does not change with the genesis files of later eras. */
export async function storeName(network: Network): Promise<string> {
  return 'name' in network ? network.name : `private-${fingerprintOf(network).slice(0, 24)}`;
}

/** Release 0.1.0 named a private network's store after the exact text of the files that it was first given. */
export const FORMER_STORE_NAME = /^private-[\da-f]{16}$/;

function formerStoreName({ config, genesis }: Extract<Network, { config: string }>): string {
  return `private-${hex.encode(sha256(new TextEncoder().encode(JSON.stringify({ config, genesis })))).slice(0, 16)}`;
}

/**
 * The store that holds a network, in whichever form its files come. `isInUse` says whether anything is stored under a
 * name that no profile has, such as the wallets of a network that was removed.
 */
export async function storeFor(network: Network, profiles: Profile[], isInUse: (store: string) => Promise<boolean>) {
  const name = await storeName(network);
  if ('name' in network) return name;
  for (const profile of profiles) {
    // The demo's store passes from one chain to the next, so it is no network's own.
    if (!profile.store.startsWith('private-')) continue;
    if ((await storeName(profile.network).catch(() => null)) === name) return profile.store;
  }
  const former = formerStoreName(network);
  return (await isInUse(former)) ? former : name;
}

export const sameNetwork = (one: Profile, other: Profile) => same(one.network, other.network);

const syncOf = ({ network, sources, validation, keeping, watch, paused, proofPaused }: Profile) => ({
  network,
  sources,
  validation,
  keeping,
  watch,
  paused,
  proofPaused,
});

/** Whether two profiles ask for the same sync. */
export const sameSync = (one: Profile, other: Profile) => same(syncOf(one), syncOf(other));

/** Setting a network up a second time adds to its sources and IDs. Its other choices stay as the user saved them. */
export const addedTo = (saved: Profile, { sources, watch, startFrom }: Profile): Profile => ({
  ...saved,
  startFrom,
  sources: [...new Set([...saved.sources, ...sources])],
  watch: [...saved.watch, ...watch],
  paused: false,
});
