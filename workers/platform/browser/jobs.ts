// Jobs that exclude each other, shared between tabs. A job belongs to the store, not to the tab that asked for it.
//
// A call for what is already being done joins it. Any other waits its turn, and hears the running job's reports
// meanwhile. A sync that follows the tip would never give up its turn, so it steps aside and goes on afterwards.
// It does not while it reads a snapshot, since that would begin again.
import { same } from '../../base/same';
import type { SyncProgress } from '../../sync/sync-api';
import {
  CALLBACKS,
  outcomeOf,
  type CallId,
  type Callback,
  type EngineMessage,
  type Job,
  type JobMethod,
  type Outcome,
} from './messages';

/** How many callers' outcomes are kept for tabs that were frozen when their job ended. */
const REMEMBERED = 64;

export interface JobHost {
  perform(method: JobMethod, options: object): Promise<unknown>;
  post(message: EngineMessage): void;
  /** `unfinished` has changed. */
  changed(): void;
}

const isSame = (a: Job, b: Job) => a.method === b.method && same(a.options, b.options);

export class JobQueue {
  readonly #host: JobHost;
  readonly #stopped = new WeakSet<Job>();
  readonly #outcomes = new Map<CallId, Outcome>();
  #jobs: Job[] = [];
  #running: { job: Job; stop: AbortController; reports: Map<Callback, unknown> } | undefined;
  #working: Promise<void> = Promise.resolve();
  /** The tab whose worker this is, once it is closing. */
  #leaving: string | undefined;

  constructor(host: JobHost) {
    this.#host = host;
  }

  /** What another engine would have to carry on with. */
  get unfinished(): Job[] {
    return this.#jobs.filter((job) => !this.#stopped.has(job));
  }

  /** A job that an earlier engine left. */
  resume(job: Job) {
    this.#jobs.push(job);
    this.#proceed();
  }

  /** May be repeated: a tab asks again whenever it may not have been heard. */
  ask(id: CallId, method: JobMethod, options: Job['options']) {
    const outcome = this.#outcomes.get(id);
    if (outcome) return this.#host.post({ type: 'reply', to: [id], outcome });
    if (!this.#has(id)) {
      const asked = { method, options, callers: [id] };
      const twin = this.unfinished.find((job) => isSame(job, asked));
      if (twin) twin.callers.push(id);
      else this.#jobs.push(asked);
      this.#host.changed();
    }
    for (const [callback, value] of this.#running?.reports ?? []) {
      this.#host.post({ type: 'report', to: [id], callback, value });
    }
    this.#proceed();
  }

  /** One caller stops the work for all, since a pause must leave nothing running. */
  stop(id: CallId) {
    if (!this.unfinished.some(({ callers }) => callers.includes(id))) return;
    for (const job of this.#jobs) this.#stopped.add(job);
    this.#running?.stop.abort();
    this.#host.changed();
  }

  /** Notes a `pauseProof` in the syncs, so that it holds when one goes on later or in another engine. */
  noteProofPause(paused: boolean) {
    for (const job of this.#jobs) if (job.method === 'sync') job.prove = paused ? 'later' : 'now';
    this.#host.changed();
  }

  /** Stops the running job, and answers only that tab's calls for it. The others wait for the next engine. */
  leave(tab: string): Promise<void> {
    this.#leaving = tab;
    this.#running?.stop.abort();
    return this.#working;
  }

  #has(id: CallId): boolean {
    return this.#jobs.some(({ callers }) => callers.includes(id));
  }

  /** A job that was stopped before its turn still runs, to give its callers a result. It ends at once. */
  #next(): Job | undefined {
    const stopped = this.#jobs.find((job) => this.#stopped.has(job));
    if (stopped || this.#leaving) return stopped;
    return this.#jobs.find(({ options }) => !options.follow) ?? this.#jobs.at(-1);
  }

  #proceed() {
    const running = this.#running;
    if (!running) this.#working = this.#work();
    else if (running.job.options.follow && !this.#isReadingSnapshot && this.#next() !== running.job)
      running.stop.abort();
  }

  get #isReadingSnapshot(): boolean {
    return (this.#running?.reports.get('onProgress') as SyncProgress | undefined)?.snapshot !== undefined;
  }

  async #work() {
    for (let job = this.#next(); job; job = this.#next()) {
      const [stop, reports] = [new AbortController(), new Map<Callback, unknown>()];
      this.#running = { job, stop, reports };
      if (this.#stopped.has(job)) stop.abort();
      const listeners = CALLBACKS.map((callback) => [callback, (value: unknown) => this.#report(callback, value)]);
      const { method, prove } = job;
      const options = {
        ...job.options,
        ...(prove && { prove }),
        ...Object.fromEntries(listeners),
        signal: stop.signal,
      };
      const outcome = await outcomeOf(() => this.#host.perform(method, options));
      this.#running = undefined;

      if (!stop.signal.aborted || this.#stopped.has(job)) this.#finish(job, outcome);
      else if (this.#leaving) {
        const own = job.callers.filter((id) => id.startsWith(`${this.#leaving}:`));
        this.#host.post({ type: 'reply', to: own, outcome });
      }
    }
  }

  #report(callback: Callback, value: unknown) {
    const wasReadingSnapshot = this.#isReadingSnapshot;
    // The newest goes last, for a caller that joins later.
    this.#running?.reports.delete(callback);
    this.#running?.reports.set(callback, value);
    this.#host.post({ type: 'report', to: this.#jobs.flatMap(({ callers }) => callers), callback, value });
    if (wasReadingSnapshot) this.#proceed();
  }

  #finish(job: Job, outcome: Outcome) {
    this.#jobs = this.#jobs.filter((other) => other !== job);
    for (const id of job.callers) this.#outcomes.set(id, outcome);
    for (const id of [...this.#outcomes.keys()].slice(0, -REMEMBERED)) this.#outcomes.delete(id);
    this.#host.changed();
    this.#host.post({ type: 'reply', to: job.callers, outcome });
  }
}
