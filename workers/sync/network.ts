// Which network a sync is on. Only the user says so. A source may supply a genesis file whose hash is pinned, and its
// other claims serve only to explain why it was of no use.
import { PerdixError, type Network } from '../client-api';
import type { Engine } from '../engine/engine';
import type { Methods } from '../engine/protocol';
import { GENESIS_ERAS, eraTitle, forEachEra, genesisEntry } from '../network';
import type { Source } from '../sources/source';
import type { Status } from '../types';

type NetworkFiles = Methods['create']['params'];

/** Fails if a source could choose any part of the network. */
export function checkPinned(network: Network) {
  if ('name' in network) return;
  for (const era of GENESIS_ERAS) {
    if (network.genesis?.[era] !== undefined || genesisEntry(network.config, era).pinned) continue;
    throw new PerdixError(
      'input',
      `The ${eraTitle(era)} genesis file is missing, and a source's cannot be trusted, because the configuration ` +
        `has no ${eraTitle(era)}GenesisHash. Supply the file, or add its hash.`,
    );
  }
}

/** The user's files, and the source's for those that are missing. The engine checks them against the pinned hashes. */
export async function completeNetwork(network: Network, source: Source, signal: AbortSignal): Promise<NetworkFiles> {
  const own = 'config' in network ? network.genesis : undefined;
  const genesis = await forEachEra(async (era) => own?.[era] ?? source.genesis(era, signal));
  return 'name' in network ? { name: network.name, genesis } : { config: network.config, genesis };
}

export async function claimedNetwork(source: Source, signal: AbortSignal): Promise<NetworkFiles> {
  return completeNetwork({ config: await source.config(signal) }, source, signal);
}

export const networkTitle = ({ name, magic }: Status['network']) =>
  name === 'private' ? `a private network (magic ${magic})` : name;

/** Fails if the source's own files are those of another network than `ours`. Files that cannot be read say nothing. */
export async function checkSameNetwork(engine: Engine, source: Source, ours: Status['network'], signal: AbortSignal) {
  const theirs = await claimedNetwork(source, signal)
    .then((files) => engine.call('describeNetwork', files))
    .catch(() => ours);
  if (theirs.identity === ours.identity) return;
  const detail =
    networkTitle(theirs) === networkTitle(ours)
      ? "its genesis files or hard forks differ from the store's"
      : `${networkTitle(theirs)}, while the store is on ${networkTitle(ours)}`;
  throw new PerdixError('input', `This source serves another network: ${detail}.`);
}
