// Downloads blocks that the store has validated before, to mend it or to rescan them (machine/refetching.ts). A source
// that lacks the store's blocks is of no use here and may still have the best chain, so a sync does not hear of that.
import type { SourceFailure } from '../base/errors';
import type { Controls } from './sync-api';
import { downloadLimit, type ChainState } from './chain-state';
import type { BlockRange } from '../protocol/values';
import type { NamedSource } from '../sources/source';
import { Driver, REAL_CLOCK, type Performers } from './driver';
import { indexAfter, indexBeyond } from './locate';
import { samePoint } from './machine/listing';
import { Refetching } from './machine/refetching';
import type { RefetchRequests } from './machine/requests';
import type { SelectionOptions } from './machine/store-view';
import { Progress } from './progress';
import { sourceRequests } from './source-requests';

export interface Refetch extends Controls, Pick<SelectionOptions, 'mostDownloads'> {
  signal: AbortSignal;
  wanted: BlockRange;
  /** Resolves with what is wanted next. */
  give(name: string, bytes: Uint8Array): Promise<BlockRange | null>;
}

export const startOf = ({ after }: BlockRange) => after?.slot ?? -1;

function refetchRequests(job: Refetch, byronEpochSlots: number, progress: Progress): Performers<keyof RefetchRequests> {
  let wanted: BlockRange | null = job.wanted;
  /** The range that the chunks under way were chosen for, and the slot that they have reached in it. */
  let turn = { range: job.wanted, reached: -1, wentBack: false };
  return {
    async beginRefetch({ name, listing: { chunks: listed }, wanted: range }) {
      turn = { range, reached: startOf(range), wentBack: false };
      const from = await indexAfter(listed, range.after, byronEpochSlots);
      const chunks = listed.slice(from, await indexBeyond(listed, range.toSlot, byronEpochSlots));
      if (progress.totalBytes === 0) {
        progress.earlierBytes = listed.slice(0, from).reduce((sum, { rawSize }) => sum + rawSize, 0);
      }
      progress.expect(name, chunks);
      return chunks;
    },
    async offer({ chunk, bytes = new Uint8Array() }) {
      wanted = await job.give(chunk.name, bytes);
      const next = wanted ? startOf(wanted) : turn.range.toSlot;
      turn = { ...turn, reached: next, wentBack: next < turn.reached };
      progress.reach(Math.max(next, 0), chunk.rawSize);
      return { more: wanted !== null && !turn.wentBack && next < turn.range.toSlot };
    },
    async endRefetch() {
      return { wanted, gained: turn.wentBack || !wanted || !samePoint(wanted.after, turn.range.after) };
    },
  };
}

/** Resolves with why each source failed, if blocks are still wanted when all have. */
export async function refetch(engine: ChainState, sources: NamedSource[], job: Refetch): Promise<SourceFailure[]> {
  const { signal, onProgress } = job;
  const { tip, network } = await engine.call('status', {});
  const progress = new Progress(0);
  const machine = new Refetching(sources, job.wanted, {
    windowLimit: downloadLimit(engine),
    mostDownloads: job.mostDownloads,
    onLoaded: (chunk, bytes) => progress.loaded(chunk, bytes),
  });
  const store = refetchRequests(job, network.byronEpochSlots, progress);
  const driver = new Driver(machine, { sources: sourceRequests(engine, network), store, clock: REAL_CLOCK }, signal);
  try {
    const run = () => driver.runUntil(() => machine.isDone);
    await progress.report({ onProgress, sources: () => machine.reports(tip) }, run);
    return signal.aborted ? [] : machine.failures;
  } finally {
    await driver.close();
  }
}
