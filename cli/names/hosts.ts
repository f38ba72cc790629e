// The public hosts from which names are gathered. None is trusted: clients check every document against their own ledger.
import { PerdixError } from '../../workers/base';
import { publicFetch } from '../../workers/platform/node';
import type { NetworkName } from '../../workers/protocol';
import { readAtMost, within } from '../../workers/sources';

export type Fetch = (url: URL, init: RequestInit) => Promise<Response>;

export interface Hosts {
  /** Reaches public addresses only. */
  fetch: Fetch;
  /** An `ipfs://` link's path is put after each of these in turn. */
  ipfsGateways: string[];
  /** A gzipped tar file of the token registry's repository. */
  registry?: string;
  /** A Koios API, which lists the links that a gateway cannot read from a chain of its own. */
  linkIndex?: string;
}

const IPFS_GATEWAYS = ['https://ipfs.io/ipfs/', 'https://dweb.link/ipfs/'];

const archiveOf = (repository: string) => `https://codeload.github.com/${repository}/tar.gz/refs/heads/master`;
const TEST_REGISTRY = archiveOf('input-output-hk/metadata-registry-testnet');

const OF_NETWORK: Record<NetworkName, Pick<Hosts, 'registry' | 'linkIndex'>> = {
  mainnet: {
    registry: archiveOf('cardano-foundation/cardano-token-registry'),
    linkIndex: 'https://api.koios.rest/api/v1/',
  },
  preprod: { registry: TEST_REGISTRY, linkIndex: 'https://preprod.koios.rest/api/v1/' },
  preview: { registry: TEST_REGISTRY, linkIndex: 'https://preview.koios.rest/api/v1/' },
};

/** PERDIX_NAMES decides. Without it, someone who has turned the public relays off wants no other stranger contacted. */
export function mayContactHosts(): boolean {
  const { PERDIX_NAMES: setting, PERDIX_RELAYS: relays } = process.env;
  if (!setting) return relays !== 'none';
  if (setting === 'none' || setting === 'public') return setting === 'public';
  throw new PerdixError('input', `PERDIX_NAMES must be none or public, not "${setting}".`);
}

/** Undefined if none may be contacted. A private network's links are followed only if PERDIX_NAMES asks for it. */
export function publicHosts(network: NetworkName | 'private'): Hosts | undefined {
  if (!mayContactHosts() || (network === 'private' && !process.env.PERDIX_NAMES)) return undefined;
  return { fetch: publicFetch(), ipfsGateways: IPFS_GATEWAYS, ...(network !== 'private' && OF_NETWORK[network]) };
}

/** The body of a successful answer. */
export async function bodyAt(fetch: Fetch, url: URL, signal: AbortSignal) {
  const response = await fetch(url, { signal });
  if (response.status === 200 && response.body) return response.body;
  await response.body?.cancel();
  throw new PerdixError('source', `${url.host} answered HTTP ${response.status}.`);
}

export const bytesAt = (fetch: Fetch, url: URL, limits: { bytes: number; ms: number }, stop: AbortSignal) =>
  within(limits.ms, stop, async (signal) => readAtMost(await bodyAt(fetch, url, signal), limits.bytes));
