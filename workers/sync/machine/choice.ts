// Chooses the source that leads the next round, and how far that round goes.
import { PerdixError } from '../../base/errors';
import type { ChainComparison } from '../../protocol/store-methods';
import type { Refusal } from '../../protocol/types';
import { MAX_HEADER_BYTES } from './header-cache';
import { namesBlocks } from './listing';
import type { HeaderRun } from './requests';
import { chunksAhead, endAlike, headersFault, isCurrent, undisputedChunks, type Offer } from './rivals';
import type { RoundPlan } from './round';
import type { SourcePool } from './source-pool';
import type { StoreView } from './store-view';

/** So many ties in a row may each take one shared stretch. After that the stretches double. */
const CAREFUL_TIES = 3;

export class Choice {
  readonly #store: StoreView;
  readonly #pool: SourcePool;
  readonly #beginRound: (plan: RoundPlan) => void;
  /** Comparisons in a row that found no difference between the rivals' headers. */
  #ties = 0;

  constructor(store: StoreView, pool: SourcePool, beginRound: (plan: RoundPlan) => void) {
    this.#store = store;
    this.#pool = pool;
    this.#beginRound = beginRound;
  }

  /** Begins a round, or takes a step towards comparing the offers. */
  choose(offers: Offer[]) {
    const [leader, ...rivals] = offers;
    if (!leader) return;
    const count = undisputedChunks(leader, leader.state.ignoresRivals ? [] : rivals);
    if (count === 0 || offers.some((offer) => this.#mayBeFork(offer))) return this.#compare(offers);
    if (rivals.length === 0) this.#ties = 0;
    const to = leader.from + count;
    this.#beginRound({ ...leader, stop: to < leader.to ? { to } : undefined });
  }

  /** A sole source gets the benefit of the doubt, so that resuming from it costs no headers. */
  #mayBeFork({ extendsTip, chunks }: Offer): boolean {
    return extendsTip === 'no' || (extendsTip === 'maybe' && namesBlocks(chunks) && this.#pool.all.length > 1);
  }

  #compare(offers: Offer[]) {
    // Headers are compared from where a chain leaves the store's, which for these offers has only been guessed.
    const guessed = offers.filter(({ extendsTip, chunks }) => extendsTip === 'maybe' && !namesBlocks(chunks));
    for (const { state } of guessed) Object.assign(state, { needsHeaders: true, position: undefined });
    if (guessed.length > 0) return;

    const runs = offers.map((offer) => offer.state.headers.run(chunksAhead(offer)));
    const lacking = offers.filter((_, index) => runs[index]?.files.length === 0);
    for (const offer of lacking) this.#fetchHeaders(offer);
    if (lacking.length > 0) return;

    this.#store.request('compare', { runs }, { answered: (result) => this.#compared(offers, runs, result) });
  }

  /** Doubles the run of an offer's headers. */
  #fetchHeaders(offer: Offer) {
    const { source, state } = offer;
    const { chunks, room } = state.headers.wanted(chunksAhead(offer));
    const failed = (failure: PerdixError) => source.fail(failure, { fault: 'damage' });
    function answered(files: Uint8Array[]) {
      if (files.length > 0 || room < MAX_HEADER_BYTES) return state.headers.add(chunks, files);
      const problem = `The headers of ${chunks[0]?.name} are over the limit of ${MAX_HEADER_BYTES} bytes.`;
      failed(new PerdixError('source', problem));
    }
    source.request('headers', { chunks, room }, { answered, failed });
  }

  #compared(offers: Offer[], runs: HeaderRun[], { verdicts, best, toSlot }: ChainComparison) {
    for (const [index, offer] of offers.entries()) {
      const [verdict, run] = [verdicts[index], runs[index]];
      if (verdict && run && isCurrent(offer)) this.#judgeHeaders(offer, verdict, run);
    }
    const [winner, verdict] = [offers[best ?? -1], verdicts[best ?? -1]];
    if (!winner || !isCurrent(winner) || verdict?.verdict !== 'better') return;
    const fork = verdict.drops > 0 ? { after: verdict.after } : undefined;
    if (toSlot === null || winner.state.ignoresRivals) {
      const hasEqual = toSlot !== null || offers.some((offer) => offer !== winner && endAlike(offer, winner));
      return this.#beginRound({ ...winner, fork, compared: hasEqual || offers.length === 1 ? 'tied' : 'won' });
    }

    // Mirrors of one chain that are cut into chunks differently tie for ever, and a hostile mirror can feign that.
    const start = verdict.after?.slot ?? 0;
    const limit = start + Math.max(toSlot - start, 0) * 2 ** Math.max(++this.#ties - CAREFUL_TIES, 0);
    const slot = Math.min(Math.max(limit, toSlot), Number.MAX_SAFE_INTEGER);
    const begin = (count: number) => {
      const stop = { to: Math.min(count, winner.to), slot };
      if (isCurrent(winner)) this.#beginRound({ ...winner, fork, stop, compared: 'tied' });
    };
    const handlers = { answered: begin, failed: () => begin(winner.to) };
    this.#store.request('countChunks', { chunks: winner.chunks, slot }, handlers);
  }

  /** A chain that is better than the store's stays on offer even if it has an invalid header: its start may be the best. */
  #judgeHeaders(offer: Offer, { verdict, refusal }: ChainComparison['verdicts'][number], { complete }: HeaderRun) {
    const { source, state, chunks, from } = offer;
    if (verdict === 'better') return;
    // Plain chunks may be empty, and then have no header that the store lacks.
    const needsMore = verdict === 'more' || (verdict === 'held' && !refusal && !namesBlocks(chunks));
    if (needsMore && !complete) return this.#fetchHeaders(offer);
    if (refusal) return this.#refuse(offer, refusal);
    if (verdict === 'worse' || verdict === 'more') {
      return source.settle({ is: 'outweighed', listing: state.listing }, this.#store.tip);
    }
    if (verdict === 'apart') return source.settle({ is: 'apart', listing: state.listing }, this.#store.tip);
    source.fail(headersFault(offer, verdict), {
      fault: 'damage',
      chunk: verdict === 'held' ? chunks[from] : undefined,
    });
  }

  #refuse({ source, chunks }: Offer, refusal: Refusal) {
    const chunk = chunks.find(({ last }) => last && last.slot >= refusal.slot);
    this.#store.refuse(source, { refusal, followsTip: false }, chunk);
  }
}
