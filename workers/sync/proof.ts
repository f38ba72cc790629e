// The proof of a provisional store: an ordinary sync from genesis to the snapshot's slot, and then the engine's verdict.
// It can be paused, and beside a front that follows the tip it outlasts its own failures.
import { PerdixError } from '../base/errors';
import type { Engine } from '../engine/engine';
import type { Refusal, Start } from '../protocol/types';
import { Unreachable, type NamedSource } from '../sources/source';
import { onAbort } from '../sources/waiting';
import { leadsTo } from './ancestry';
import { proofOf, provisionalStart, type ChainState } from './chain-state';
import { REAL_CLOCK } from './driver';
import { failureOf, invalidBlock, jointFailure } from './failures';
import { interruptible } from './interrupt';
import { syncChain, type KeepUpOptions } from './keep-up';
import { samePoint } from './machine/listing';
import { Progress, stopwatch } from './progress';
import type { ProofPause } from './proof-pause';
import { rescanAll } from './rescan';
import type { ProofProgress, SyncProgress, SyncResult } from './sync-api';
import { Tally } from './tally';

const FIRST_RETRY_MS = 2000;
/** A source that was down costs one request to ask again. Any other try may download chunks in vain. */
const LONGEST_RETRY_MS = { afterOutage: 30_000, otherwise: 10 * 60_000 };

/** A source that is down may be the only one with the snapshot's block, so it is given a few minutes to come back. */
const TRIES_FOR_ALL_SOURCES = 8;

export interface ProofJob {
  engine: Engine;
  sources: NamedSource[];
  start: Start;
  pause: ProofPause;
  /** No replay goes beyond this slot. */
  toSlot: number | undefined;
  /** The sources on which the front has so far met a chain without the snapshot's block. */
  disputers: ReadonlySet<string>;
  sync: Pick<KeepUpOptions, 'validation' | 'records' | 'mostDownloads' | 'intercept' | 'clock'>;
  onProgress(progress: ProofProgress): void;
}

export class Proof {
  /** What its last replay came to. */
  last: SyncResult | undefined;
  readonly tally = new Tally();

  readonly #job: ProofJob;
  readonly #chain: ChainState;
  /** The slot at which it stood when it last looked. */
  #slot = -1;
  #rest = new Progress(0);
  /** The invalid blocks, each with its source, that have been followed towards the snapshot in vain. */
  readonly #traced = new Set<string>();

  constructor(job: ProofJob) {
    this.#job = job;
    this.#chain = proofOf(job.engine);
  }

  get refusals(): Refusal[] {
    return this.last?.refused ?? [];
  }

  /** Reports that it has not begun. */
  async announce(): Promise<void> {
    // If the proof's files cannot be read, its first try says so.
    await this.#look().catch(() => {});
    if (this.#job.pause.state.paused) this.#show('paused');
    else this.#show('waiting');
  }

  /**
   * Resolves once the store is no longer provisional, or `signal` has stopped it. Until `impatient`
   * aborts, it waits out a pause and tries again after a failure. After that, a pause ends it and a failure is thrown.
   */
  async run(signal: AbortSignal, impatient: AbortSignal): Promise<undefined> {
    const { engine, sources: shared } = this.#job;
    const twins = shared.map(({ source }) => source.twin?.());
    const sources = shared.map(({ name, source }, at) => ({ name, source: twins[at] ?? source }));
    try {
      for (let failures = 0; !signal.aborted;) {
        if (this.#job.pause.state.paused) {
          this.#show('paused');
          if (impatient.aborted) break;
          await this.#wait(Infinity, [signal, impatient]);
          continue;
        }
        const before = this.#slot;
        const awaitsAll = !impatient.aborted && failures < TRIES_FOR_ALL_SOURCES;
        const failure = await this.#untilTurned([signal], (stop) =>
          this.#attempt(sources, stop, awaitsAll).catch((thrown: unknown) =>
            stop.aborted ? undefined : PerdixError.from(thrown),
          ),
        );
        if (!provisionalStart(await engine.call('status', {}))) break;
        await this.#look().catch(() => {});
        if (!failure || this.#job.pause.state.paused) continue;
        if (impatient.aborted) throw failure;
        if (this.#slot > before) failures = 0;
        this.#show(failure.kind === 'source' || failure.failures.length > 0 ? 'waiting' : 'failed', failure.message);
        await this.#wait(retryMs(failure, failures++), [signal, impatient]);
      }
    } finally {
      await Promise.allSettled(twins.map(async (twin) => twin?.close?.()));
    }
  }

  /** Fails unless it has ended the proof or was stopped. With `awaitsAll`, no block is disproven while a source is down. */
  async #attempt(given: NamedSource[], signal: AbortSignal, awaitsAll: boolean): Promise<undefined> {
    const { start, toSlot, disputers } = this.#job;
    // Of two chains that tie, the first one stays and the other is never checked. So the snapshot's goes first.
    const sources = given.toSorted((a, b) => Number(disputers.has(a.name)) - Number(disputers.has(b.name)));
    const { tip, damage } = await this.#look();
    const isThere = samePoint(tip, start) && damage === null;
    const limited = isThere ? undefined : await this.#replay(sources, { signal, toSlot: start.slot, goal: start });
    const [hasBlock] = (await this.#chain.call('hasBlocks', { points: [{ slot: start.slot, hash: start.hash }] })).held;
    // The front cannot weigh a chain that leaves before the snapshot, and the first source to reach the block may be on
    // a fork that loses. So the proof follows every chain to its end first.
    if (hasBlock && disputers.size > 0 && !signal.aborted) await this.#replay(sources, { signal, toSlot });
    if (signal.aborted || (hasBlock && (await this.#judge(sources, signal)))) return;

    // No source has led it through the snapshot's block, and only a better chain than the front's disproves that block.
    // A source that was down is left out, since it might yet lead through the block and far beyond.
    const heard = sources.filter((_, at) => limited?.sources?.[at]?.state !== 'unreachable');
    const goesOn = heard.length >= (awaitsAll ? sources.length : 1);
    const further = goesOn ? await this.#replay(heard, { signal, toSlot }) : undefined;
    if (goesOn && (await this.#judge(sources, signal))) return;
    const refusals = [further, limited].flatMap((result) => result?.refused ?? []);
    if (await this.#judgeByAncestors(sources, refusals, signal)) return;
    throw shortfall(sources, [further, limited], start);
  }

  /** No chain through an invalid block is the best, however long it is. So a snapshot of such a chain is false. */
  async #judgeByAncestors(sources: NamedSource[], refusals: Refusal[], signal: AbortSignal): Promise<boolean> {
    for (const { source: name, slot, block: hash } of refusals) {
      const source = sources.find((each) => each.name === name)?.source;
      const key = `${hash} ${name}`;
      if (!source || !hash || this.#traced.has(key)) continue;
      const isAncestor = await leadsTo(this.#chain, source, { slot, hash }, this.#job.start, signal);
      if (isAncestor && (await this.#judge(sources, signal, hash))) return true;
      if (isAncestor !== undefined) this.#traced.add(key);
    }
    return false;
  }

  async #replay(sources: NamedSource[], limits: Pick<KeepUpOptions, 'signal' | 'toSlot' | 'goal'>) {
    this.#show('replaying');
    const options = { ...this.#job.sync, ...limits, onProgress: this.#showingAs('replaying') };
    const result = await syncChain({ engine: this.#chain, sources, seconds: stopwatch() }, options);
    this.tally.add(result);
    return (this.last = result);
  }

  /** Asks the engine for its verdict. True if it has given one, or if the proof was stopped. */
  async #judge(sources: NamedSource[], signal: AbortSignal, ancestor?: string): Promise<boolean> {
    const { start, sync } = this.#job;
    const chain = this.#chain;
    await this.#look();
    if (signal.aborted) return true;
    // An ID that was first watched after the proof had begun lacks the stretch that the proof had passed by then.
    const { mostDownloads } = sync;
    const onProgress = this.#showingAs('rescanning');
    if (this.#slot >= start.slot) await rescanAll(chain, sources, { signal, mostDownloads, onProgress });
    if (signal.aborted) return true;
    if (this.#slot >= start.slot) this.#show('comparing');
    const verdict = await interruptible(chain, signal, () => chain.call('proofEnd', { ancestor }));
    return signal.aborted || !provisionalStart(verdict);
  }

  #showingAs(state: ProofProgress['state']) {
    return (progress: SyncProgress) => this.#job.onProgress({ ...progress, state });
  }

  async #look() {
    const status = await this.#chain.call('status', {});
    this.#slot = status.tip?.slot ?? -1;
    this.#rest = new Progress(status.chainBytes);
    this.#rest.reach(status.tip?.slot ?? 0, 0);
    return status;
  }

  #show(state: ProofProgress['state'], reason?: string) {
    this.#job.onProgress({ ...this.#rest.read(), seconds: 0, state, reason });
  }

  #wait(ms: number, signals: AbortSignal[]): Promise<void> {
    const { clock = REAL_CLOCK } = this.#job.sync;
    return this.#untilTurned(signals, async (stop) => {
      if (stop.aborted) return;
      await new Promise<void>((wake) => {
        const cancel = clock.after(ms, wake);
        onAbort(stop, () => (cancel(), wake()));
      });
    });
  }

  /** Runs `work` with a signal that aborts with any of `signals`, and when the user pauses or resumes. */
  async #untilTurned<Result>(signals: AbortSignal[], work: (stop: AbortSignal) => Promise<Result>): Promise<Result> {
    const stop = new AbortController();
    const abort = () => stop.abort();
    const forgets = [this.#job.pause.subscribe(abort), ...signals.map((signal) => onAbort(signal, abort))];
    if (signals.some(({ aborted }) => aborted)) abort();
    try {
      return await work(stop.signal);
    } finally {
      for (const forget of forgets) forget();
    }
  }
}

/** The sources have answered, and their chains do not decide. */
class Shortfall extends PerdixError {}

function retryMs(failure: PerdixError, earlierFailures: number): number {
  const isOutage = !(failure instanceof Shortfall) && failure.failures.some(({ state }) => state === 'unreachable');
  return Math.min(FIRST_RETRY_MS * 2 ** earlierFailures, LONGEST_RETRY_MS[isOutage ? 'afterOutage' : 'otherwise']);
}

/** Why the proof has no verdict, source by source. The newest of the replays comes first. */
function shortfall(sources: NamedSource[], replays: (SyncResult | undefined)[], start: Start): PerdixError {
  const results = replays.filter((result) => result !== undefined);
  const slot = results[0]?.tip?.slot ?? 0;
  const lacking =
    slot < start.slot
      ? `It has no block between slot ${slot} and the snapshot at slot ${start.slot}.`
      : "Its chain does not have the snapshot's block, but is not yet better than the chain that has.";
  const failed = results.flatMap(({ failures = [], refused }) => [
    ...refused.map((refusal) => failureOf(refusal.source, invalidBlock(refusal))),
    ...failures,
  ]);
  const { kind, message, failures } = jointFailure(
    sources.map(({ name }) => {
      const reason = results[0]?.sources?.find(({ source }) => source === name)?.reason;
      return failed.find(({ source }) => source === name) ?? failureOf(name, new Unreachable(reason ?? lacking));
    }),
  );
  const isOutage = failed.some(({ state }) => state === 'unreachable');
  return new (isOutage ? PerdixError : Shortfall)(kind, message, undefined, failures);
}
