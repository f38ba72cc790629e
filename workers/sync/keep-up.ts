// Syncs one chain state: mends it if it is damaged, catches up with the sources, and may then follow them.
import { PerdixError } from '../base/errors';
import type { NamedSource } from '../sources/source';
import { CatchUp, type CatchUpOptions } from './catch-up';
import { provisionalStart, type ChainState } from './chain-state';
import { pinCheckpoints } from './checkpoints';
import { jointFailure } from './failures';
import { interruptible } from './interrupt';
import { sameReports } from './machine/reports';
import { Mender } from './mend';
import { watchAll } from './prepare';
import type { Stopwatch } from './progress';
import type { SyncOptions, SyncResult } from './sync-api';

/** A disk that damages the store more often than this in one sync will go on doing so. */
const MOST_MENDS = 3;

const STRANDED =
  "No source's chain has the snapshot's block, so the store cannot go on from it. " +
  'The block may have been rolled back since. The proof will find the right chain.';

export const ifAny = <Item>(items: Item[]) => (items.length > 0 ? items : undefined);

export interface Run {
  engine: ChainState;
  sources: NamedSource[];
  seconds: Stopwatch;
}

export interface KeepUpOptions extends CatchUpOptions, Pick<SyncOptions, 'network' | 'watch' | 'onCaughtUp'> {
  /** Told when it begins to catch up, and when it has. */
  onBusy?(isBusy: boolean): void;
  /** For a front: told, whenever it has caught up, of each source whose chain lacks the snapshot's block. */
  onDisputed?(source: string): void;
}

/** Catches up, and while following does so again whenever a source has changed. */
export async function keepUp(
  run: Run & { mender: Mender; warnings: string[] },
  options: KeepUpOptions,
): Promise<SyncResult> {
  const { engine, mender } = run;
  const { follow, signal, onCaughtUp, onBusy, onDisputed } = options;
  const status = await engine.call('status', {});
  // A checkpoint can disprove a snapshot, and damage can cost a store its snapshot. Either ends the front.
  if (options.startsAfter && !provisionalStart(status)) return ended(engine, run.seconds, signal);
  const catchUp = new CatchUp(engine, run.sources, status, options);
  const { selection } = catchUp;
  const result = (): SyncResult => ({
    ...selection.status,
    seconds: run.seconds(selection.movedAt),
    outcome: signal.aborted ? 'stopped' : selection.endsAtRefusal && !catchUp.isAtGoal ? 'refused' : 'done',
    failures: ifAny(selection.failures),
    sources: selection.reports,
    warnings: ifAny([run.warnings, mender.warning ?? [], selection.isStranded ? STRANDED : []].flat()),
  });

  try {
    for (let told: SyncResult | undefined; ;) {
      onBusy?.(true);
      await catchUp.run();
      if (mender.isDue) await mender.patch().then(() => catchUp.refresh());
      for (const source of selection.disputers) onDisputed?.(source);
      onBusy?.(false);
      const now = result();
      if (signal.aborted) return now;
      if (now.damage !== null && !mender.isWaiting) throw new PerdixError('storage', now.damage, 'damaged');
      if (!follow || selection.isExhausted) {
        const failures = now.outcome === 'done' && !catchUp.isAtGoal && selection.totalFailure;
        if (failures) throw jointFailure(failures);
        return now;
      }
      if (!told || isNews(now, told)) onCaughtUp?.(now);
      told = now;
      await catchUp.wait(() => mender.isDue || selection.isExhausted || !sameReports(selection.reports, now.sources));
    }
  } finally {
    await catchUp.close();
  }
}

const isNews = (now: SyncResult, told: SyncResult) =>
  now.tip?.hash !== told.tip?.hash || now.damage !== told.damage || !sameReports(now.sources, told.sources);

/** Syncs a chain state, and mends it whenever it turns out to be damaged. */
export async function syncChain({ engine, sources, seconds }: Run, options: KeepUpOptions): Promise<SyncResult> {
  const { signal, onProgress } = options;
  const mender = new Mender(engine, sources, { signal, onProgress });

  async function attempt(isDamaged: boolean) {
    if (isDamaged) await mender.mend();
    // A store whose mending was stopped may not be ready for anything else.
    if (isDamaged && signal.aborted) return ended(engine, seconds, signal);
    const unwatched = await watchAll(engine, options.watch);
    const all = sources.map(({ source }) => source);
    const { checkpointsHash } = await engine.call('status', {});
    const warning = await interruptible(engine, signal, () =>
      pinCheckpoints(engine, options.network, all, signal, checkpointsHash),
    );
    const run = { engine, sources, mender, warnings: [unwatched, warning ?? []].flat(), seconds };
    return interruptible(engine, signal, () => keepUp(run, options));
  }

  for (let mends = (await engine.call('status', {})).damage === null ? 0 : 1; ; mends++) {
    try {
      return await attempt(mends > 0);
    } catch (error) {
      if (signal.aborted && error === signal.reason) return ended(engine, seconds, signal);
      if (PerdixError.from(error).trouble !== 'damaged' || mends === MOST_MENDS) throw error;
    }
  }
}

export async function ended(engine: ChainState, seconds: Stopwatch, signal: AbortSignal): Promise<SyncResult> {
  return { ...(await engine.call('status', {})), seconds: seconds(), outcome: signal.aborted ? 'stopped' : 'done' };
}
