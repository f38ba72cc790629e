// Source selection: brings the store to the best valid chain that any of its sources has.
//
// This is a state machine with no I/O, timers or clock. It is told events and the time, and answers with the requests
// that it wants and when to wake it (requests.ts). It goes through these steps, again and again:
//
//   1. list     Each source says which chunks it has (source-pool.ts).
//   2. locate   Each listing is placed against the store's chain. One with nothing new is settled.
//   3. choose   Where the listings agree, any source may lead. Where they diverge, or one leaves the store's chain, the
//               engine compares their headers (choice.ts). The rules of chain selection are all in the engine.
//   4. round    The leader's chunks are downloaded and validated, and the leader is judged by the result (round.ts).
//
// A source may lie in its listing, its headers or its chunks, or be slow at any step. A round follows one source's
// listing, and that source alone answers for it, so no lie can get another source blamed. A late source is waited for
// only briefly, and its chain is compared when it comes.
//
// The machine comes to rest because every round moves the tip, settles or fails its leader, sets one of the two flags
// of `Offering`, or is abandoned as too slow, after which the next round has twice as long.
import { PerdixError, type SourceFailure } from '../../base/errors';
import type { SourceReport } from '../sync-api';
import type { Refusal, Status } from '../../protocol/types';
import type { NamedSource, SourceChunk } from '../../sources/source';
import { Choice } from './choice';
import { Joiner } from './joining';
import { keyOf, samePoint } from './listing';
import { failureAt, reportOn, whyNothingCame } from './reports';
import { Requests, type Event, type Located, type Machine, type Orders } from './requests';
import { offerOf } from './rivals';
import { Rounds } from './round';
import { SourcePool, preferred, type SourceRecords } from './source-pool';
import { checkNetwork, crossCheck, isTestedWhole, spotCheck } from './spot-checks';
import { StoreView, type SelectionOptions } from './store-view';
import type { Offering } from './source-state';
import type { TrackedSource } from './tracked-source';

/** A search through 65,000 chunks inspects 32. The rest is for empty chunks. */
const MAX_INSPECTIONS = 256;

export class SourceSelection implements Machine {
  /** Whether every source has been dealt with. While following, sources that are late are not waited for. */
  isCaughtUp = false;

  readonly #requests = new Requests();
  readonly #joiner = new Joiner();
  readonly #options: SelectionOptions;
  readonly #store: StoreView;
  readonly #pool: SourcePool;
  readonly #choice: Choice;
  readonly #rounds: Rounds;

  constructor(sources: NamedSource[], status: Status, options: SelectionOptions) {
    this.#options = options;
    this.#store = new StoreView(this.#requests, status, options);
    this.#pool = new SourcePool(this.#requests, sources, options);
    this.#rounds = new Rounds(this.#requests, this.#store, this.#pool, options);
    this.#choice = new Choice(this.#store, this.#pool, (plan) => this.#rounds.begin(plan));
  }

  tell(event: Event, now: number) {
    this.#requests.tell(event, now);
  }

  advance(now: number): Orders {
    return this.#requests.advance(now, () => (this.isCaughtUp = this.#decide(now)));
  }

  /** As of the last round. Its owner sets it after changing the store in another way. */
  get status(): Status {
    return this.#store.status;
  }

  set status(status: Status) {
    this.#store.status = status;
  }

  /** When a round last moved the tip. Waiting for stragglers after that is not part of a sync's time. */
  get movedAt(): number | undefined {
    return this.#rounds.movedAt;
  }

  get reports(): SourceReport[] {
    return this.#pool.locations.map((location) => reportOn(location, this.#store.tip));
  }

  get records(): SourceRecords {
    return this.#pool.records;
  }

  get refusals(): Refusal[] {
    return this.#pool.all.flatMap(({ refused }) => refused?.refusal ?? []);
  }

  /** Of the locations that served no invalid block. */
  get failures(): SourceFailure[] {
    return this.#pool.locations.flatMap((location) => failureAt(location, this.#store.tip) ?? []);
  }

  /** Why each location gave nothing. Undefined if one did give its chain. */
  get totalFailure(): SourceFailure[] | undefined {
    return this.#pool.hasAnswer ? undefined : this.#pool.locations.map((each) => whyNothingCame(each, this.#store.tip));
  }

  /** Whether no source will ever be asked again, even while following. */
  get isExhausted(): boolean {
    return this.#pool.isExhausted;
  }

  /** Whether a source served an invalid block, and none has shown a better chain than what came before that block. */
  get endsAtRefusal(): boolean {
    const { tip } = this.#store;
    const isServed = this.#pool.all.some(({ state }) => state.is === 'onChain' && samePoint(state.shares, tip));
    return this.#pool.all.some(
      ({ refused }) => refused && samePoint(refused.tip, tip) && (refused.followsTip || !isServed),
    );
  }

  /** For a front: the locations that have a chain without the snapshot's block. */
  get disputers(): string[] {
    return this.#pool.all.filter(({ state }) => state.is === 'apart').map(({ location }) => location.name);
  }

  /** For a front: whether the snapshot's block is disputed, and no source is known to have it. */
  get isStranded(): boolean {
    const isShared = this.#pool.all.some(({ state }) => state.is === 'onChain' && state.shares);
    return this.disputers.length > 0 && !isShared && samePoint(this.#store.tip, this.#options.startsAfter);
  }

  /** Takes the next step. True if there is none to take, and none to wait for. */
  #decide(now: number): boolean {
    const [pool, store] = [this.#pool, this.#store];
    for (const source of pool.all) {
      crossCheck(source, pool.all);
      spotCheck(source, store.tip, now);
    }
    if (!this.#rounds.isRunning && pool.offering.length === 0) {
      for (const source of pool.all) checkNetwork(source);
      for (const source of pool.all) this.#joiner.join(source, pool.all, store.tip);
    }
    pool.advance(store.tip);
    this.#rounds.advance();
    if (this.#rounds.isRunning || store.isBusy) return false;

    const { offering } = pool;
    for (const source of offering) {
      if (source.state.is !== 'offering' || source.state.position) continue;
      this.#locate(source, source.state);
      return false;
    }
    if (offering.length > 0) {
      const mayOffer = pool.all.filter(({ state, isBusy }) => isBusy && ['asking', 'offering'].includes(state.is));
      if (pool.waitFor(mayOffer)) return false;
      this.#choice.choose(preferred(offering).flatMap((source) => offerOf(source) ?? []));
      if (!store.isBusy) this.#requests.wakeAt(now);
      return false;
    }
    return !this.#waitForRest();
  }

  #waitForRest(): boolean {
    const pool = this.#pool;
    const { awaited, hasAnswer } = pool;
    if (!this.#options.follow || !hasAnswer) return awaited.length > 0;
    const bringsNewBlocks = (source: TrackedSource) =>
      source.isContinuing || (source.startsLast && source.state.is === 'asking');
    return awaited.some((source) => bringsNewBlocks(source) && pool.keepsUp(source)) || pool.waitFor(awaited);
  }

  #locate(source: TrackedSource, state: Offering) {
    const { tip } = this.#store;
    const { listing, needsHeaders: exact, headers } = state;
    const answered = (located: Located) => {
      if (source.state !== state) return;
      if ('startsLater' in located) return source.settle({ is: 'waiting', listing }, tip);
      if ('inspect' in located) return this.#inspect(source, state, located.inspect);
      const { from, to, shares } = located.position;
      // A source of which no block is wanted has nothing to explain.
      if (shares || (from >= to && this.#options.toSlot !== undefined)) source.network = 'checked';
      if (from < to) state.position = located.position;
      else source.settle({ is: 'onChain', listing, shares, lastChunk: listing.chunks[to - 1] }, tip);
    };
    const failed = (failure: PerdixError) => source.fail(failure);
    this.#store.request('locate', { listing, tip, exact, lastBlocks: headers.lastBlocks }, { answered, failed });
  }

  #inspect(source: TrackedSource, { headers }: Offering, chunk: SourceChunk) {
    if (headers.lastBlocks.size >= MAX_INSPECTIONS) {
      const problem = `No block of the store was found in ${MAX_INSPECTIONS} of its chunks.`;
      return source.fail(new PerdixError('source', problem));
    }
    source.request(
      'inspect',
      { chunk },
      {
        answered({ last }) {
          headers.lastBlocks.set(keyOf(chunk), last);
          if (last && !isTestedWhole(source)) source.record = { ...source.record, tested: true };
        },
        failed: (failure) => source.fail(failure, { fault: 'damage', chunk }),
      },
    );
  }
}
