// What comes before a sync's first block: the request is checked, and the store is made or found to fit it.
import { PerdixError } from '../base/errors';
import type { Network } from '../network/network';
import { reportOf, type SourceReport, type SyncOptions } from './sync-api';
import type { Engine } from '../engine/engine';
import type { NamedSource } from '../sources/source';
import { scoped } from '../sources/waiting';
import { Turns } from '../base/turns';
import type { Start, Status } from '../protocol/types';
import type { NetworkParams } from '../protocol/values';
import { importSnapshot } from '../start/import-snapshot';
import type { Places } from '../start/places';
import type { SnapshotProgress, StartFrom } from '../start/start-api';
import { readDigest } from '../start/typed';
import type { ChainState } from './chain-state';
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
  places?: Places;
  proofPause: ProofPause;
  /** Each is called when a raise has changed the store, beside the sync that is running. */
  onRaised: Set<() => void>;
}

export function checkToSlot({ slot }: Start, toSlot = slot) {
  if (toSlot >= slot) return;
  throw new PerdixError(
    'input',
    `The store begins at its snapshot's slot ${slot}, so it cannot stop at slot ${toSlot}.`,
  );
}

function checkStart({ start }: Status, { digest }: StartFrom) {
  const remedy = 'Only a new store can start from a snapshot.';
  if (!start) throw new PerdixError('input', `This store exists already, and began at genesis. ${remedy}`);
  if (digest === undefined || readDigest(digest) === start.digest) return;
  throw new PerdixError('input', `This store began at another snapshot, with the digest ${start.digest}. ${remedy}`);
}

/** Fails on what no source could put right. Resolves with the network, if it has yet to be settled with its files. */
export async function checkRequest({ engine, store }: SyncContext, options: SyncOptions): Promise<Network | undefined> {
  const { network, sources, keeping, watch = [] } = options;
  if (sources.length === 0) throw new PerdixError('input', 'A sync needs a source.');
  const ours = store.exists ? await engine.call('status', {}) : undefined;
  if (ours && keeping && keeping !== ours.keeping) {
    throw new PerdixError('input', `This store's keeping mode is ${ours.keeping}, not ${keeping}, and cannot change.`);
  }
  if (ours && options.startFrom) checkStart(ours, options.startFrom);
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

type MakeOptions = Pick<SyncOptions, 'keeping' | 'startFrom' | 'toSlot' | 'follow' | 'onProgress'> & {
  network: Network;
  signal: AbortSignal;
};

/** Makes the store, at genesis or at a snapshot. One that exists is checked against the network. */
export async function makeStore(context: SyncContext, sources: NamedSource[], options: MakeOptions) {
  const { engine, store, places } = context;
  const { signal, onProgress } = options;
  const keeping = store.exists ? (await engine.call('status', {})).keeping : options.keeping;
  const startFrom = store.exists ? undefined : options.startFrom;
  const network = await settleNetwork(engine, sources, options, async (files) => {
    if (startFrom) return void (await engine.call('describeNetwork', files));
    await engine.call('create', { ...files, keeping });
    store.exists = true;
  });
  if (store.exists) return;
  if (!network || !startFrom) throw new PerdixError('source', 'Stopped before the genesis files had arrived.');

  let snapshot: SnapshotProgress = { bytes: 0, totalBytes: null };
  const read = () =>
    importSnapshot(engine, startFrom, {
      network,
      keeping,
      toSlot: options.toSlot,
      sources,
      places,
      signal,
      onProgress: (now) => (snapshot = now),
    });
  const tell: typeof onProgress = onProgress && ((progress) => onProgress({ ...progress, snapshot }));
  await new Progress(0).report({ onProgress: tell }, read).catch((error: unknown) => {
    throw error === signal.reason ? new PerdixError('source', 'Stopped before the snapshot had been read.') : error;
  });
  store.exists = true;
}

/**
 * All sources are asked for the genesis files that the user did not give, and the first whose files `accept` takes
 * wins. Resolves with those, or with nothing if it was stopped.
 */
async function settleNetwork(
  engine: Engine,
  sources: NamedSource[],
  { network, follow, signal, onProgress }: MakeOptions,
  accept: (files: NetworkParams) => Promise<void>,
): Promise<NetworkParams | undefined> {
  const reports = sources.map(({ name }): SourceReport => ({ source: name, state: 'asking', transferred: 0 }));
  const accepting = new Turns();
  let settled: NetworkParams | undefined;

  async function settleFrom({ name, source }: NamedSource, index: number, stop: AbortSignal) {
    const onFailure = (failure: unknown) => void (reports[index] = reportOf(failureOf(name, failure)));
    const fetchFiles = () => completeNetwork(engine, network, source, stop);
    const files = await patiently(fetchFiles, { signal: stop, follow, onFailure }).catch((error: unknown) => {
      onFailure(error);
      throw error;
    });
    await accepting.take(async () => {
      if (settled || stop.aborted) return;
      await accept(files);
      settled = files;
    });
  }

  if (signal.aborted) return undefined;
  try {
    const race = () =>
      scoped(signal, (scope) => {
        const attempts = sources.map((each, at) => settleFrom(each, at, scope.signal));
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
    return settled;
  } catch (thrown) {
    if (signal.aborted) return undefined;
    if (!(thrown instanceof AggregateError)) throw thrown;
    const errors = thrown.errors.map((error) => PerdixError.from(error));
    throw errors.find(isOurOwn) ?? jointFailure(sources.map(({ name }, index) => failureOf(name, errors[index])));
  }
}

/** Resolves with a warning for each optional ID that the store cannot watch. */
export async function watchAll(engine: ChainState, ids: SyncOptions['watch'] = []): Promise<string[]> {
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
