// The store as the machine knows it, and the one request to the engine that may be under way.
import type { Point, Status } from '../../protocol/types';
import { Unreachable, type SourceChunk } from '../../sources/source';
import { invalidBlock } from '../failures';
import type { AllRequests, Handlers, Requests, StoreRequests } from './requests';
import type { PoolOptions } from './source-pool';
import type { RefusedBlock } from './source-state';
import type { TrackedSource, TrackingOptions } from './tracked-source';
import type { TransferPlan } from './transfer';

export interface SelectionOptions extends PoolOptions, Pick<TransferPlan, 'onLoaded'> {
  toSlot?: number;
  /** The most bytes that may be on their way to the engine. */
  windowLimit: number;
  /** For a job that shares the line with a more urgent one: the most downloads that it may have under way now. */
  mostDownloads?: () => number;
  /** For a front: the snapshot's block. Its listings start with the chunk that should hold that block. */
  startsAfter?: Point;
}

export class StoreView {
  isBusy = false;
  readonly #requests: Requests;
  readonly #options: TrackingOptions;

  constructor(
    requests: Requests,
    public status: Status,
    options: TrackingOptions,
  ) {
    this.#requests = requests;
    this.#options = options;
  }

  get tip(): Point | null {
    return this.status.tip;
  }

  request<Kind extends keyof StoreRequests>(
    kind: Kind,
    params: AllRequests[Kind]['params'],
    { answered, failed }: Handlers<AllRequests[Kind]['result']>,
  ) {
    this.isBusy = true;
    const whenEnded =
      <Value>(handle: (value: Value) => void) =>
      (value: Value) => {
        this.isBusy = false;
        handle(value);
      };
    this.#requests.start(kind, params, { answered: whenEnded(answered), failed: failed && whenEnded(failed) });
  }

  /** The engine has refused a block or a header of this source. */
  refuse(source: TrackedSource, { refusal, followsTip }: Omit<RefusedBlock, 'tip'>, chunk: SourceChunk | undefined) {
    const { rule, message } = refusal;
    const isEarly = rule === 'BlockFromFuture';
    if (isEarly && this.#options.follow) return source.fail(new Unreachable(`Its next block is early: ${message}.`));
    if (source.isJoined) return source.reconsider();
    source.refused = { refusal: { ...refusal, source: source.location.name }, tip: this.tip, followsTip };
    // A block that is ahead of the clock may be valid later, so it leaves no lasting verdict.
    source.fail(invalidBlock(refusal), isEarly ? undefined : { fault: 'invalidBlock', chunk });
  }
}
