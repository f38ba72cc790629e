// The jobs that change a store. A sync makes or mends it, catches up with its sources, and may then follow them.
import type { Controls, MendResult, SourceOptions, SyncOptions, SyncResult } from './sync-api';
import type { Engine } from '../engine/engine';
import type { NamedSource } from '../sources/source';
import { proofOf, provisionalStart } from './chain-state';
import { syncProvisional, type Handover } from './head-start';
import { interruptible } from './interrupt';
import { ended, ifAny, keepUp, syncChain } from './keep-up';
import { Mender } from './mend';
import { withChainSources } from './open-sources';
import { checkRequest, makeStore, type SyncContext } from './prepare';
import { overStore, stopwatch } from './progress';
import { rescanAll } from './rescan';
import { SourceRecordFile } from './source-records';
import { Tally } from './tally';

type Stoppable<Options> = Options & { signal: AbortSignal };

export async function sync(context: SyncContext, options: Stoppable<SyncOptions>): Promise<SyncResult> {
  const { engine, proofPause } = context;
  const seconds = stopwatch();
  proofPause.turn(options.prove === 'later');
  const network = await checkRequest(context, options);
  return withChainSources(context.openSource, options, async (sources) => {
    if (network) await makeStore(context, sources, { ...options, network });
    const run = { engine, sources, seconds };
    const file = await SourceRecordFile.open(engine.folder);
    const start = provisionalStart(await engine.call('status', {}));
    let handover: Handover = { earlierRefusals: [], tally: new Tally() };
    if (start) {
      const end = await syncProvisional({ ...run, start, records: file, pause: proofPause }, options);
      if ('result' in end) return end.result;
      handover = end;
    }
    await file.closeFront((await engine.call('status', {})).start?.state === 'proven');
    const { earlierRefusals, tally } = handover;
    const onCaughtUp = (result: SyncResult) => options.onCaughtUp?.(tally.addTo(result));
    const own = { ...options, records: file.keeper('chain'), earlierRefusals, onCaughtUp };
    return tally.addTo(await anewAfterRaise(context, options.signal, (signal) => syncChain(run, { ...own, signal })));
  });
}

/** A raise changes the store's level, or cuts its chain at an invalid block. The sync then takes a fresh look. */
async function anewAfterRaise(
  { onRaised }: SyncContext,
  signal: AbortSignal,
  work: (signal: AbortSignal) => Promise<SyncResult>,
): Promise<SyncResult> {
  for (;;) {
    const raised = new AbortController();
    const interrupt = () => raised.abort();
    onRaised.add(interrupt);
    const result = await work(AbortSignal.any([signal, raised.signal])).finally(() => onRaised.delete(interrupt));
    if (signal.aborted || !raised.signal.aborted) return result;
  }
}

/** It runs where a proof would, so a sync can go on beside it. */
export async function raise({ engine, onRaised }: SyncContext, options: Stoppable<Controls>): Promise<SyncResult> {
  const { signal, onProgress } = options;
  const seconds = stopwatch();
  const before = await engine.call('status', {});
  const second = proofOf(engine);
  const check = () => interruptible(second, signal, () => second.call('syncRaise', {}));
  const report = () => overStore(before).report({ engine: second, onProgress }, check);
  const refusal = signal.aborted ? null : (await report()).refusal;
  const result = await ended(engine, seconds, signal);
  if (refusal || result.validation !== before.validation) for (const listener of onRaised) listener();
  return { ...result, ...(refusal && { outcome: 'refused' }) };
}

export function mend({ engine, openSource }: SyncContext, options: Stoppable<SourceOptions & Controls>) {
  if (options.sources.length === 0) return mendFrom(engine, [], options);
  return withChainSources(openSource, options, (sources) => mendFrom(engine, sources, options));
}

async function mendFrom(
  engine: Engine,
  sources: NamedSource[],
  options: Stoppable<SourceOptions & Controls>,
): Promise<MendResult> {
  const { signal, onProgress } = options;
  const seconds = stopwatch();
  const { tip, validation, setBack } = await engine.call('status', {});
  const mender = new Mender(engine, sources, { signal, onProgress });
  await mender.mend();

  const { found, warning } = mender;
  const mended = { ...(await ended(engine, seconds, signal)), found, warnings: ifAny([warning ?? []].flat()) };
  // A store that was set back when it opened does not show how far it had come.
  const reached = setBack ? undefined : tip;
  const isRecovered = reached === null || (reached && mended.tip && mended.tip.slot >= reached.slot);
  if (isRecovered || signal.aborted) return mended;
  // What could not be rebuilt from the store's own blocks is synced again.
  if (sources.length > 0) {
    const run = { engine, sources, mender, warnings: [], seconds };
    const startsAfter = provisionalStart(mended) ?? undefined;
    const records = (await SourceRecordFile.open(engine.folder)).keeper(startsAfter ? 'front' : 'chain');
    const level = validation ?? 'full';
    const again = () => keepUp(run, { ...options, validation: level, toSlot: reached?.slot, startsAfter, records });
    return { ...(await interruptible(engine, signal, again)), found };
  }
  const note = reached
    ? `The store has gone back from slot ${reached.slot} to what was sound. A sync brings it forward again.`
    : mended.tip
      ? `The store was rebuilt from its own blocks up to slot ${mended.tip.slot}. A sync brings anything later.`
      : 'The store could not be rebuilt from its own blocks. A sync fetches the chain again.';
  return { ...mended, warnings: [...(mended.warnings ?? []), note] };
}

export async function rescan(context: SyncContext, options: Stoppable<SourceOptions & Controls>): Promise<SyncResult> {
  const { engine } = context;
  const seconds = stopwatch();
  if ((await engine.call('watched', {})).wanted) {
    await withChainSources(context.openSource, options, (sources) => rescanAll(engine, sources, options));
  }
  return ended(engine, seconds, options.signal);
}
