// The demo network as the page knows it (docs/reference/devnet.md). A host may say that it has one, but never what a
// public network is: the demo's ada is called worthless, so only a network with the forger's own magic can be the demo.
import * as v from 'valibot';
import { PerdixError } from '../../workers/base';
import { GENESIS_ERAS, type Network } from '../../workers/network';
import { openRecords } from '../../workers/platform/browser';
import type { GenesisFiles } from '../../workers/protocol';
import type { Secret } from '../../workers/vault';
import {
  DEMO_FILE,
  DEMO_FILE_VERSION,
  DEMO_HANDLE_POLICY,
  DEMO_PASSWORD,
  DEMO_PHRASE,
  type WalletInfo,
  type Wallets,
} from '../../workers/wallet';
import { sourceLabel } from './source';

/** The name of its profile and its store, whichever chain it now is. */
export const DEMO = 'demo';

/** The name of the record which says that the demo wallet has been added before. */
const ADDED = 'wallet-added';
const FORGED_MAGIC = 42;
const FETCH_MILLISECONDS = 5000;
/** A wallet's first password is set as it is made, though not at the same instant. */
const MAKING_MILLISECONDS = 1000;

function isForged({ byron, shelley }: GenesisFiles): boolean {
  try {
    const { networkId, networkMagic } = JSON.parse(shelley);
    const { protocolMagic } = JSON.parse(byron).protocolConsts;
    return networkId === 'Testnet' && networkMagic === FORGED_MAGIC && protocolMagic === FORGED_MAGIC;
  } catch {
    return false;
  }
}

/** Of a host's demo.json. */
export function parseDemo(file: unknown): Network | null {
  const { version, config, genesis: given } = Object(file) as Record<string, unknown>;
  const texts = GENESIS_ERAS.map((era) => [era, Object(given)[era] as unknown] as const);
  if (version !== DEMO_FILE_VERSION || typeof config !== 'string') return null;
  if (texts.some(([, text]) => typeof text !== 'string')) return null;
  const genesis = Object.fromEntries(texts) as GenesisFiles;
  return isForged(genesis) ? { config, genesis } : null;
}

export async function fetchDemo(source: string): Promise<Network> {
  const signal = AbortSignal.timeout(FETCH_MILLISECONDS);
  const response = await fetch(source + DEMO_FILE, { cache: 'no-store', credentials: 'omit', signal }).catch(() => {
    throw new PerdixError('source', `${sourceLabel(source)} does not answer. “npx perdix” runs a demo.`);
  });
  const network = parseDemo(await response.json().catch(() => null));
  if (!network) throw new PerdixError('source', `${sourceLabel(source)} has no demo network.`);
  return network;
}

export const isDemoWallet = ({ onlyOn, keys }: WalletInfo) => onlyOn === DEMO && keys !== null;

/** The `onlyOn` of a wallet that is being restored. The demo's phrase is public, so it must never be paid real ada. */
export function confinement({ phrase, passphrase }: Secret, { store, network }: { store: string; network: Network }) {
  if (phrase !== DEMO_PHRASE || passphrase) return undefined;
  if (!('name' in network)) return store;
  throw new PerdixError('input', 'This is the demo’s phrase, which everyone knows. Create a wallet of your own here.');
}

/**
 * Adds the demo wallet once in a browser's life, so that it stays away after the user removes it, unless it is asked
 * for `again`. Tabs start together, so they take turns.
 */
export function addDemoWallet(wallets: Wallets, { again = false } = {}): Promise<void> {
  return navigator.locks.request('perdix-demo', async () => {
    const marks = openRecords('demo', 1, v.object({}));
    const wasAdded = (await marks.names()).includes(ADDED);
    if (again || !wasAdded) await addIfMissing(wallets, again);
    if (!wasAdded) await marks.change(ADDED, () => ({ version: 1 }));
  });
}

async function addIfMissing(wallets: Wallets, again: boolean): Promise<void> {
  if ((await wallets.list()).some(isDemoWallet)) return;
  const wallet = { name: 'Demo wallet', phrase: DEMO_PHRASE, password: DEMO_PASSWORD, onlyOn: DEMO };
  await wallets.restore(wallet).catch((error: unknown) => {
    // The user has restored the phrase on another network.
    if (again || Object(error).code !== 'walletExists') throw error;
  });
}

/** Each run of the demo is another network, whose handle policy can be named once the store has its chain. */
export async function nameDemoHandles({ tokens, client }: Wallets): Promise<void> {
  if (tokens.handlePolicy === null && (await client.status())) await tokens.setHandlePolicy(DEMO_HANDLE_POLICY);
}

/** Whether it is the demo wallet, and still has the password that everyone knows. */
export const hasDemoPassword = (wallet: WalletInfo) =>
  isDemoWallet(wallet) && (wallet.keys?.passwordChangedAt ?? 0) - wallet.createdAt < MAKING_MILLISECONDS;

/** The hint for a field that asks for a wallet's password. */
export const demoPasswordHint = (wallet: WalletInfo) =>
  hasDemoPassword(wallet) ? `The demo wallet’s password is “${DEMO_PASSWORD}”.` : undefined;
