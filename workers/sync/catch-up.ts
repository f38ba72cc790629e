// Runs source selection against real sources and the engine, for as long as one sync lasts.
import type { SyncOptions } from './sync-api';
import { downloadLimit, type ChainState } from './chain-state';
import type { Point, Refusal, Status } from '../protocol/types';
import type { NamedSource } from '../sources/source';
import { Driver, REAL_CLOCK, type Clock, type World } from './driver';
import { samePoint } from './machine/listing';
import { SourceSelection } from './machine/selection';
import type { SelectionOptions } from './machine/store-view';
import { Progress } from './progress';
import type { RecordKeeper } from './source-records';
import { sourceRequests } from './source-requests';
import { StoreRequester } from './store-requests';

export interface CatchUpOptions
  extends
    Pick<SyncOptions, 'validation' | 'toSlot' | 'follow' | 'pollMs' | 'onProgress'>,
    Pick<SelectionOptions, 'startsAfter' | 'mostDownloads'> {
  signal: AbortSignal;
  records: RecordKeeper;
  /** Refusals that the same sync has met in a chain state which has since ended. */
  earlierRefusals?: Refusal[];
  /** Once the store's tip is this block, no other source is waited for. */
  goal?: Point;
  /** Stands between the machine and its downloads. */
  intercept?(download: Download): Download;
  clock?: Clock;
}

export type Download = World['sources']['download'];

const sameRefusal = (a: Refusal, b?: Refusal) => a.source === b?.source && a.slot === b.slot && a.rule === b.rule;

export const joinRefusals = (earlier: Refusal[], later: Refusal[]) => [
  ...earlier.filter((refusal) => !later.some((other) => sameRefusal(refusal, other))),
  ...later,
];

export class CatchUp {
  readonly selection: SourceSelection;

  readonly #engine: ChainState;
  readonly #options: CatchUpOptions;
  readonly #store: StoreRequester;
  readonly #driver: Driver;
  #progress: Progress;

  constructor(engine: ChainState, sources: NamedSource[], status: Status, options: CatchUpOptions) {
    const {
      follow,
      pollMs,
      toSlot,
      validation,
      startsAfter,
      mostDownloads,
      records,
      signal,
      clock = REAL_CLOCK,
    } = options;
    this.#engine = engine;
    this.#options = options;
    this.#progress = new Progress(status.chainBytes);
    this.selection = new SourceSelection(sources, status, {
      follow,
      pollMs,
      toSlot,
      startsAfter,
      mostDownloads,
      records: records.known,
      othersRecords: records.others,
      windowLimit: downloadLimit(engine),
      onLoaded: (chunk, bytes) => this.#progress.loaded(chunk, bytes),
    });
    const progress = () => this.#progress;
    this.#store = new StoreRequester(engine, status, { validation, toSlot, startsAfter, progress });
    const requests = sourceRequests(engine, status.network, startsAfter);
    const download = options.intercept?.(requests.download) ?? requests.download;
    const world = { sources: { ...requests, download }, store: this.#store.requests, clock };
    this.#driver = new Driver(this.selection, world, signal);
  }

  get isAtGoal(): boolean {
    const { goal } = this.#options;
    return goal !== undefined && samePoint(this.selection.status.tip, goal);
  }

  /** Resolves when every source has been dealt with, or the sync has been stopped. */
  async run(): Promise<void> {
    const { selection } = this;
    const { onProgress, signal, earlierRefusals = [] } = this.#options;
    const progress = (this.#progress = new Progress(selection.status.chainBytes));
    progress.reach(selection.status.tip?.slot ?? 0, 0);
    await progress.report({ engine: this.#engine, onProgress, sources: () => selection.reports }, async () => {
      await this.#runUntil(() => selection.isCaughtUp || this.isAtGoal);
      if (signal.aborted) await this.close();
    });
    if (signal.aborted) await this.refresh();
    const refused = joinRefusals(earlierRefusals, selection.refusals);
    const { refused: noted } = selection.status;
    if (refused.length === noted.length && refused.every((each, index) => sameRefusal(each, noted[index]))) return;
    await this.#engine.call('setRefusals', { refused });
    await this.refresh();
  }

  /** Waits at the tip until there is something to catch up with, or until `hasNews`. */
  wait(hasNews: () => boolean): Promise<void> {
    return this.#runUntil(() => !this.selection.isCaughtUp || hasNews());
  }

  /** After the store has been changed by something other than a round. */
  async refresh() {
    this.selection.status = await this.#engine.call('status', {});
  }

  /** Ends all requests, and commits what a round that is still open has validated. */
  async close() {
    await this.#driver.close();
    await this.#options.records.save(this.selection.records);
    await this.#store.close(this.#options.signal.aborted);
  }

  /** Verdicts are saved as soon as they fall, since a page may be closed in the middle of a long round. */
  async #runUntil(isDone: () => boolean) {
    const { selection } = this;
    const { records } = this.#options;
    await this.#driver.runUntil(() => {
      void records.save(selection.records);
      return isDone();
    });
    await records.save(selection.records);
  }
}
