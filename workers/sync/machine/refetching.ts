// The state machine that fetches blocks which the store has validated before. The engine knows their hashes, so there
// is no chain to choose: one source after another gives what it can.
import { PerdixError, type SourceFailure } from '../../base/errors';
import type { SourceReport } from '../sync-api';
import type { BlockRange } from '../../protocol/values';
import type { Point } from '../../protocol/types';
import type { NamedSource, SourceChunk } from '../../sources/source';
import { DownloadWindow } from './download-window';
import { samePoint, type Listing } from './listing';
import { reportOn, whyNothingCame } from './reports';
import { Requests, type Event, type Machine, type Orders } from './requests';
import { SourcePool, preferred } from './source-pool';
import type { SelectionOptions } from './store-view';
import type { TrackedSource } from './tracked-source';
import { GRACE_MS, Transfer, type TransferEnd } from './transfer';

type Options = Pick<SelectionOptions, 'windowLimit' | 'mostDownloads' | 'onLoaded'>;

interface Turn {
  leader: TrackedSource;
  listing: Listing;
  transfer?: Transfer;
}

export class Refetching implements Machine {
  /** Whether nothing is wanted any more, or no source is left to ask. */
  isDone = false;

  readonly #requests = new Requests();
  readonly #pool: SourcePool;
  readonly #options: Options;
  readonly #window: DownloadWindow;
  #wanted: BlockRange | null;
  #turn: Turn | undefined;
  /** Transfers abandoned as too slow since one last gained a block. */
  #abandoned = 0;

  constructor(sources: NamedSource[], wanted: BlockRange, options: Options) {
    this.#pool = new SourcePool(this.#requests, sources, {});
    this.#wanted = wanted;
    this.#options = options;
    this.#window = new DownloadWindow(options.windowLimit, options.mostDownloads);
  }

  tell(event: Event, now: number) {
    this.#requests.tell(event, now);
  }

  advance(now: number): Orders {
    return this.#requests.advance(now, () => (this.isDone = this.#decide()));
  }

  reports(tip: Point | null): SourceReport[] {
    return this.#pool.locations.map((location) => reportOn(location, tip));
  }

  /** Why each source failed, if blocks are still wanted. */
  get failures(): SourceFailure[] {
    return this.#wanted ? this.#pool.locations.map((location) => whyNothingCame(location, null)) : [];
  }

  #decide(): boolean {
    const wanted = this.#wanted;
    if (!wanted) return true;
    // A source that finds its own intersection has to start where the wanted blocks do.
    for (const source of this.#pool.all) source.listAfter = wanted.after;
    this.#pool.advance(wanted.after);
    const turn = this.#turn;
    if (turn?.transfer) {
      turn.transfer.advance();
      if (turn.transfer.outcome) this.#end(turn, turn.transfer.outcome, wanted);
    }
    if (this.#turn) return false;

    const [leader] = preferred(this.#pool.offering);
    if (leader?.listing) this.#begin({ leader, listing: leader.listing }, wanted);
    return !leader && this.#pool.awaited.length === 0;
  }

  #begin(turn: Turn, wanted: BlockRange) {
    const { leader, listing } = (this.#turn = turn);
    const answered = (chunks: SourceChunk[]) => {
      turn.transfer = new Transfer(this.#requests, this.#pool, {
        leader,
        chunks: startsAfter(listing, wanted) ? [] : chunks,
        fromSlot: wanted.after?.slot ?? -1,
        grace: { inAllMs: GRACE_MS * 2 ** this.#abandoned },
        window: this.#window,
        onLoaded: this.#options.onLoaded,
      });
    };
    const failed = (failure: PerdixError) => this.#end(turn, { end: 'failed', failure }, wanted);
    this.#requests.start('beginRefetch', { name: leader.location.name, listing, wanted }, { answered, failed });
  }

  #end(turn: Turn, outcome: TransferEnd, before: BlockRange) {
    const { leader, listing } = turn;
    turn.transfer = undefined;
    const answered = ({ wanted, gained }: { wanted: BlockRange | null; gained: boolean }) => {
      this.#turn = undefined;
      this.#wanted = wanted;
      if (gained) this.#gained(leader);
      if (outcome.end === 'failed') leader.fail(outcome.failure);
      else if (outcome.end === 'abandoned') this.#abandoned += Number(!gained && leader.listing === listing);
      else if (!gained && leader.listing === listing) this.#gaveNothing(leader, listing, before);
    };
    this.#requests.start('endRefetch', {}, { answered });
  }

  #gained(leader: TrackedSource) {
    this.#abandoned = 0;
    leader.noteProgress();
    for (const source of this.#pool.all) if (source.state.is === 'waiting') source.reconsider();
  }

  /** A listing that is only a part of its source's chain does not show that the source lacks the blocks. */
  #gaveNothing(leader: TrackedSource, listing: Listing, wanted: BlockRange) {
    const isPartial = listing.more || listing.from;
    if (startsAfter(listing, wanted) || (isPartial && !samePoint(leader.listedAt, wanted.after))) {
      leader.listAfter = undefined;
      return leader.settle({ is: 'waiting', listing }, wanted.after);
    }
    leader.fail(new PerdixError('source', `It lacks the store's blocks after slot ${wanted.after?.slot ?? 0}.`));
  }
}

const startsAfter = ({ from }: Listing, { after }: BlockRange) => from !== undefined && from.slot > (after?.slot ?? -1);
