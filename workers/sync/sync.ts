// A sync: each source in turn takes the store as far as it can. One that fails, or serves an invalid block, does not
// stop the next.
import { PerdixError, type Network, type SyncOptions, type SyncResult } from '../client-api';
import type { Engine } from '../engine/engine';
import type { OpenSource, Source } from '../sources/source';
import { checkPinned, completeNetwork, networkTitle } from './network';
import { stopwatch, withProgress } from './progress';
import { pull } from './pull';

export interface SyncContext {
  engine: Engine;
  /** The first sync makes the store. */
  store: { exists: boolean };
  openSource: OpenSource;
}

type Stoppable<Options> = Options & { signal: AbortSignal };
export type Failure = NonNullable<SyncResult['failures']>[number];

async function interruptible<T>(engine: Engine, signal: AbortSignal, work: () => Promise<T>): Promise<T> {
  // If the engine has failed, `work` says so.
  const interrupt = () => void engine.call('interrupt', {}).catch(() => {});
  signal.addEventListener('abort', interrupt);
  try {
    return await work();
  } finally {
    signal.removeEventListener('abort', interrupt);
  }
}

/** Fails on what no source could put right. Resolves with the network, if it has yet to be settled with its files. */
async function checkRequest({ engine, store }: SyncContext, options: SyncOptions): Promise<Network | undefined> {
  const { network, sources, toSlot } = options;
  if (sources.length === 0) throw new PerdixError('input', 'A sync needs a source.');
  if (toSlot !== undefined && !(Number.isSafeInteger(toSlot) && toSlot >= 0)) {
    throw new PerdixError('input', `The slot to stop at must be a whole number, not ${toSlot}.`);
  }
  if (!network) {
    if (!store.exists) throw new PerdixError('input', 'The first sync needs a network.');
    return undefined;
  }
  checkPinned(network);
  if (!store.exists || !('name' in network)) return network;
  const ours = (await engine.call('status', {})).network;
  if (ours.name === network.name) return undefined;
  throw new PerdixError('input', `The store is on another network: ${networkTitle(ours)}, not ${network.name}.`);
}

/** The user's own mistake is the answer only if every source failed by it. */
export function jointFailure(failures: Failure[]): PerdixError {
  const kind = failures.find((failure) => failure.kind !== 'input')?.kind ?? 'input';
  return new PerdixError(kind, failures.map(({ source, message }) => `${source}: ${message}`).join('\n'));
}

export async function sync(context: SyncContext, options: Stoppable<SyncOptions>): Promise<SyncResult> {
  const { engine, store, openSource } = context;
  const { signal } = options;
  const seconds = stopwatch();
  const height = async () => (await engine.call('status', {})).tip?.height ?? -1;
  let unsettled = await checkRequest(context, options);
  let keepRefusals = false;

  async function syncFrom(source: Source, name: string) {
    if (unsettled) await engine.call('create', await completeNetwork(engine, unsettled, source, signal));
    unsettled = undefined;
    store.exists = true;
    return pull(engine, source, { ...options, name, seconds, keepRefusals, onBegin: () => (keepRefusals = true) });
  }

  const failures: Failure[] = [];
  let finished = false;
  /** The height of the tip when a block was last refused. */
  let refusedAt: number | undefined;
  for (const [index, location] of options.sources.entries()) {
    if (signal.aborted) break;
    const source = options.sourceNames?.[index] ?? location;
    try {
      const refusal = await interruptible(engine, signal, async () => syncFrom(await openSource(location), source));
      if (refusal) refusedAt = await height();
      else finished = true;
    } catch (thrown) {
      if (signal.aborted && thrown === signal.reason) break;
      const error = PerdixError.from(thrown);
      if (error.kind === 'storage' || error.kind === 'internal') throw error;
      failures.push({ source, kind: error.kind, message: error.message });
    }
  }

  if (signal.aborted && !store.exists) throw new PerdixError('source', 'Stopped before the genesis files had arrived.');
  const refused = refusedAt !== undefined && refusedAt >= (await height());
  const outcome = signal.aborted ? 'stopped' : refused ? 'refused' : 'done';
  if (outcome === 'done' && !finished) throw jointFailure(failures);
  const elapsed = seconds();
  return { ...(await engine.call('status', {})), seconds: elapsed, outcome, ...(failures.length > 0 && { failures }) };
}

export async function raise(engine: Engine, options: Stoppable<Pick<SyncOptions, 'onProgress'>>): Promise<SyncResult> {
  const { signal, onProgress } = options;
  const seconds = stopwatch();
  const { chainBytes, tip } = await engine.call('status', {});
  const downloaded = { slot: tip?.slot ?? 0, bytes: chainBytes, transferred: 0 };
  const { refusal } = signal.aborted
    ? { refusal: null }
    : await withProgress(engine, { source: '', totalBytes: chainBytes, downloaded }, { seconds, onProgress }, () =>
        interruptible(engine, signal, () => engine.call('syncRaise', {})),
      );
  const status = await engine.call('status', {});
  return { ...status, seconds: seconds(), outcome: refusal ? 'refused' : signal.aborted ? 'stopped' : 'done' };
}
