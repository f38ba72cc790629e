// What comes before a sync's first block: the request is checked, and the store is made or found to fit it.
import { PerdixError } from '../base/errors';
import type { Network } from '../network/network';
import { reportOf, type SourceReport, type SyncOptions } from './sync-api';
import type { Engine } from '../engine/engine';
import type { NamedSource } from '../sources/source';
import { scoped } from '../sources/waiting';
import { Turns } from '../base/turns';
import { checkPinned, completeNetwork, networkTitle } from './network';
import { failureOf, isOurOwn, jointFailure } from './failures';
import type { OpenLocation } from './open-sources';
import { patiently } from './patience';
import { Progress } from './progress';
import type { ProofPause } from './proof-pause';

export interface SyncContext {
  engine: Engine;
  /** The first sync makes the store. */
  store: { exists: boolean };
  openSource: OpenLocation;
  proofPause: ProofPause;
}

/** Fails on what no source could put right. Resolves with the network, if it has yet to be settled with its files. */
export async function checkRequest({ engine, store }: SyncContext, options: SyncOptions): Promise<Network | undefined> {
  const { network, sources, keeping, watch = [] } = options;
  if (sources.length === 0) throw new PerdixError('input', 'A sync needs a source.');
  const ours = store.exists ? await engine.call('status', {}) : undefined;
  if (ours && keeping && keeping !== ours.keeping) {
    throw new PerdixError('input', `This store's keeping mode is ${ours.keeping}, not ${keeping}, and cannot change.`);
  }
  if (watch.length > 0 && (ours?.keeping ?? keeping) !== 'wallet') {
    throw new PerdixError('input', 'Only a wallet store watches IDs: an archive store has every history.');
  }
  if (!network) {
    if (!ours) throw new PerdixError('input', 'The first sync needs a network.');
    return undefined;
  }
  checkPinned(network);
  if (!ours || !('name' in network)) return network;
  // A store that was made from an older configuration of the network takes the Conway genesis now.
  if (ours.network.name === network.name) return ours.network.lacksConway ? network : undefined;
  throw new PerdixError(
    'input',
    `The store is on another network: ${networkTitle(ours.network)}, not ${network.name}.`,
  );
}

/** All sources are asked for the genesis files that the user did not give, and the first to have the right ones wins. */
export async function settleNetwork(
  { engine, store }: SyncContext,
  sources: NamedSource[],
  options: Pick<SyncOptions, 'keeping' | 'follow' | 'onProgress'> & { network: Network; signal: AbortSignal },
) {
  const { network, keeping, follow, signal, onProgress } = options;
  const reports = sources.map(({ name }): SourceReport => ({ source: name, state: 'asking', transferred: 0 }));
  const kept = store.exists ? (await engine.call('status', {})).keeping : keeping;
  const creating = new Turns();
  let isSettled = false;

  async function createFrom({ name, source }: NamedSource, index: number, stop: AbortSignal) {
    const onFailure = (failure: unknown) => void (reports[index] = reportOf(failureOf(name, failure)));
    const fetchFiles = () => completeNetwork(engine, network, source, stop);
    const files = await patiently(fetchFiles, { signal: stop, follow, onFailure }).catch((error: unknown) => {
      onFailure(error);
      throw error;
    });
    await creating.take(async () => {
      if (isSettled || stop.aborted) return;
      await engine.call('create', { ...files, keeping: kept });
      store.exists = isSettled = true;
    });
  }

  if (signal.aborted) return;
  try {
    const race = () =>
      scoped(signal, (scope) => {
        const attempts = sources.map((each, at) => createFrom(each, at, scope.signal));
        // No source can put a full disk right, so those that are still down are not waited for.
        const endIfDisk = (error: unknown) => PerdixError.from(error).kind === 'storage' && scope.abort(error);
        for (const attempt of attempts) attempt.catch(endIfDisk);
        return Promise.any(attempts);
      });
    // There is nothing to tell until a source has failed, and then the user should see what the sync waits for.
    const tell: typeof onProgress = (progress) => {
      if (reports.some(({ state }) => state !== 'asking')) onProgress?.(progress);
    };
    await new Progress(0).report({ onProgress: onProgress && tell, sources: () => [...reports] }, race);
  } catch (thrown) {
    if (signal.aborted) return;
    if (!(thrown instanceof AggregateError)) throw thrown;
    const errors = thrown.errors.map((error) => PerdixError.from(error));
    throw errors.find(isOurOwn) ?? jointFailure(sources.map(({ name }, index) => failureOf(name, errors[index])));
  }
}

/** Resolves with a warning for each optional ID that the store cannot watch. */
export async function watchAll(engine: Engine, ids: SyncOptions['watch'] = []): Promise<string[]> {
  const warnings = [];
  for (const { id, gap, optional } of ids) {
    try {
      await engine.call('watch', { id, gap });
    } catch (thrown) {
      const { kind, message } = PerdixError.from(thrown);
      if (!optional || kind !== 'input') throw thrown;
      warnings.push(`The sync goes on without ${id}. ${message}`);
    }
  }
  return warnings;
}
