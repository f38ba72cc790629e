// A round: the engine validates one source's chunks in order and commits what is valid. That source, the leader, is
// then judged by what came of it.
import { PerdixError } from '../../base/errors';
import type { Point } from '../../protocol/types';
import type { SourceChunk } from '../../sources/source';
import { DownloadWindow } from './download-window';
import { findChunk, namesBlocks, samePoint } from './listing';
import type { Requests, RoundEnd, RoundStarted } from './requests';
import { isCurrent, type Offer } from './rivals';
import type { SourcePool } from './source-pool';
import { clearVerdict, noteSound } from './spot-checks';
import type { SelectionOptions, StoreView } from './store-view';
import { GRACE_MS, Transfer, type TransferEnd } from './transfer';

export interface RoundPlan extends Offer {
  /** Set if the round stops where a rival may diverge: before a chunk, and perhaps at a slot. */
  stop?: { to: number; slot?: number };
  /** Set if it drops blocks of the store. */
  fork?: { after: Point | null };
  /** Set if its headers were compared. `won`: they are better than those of all its rivals. */
  compared?: 'tied' | 'won';
}

interface Round extends RoundPlan {
  /** The last slot that may be applied. */
  limit: number;
  transfer?: Transfer;
  hasMoved?: boolean;
}

/** A chain that has won by its headers is worth a longer wait than one that has an equal. */
const WINNERS_GRACE = 4;

export class Rounds {
  movedAt: number | undefined;

  readonly #requests: Requests;
  readonly #store: StoreView;
  readonly #pool: SourcePool;
  readonly #options: SelectionOptions;
  readonly #window: DownloadWindow;
  #round: Round | undefined;
  /** Rounds abandoned as too slow since the tip last moved. */
  #abandoned = 0;

  constructor(requests: Requests, store: StoreView, pool: SourcePool, options: SelectionOptions) {
    this.#requests = requests;
    this.#store = store;
    this.#pool = pool;
    this.#options = options;
    this.#window = new DownloadWindow(options.windowLimit, options.mostDownloads);
  }

  get isRunning(): boolean {
    return this.#round !== undefined;
  }

  begin(plan: RoundPlan) {
    const { source, state, from, stop, fork } = plan;
    const limit = Math.min(this.#options.toSlot ?? Infinity, stop?.slot ?? Infinity);
    const round: Round = (this.#round = { ...plan, limit });
    const params = {
      name: source.location.name,
      listing: state.listing,
      from,
      to: plan.to,
      stopBefore: stop?.to ?? plan.to,
      toSlot: Number.isFinite(limit) ? limit : undefined,
      after: fork ? fork.after : this.#store.tip,
      isFork: fork !== undefined,
    };
    this.#store.request('beginRound', params, { answered: (started) => this.#started(round, started) });
  }

  advance() {
    const round = this.#round;
    if (!round?.transfer || this.#store.isBusy) return;
    round.transfer.advance();
    if (round.transfer.outcome) this.#end(round, round.transfer.outcome);
  }

  #started(round: Round, started: RoundStarted) {
    const { source, state, compared } = round;
    if ('startsTooLate' in started) {
      source.listAfter = started.startsTooLate;
      if (isCurrent(round)) source.settle({ is: 'waiting', listing: state.listing }, this.#store.tip);
      return this.#end(round, { end: 'abandoned' });
    }
    const graceMs = GRACE_MS * 2 ** this.#abandoned;
    round.transfer = new Transfer(this.#requests, this.#pool, {
      ...started,
      leader: source,
      fromSlot: this.#store.tip?.slot ?? 0,
      grace: compared === 'won' ? { forOneChunkMs: WINNERS_GRACE * graceMs } : { inAllMs: graceMs },
      window: this.#window,
      onLoaded: this.#options.onLoaded,
    });
  }

  #end(round: Round, outcome: TransferEnd) {
    const answered = (result: RoundEnd) => {
      round.hasMoved = !samePoint(result.status.tip, this.#store.tip);
      this.#store.status = result.status;
      if (round.hasMoved) this.#tipMoved(round);
      else if (outcome.end === 'abandoned' && isCurrent(round)) this.#abandoned++;
      this.#checkBlocks(round, (lacksPromised) => {
        this.#round = undefined;
        this.#judge(round, outcome, result, lacksPromised);
        if (result.wrongHint) round.source.noteWrongHint(result.wrongHint.message, result.wrongHint.chunk);
      });
    };
    this.#store.request('endRound', {}, { answered });
  }

  #tipMoved({ source, transfer, fork }: Round) {
    this.movedAt = this.#requests.now;
    this.#abandoned = 0;
    source.noteProgress();
    for (const chunk of transfer?.sentByLeader ?? []) noteSound(source, chunk, this.#pool.all);
    for (const other of this.#pool.all) {
      if (other.state.is === 'offering') other.state.position = undefined;
      // A chain that lost to the one that the store has just left may be a part of the new one.
      if (other.state.is === 'waiting' || (fork && other.state.is === 'outweighed')) other.reconsider();
    }
  }

  /**
   * Asks whether the store has the last block that the leader promised. After a switch of fork it also asks about the
   * other sources, since those of the chain that was left are not merely behind.
   */
  #checkBlocks(round: Round, then: (lacksPromised: SourceChunk | undefined) => void) {
    const { chunks, from, to, stop, limit } = round;
    const promising = chunks.slice(from, stop?.to ?? to).findLast(({ last }) => last && last.slot <= limit);
    const others = (round.fork && round.hasMoved ? this.#pool.all : []).flatMap((source) =>
      source.state.is === 'onChain' && source.state.shares ? { source, state: source.state } : [],
    );
    const points = [...others.map(({ state }) => state.shares), promising?.last].filter((point) => !!point);
    const answered = (held: boolean[]) => {
      for (const [index, { source, state }] of others.entries()) {
        if (!held[index] && source.state === state) source.state = { is: 'outweighed', listing: state.listing };
      }
      then(held.at(-1) ? undefined : promising);
    };
    if (others.length === 0 && (!promising || samePoint(promising.last, this.#store.tip))) then(undefined);
    else this.#store.request('holds', { points }, { answered });
  }

  /** What the engine says comes first, since it is about an earlier block than any download that failed. */
  #judge(round: Round, outcome: TransferEnd, result: RoundEnd, lacksPromised: SourceChunk | undefined) {
    const { source, fork, hasMoved = false } = round;
    const { refusal, damage, faultyChunk, elsewhere } = result;
    if (damage) return source.fail(damage, { fault: 'damage', chunk: faultyChunk });
    if (refusal) {
      const followsTip = hasMoved || (!fork && refusal.slot > (this.#store.tip?.slot ?? -1));
      return this.#store.refuse(source, { refusal, followsTip }, faultyChunk);
    }
    if (outcome.end === 'failed') return source.fail(outcome.failure, { fault: 'damage' });
    if (outcome.end === 'abandoned' || result.needsWitnesses || !isCurrent(round)) return;
    if (elsewhere) this.#judgeMisplaced(round);
    else this.#judgeDelivered(round, lacksPromised);
  }

  /** The leader's blocks did not follow the block that they were to follow. */
  #judgeMisplaced(round: Round) {
    if (!round.compared) return this.#demandHeaders(round, true);
    if (round.stop) return void (round.state.ignoresRivals = true);
    this.#judgeLostFork(round, 'Its blocks are not those of its headers.');
  }

  #judgeDelivered(round: Round, lacksPromised: SourceChunk | undefined) {
    const { source, state, chunks, to, stop, fork, compared, hasMoved, limit } = round;
    const { tip } = this.#store;
    if (stop && !hasMoved) return void (state.ignoresRivals = true);
    if (fork && !hasMoved) {
      return this.#judgeLostFork(round, 'Its blocks are not the better chain that its headers promise.');
    }
    if (lacksPromised?.last) {
      return source.fail(undelivered(lacksPromised.last, tip), { fault: 'damage', chunk: lacksPromised });
    }
    if (stop) return this.#demandHeaders(round, false);
    // The engine passes over old blocks without a word, so a plain listing that brought nothing may be a fork.
    const isUnlimited = !Number.isFinite(limit);
    if (!hasMoved && !compared && !namesBlocks(chunks) && tip && isUnlimited) return this.#demandHeaders(round, true);

    if (!isUnlimited) source.network = 'checked';
    source.settle({ is: 'onChain', listing: state.listing, shares: tip, lastChunk: chunks[to - 1] }, tip);
    const { verdict } = source.record;
    const faulty = findChunk(state.listing, verdict?.chunk);
    const sent = round.transfer?.sentByLeader;
    if (verdict && hasMoved && isUnlimited && (faulty ? sent?.has(faulty) : sent?.size)) clearVerdict(source);
  }

  /** A fork that was cut short by a slot limit may have lost for that reason alone. */
  #judgeLostFork({ source, state, chunks, from, fork, limit }: Round, problem: string) {
    if (fork && Number.isFinite(limit)) source.settle({ is: 'outweighed', listing: state.listing }, this.#store.tip);
    else source.fail(new PerdixError('source', problem), { fault: 'damage', chunk: chunks[from] });
  }

  #demandHeaders({ state }: Round, needsHeaders: boolean) {
    Object.assign(state, { needsHeaders, position: undefined });
  }
}

function undelivered(promised: Point, tip: Point | null): PerdixError {
  const wrongManifest = (problem: string) => new PerdixError('source', `The manifest is wrong: ${problem}.`);
  if (!tip) return wrongManifest(`it promises slot ${promised.slot}, but its chunks hold no block`);
  if (promised.slot <= tip.slot) {
    return wrongManifest(`its chunks lack block ${promised.hash} at slot ${promised.slot}`);
  }
  return wrongManifest(`it promises slot ${promised.slot}, but its chunks end at slot ${tip.slot}`);
}
