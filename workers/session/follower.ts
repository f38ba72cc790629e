// A session's sync. A run follows the tip, and beside that raises the store to the level that the profile asks for.
// Tabs with the same profile ask for the same job, and so share it.
import { PerdixError } from '../base/errors';
import { Observable } from '../base/observable';
import type { Client } from '../client/client-api';
import { reportOf, type ProofProgress, type SourceReport, type StartFrom } from '../sync/sync-api';
import type { SyncProgress, SyncResult } from '../sync/sync-api';
import { provisionalStart } from '../sync/chain-state';
import type { Status } from '../protocol/types';
import { PaceMeter, type Pace } from './pace';
import type { Profile } from './settings';
import { isCutOff, isLevelWithSource } from './source-states';
import type { WatchedId } from './watch-list';

/** A sync that has begun retries its sources itself. These waits are for one that could not begin. */
const FIRST_RETRY_MILLISECONDS = 2000;
const LONGEST_RETRY_MILLISECONDS = 30_000;
/** At the tip, work that takes less than this is not shown, or the page would flicker with each block. */
const BRIEF_SECONDS = 3;

const LACKS_FILES =
  'This tab does not have the snapshot file that was chosen. Unless another tab is reading it, choose it again.';

export type SyncPhase =
  'connecting' | 'syncing' | 'raising' | 'stopping' | 'paused' | 'done' | 'unreachable' | 'refused' | 'failed';

export interface FollowerState {
  phase: SyncPhase;
  /** Whether it goes on without the user. */
  running: boolean;
  progress: SyncProgress | null;
  pace: Pace | null;
  /** While a new store reads its snapshot. The phase is then `syncing`, and `progress` is null. */
  snapshot: NonNullable<SyncProgress['snapshot']> | null;
  /** The profile names snapshot files that this tab does not have, as after a reload. The phase is then `failed`. */
  needsFiles: boolean;
  /** While the sync of a provisional store runs. `phase`, `progress` and `pace` are then the front's. */
  proof: ProofProgress | null;
  proofPace: Pace | null;
  /** Empty while no source is being asked. */
  sources: SourceReport[];
  warnings: string[];
  /** The cause of `failed`, and otherwise null. */
  error: unknown;
}

export const isAtWork = ({ state }: ProofProgress) => ['replaying', 'rescanning', 'comparing'].includes(state);

/** Whether the sync is at work that would stop if the machine slept. */
export const hasLongWork = ({ progress, snapshot, proof }: FollowerState) =>
  Boolean(progress || snapshot || (proof && isAtWork(proof)));

export interface FollowerHost {
  /** What the next run starts from. */
  plan(): { client: Client; status: Status | null; profile: Profile; startFrom: StartFrom | undefined | null };
  idsToWatch(): Promise<WatchedId[]>;
  readStatus(): Promise<void>;
  /** Whether a check of the store is running. The sync waits meanwhile, and hears that job's reports. */
  isMending(): boolean;
  caughtUp(): void;
  failed(error: unknown): void;
  /** Something else has stopped the sync: another tab, a check that was stopped, or a crash. */
  interrupted(): void;
}

type Outcome = SyncResult | { error: unknown };

const outcomeOf = (job: Promise<Outcome>): Promise<Outcome> => job.catch((error: unknown) => ({ error }));

/** A wallet store has dropped the blocks that a raise would check, and a provisional one does not have them yet. */
const needsRaise = ({ validation }: Profile, status: Status | null) =>
  validation === 'full' &&
  Boolean(status?.tip) &&
  status?.validation !== 'full' &&
  status?.keeping === 'archive' &&
  !provisionalStart(status);

const NO_WORK = { progress: null, pace: null, snapshot: null, proof: null, proofPace: null };

export class Follower extends Observable<FollowerState> {
  readonly #host: FollowerHost;
  #abort = new AbortController();
  #ended = Promise.resolve();
  #left = false;
  /** The phase and the progress are then the raise's. */
  #isRaising = false;
  /** The last time that this run caught up. */
  #caughtUp: SyncResult | undefined;
  #retryMs = FIRST_RETRY_MILLISECONDS;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(host: FollowerHost) {
    // The first phase stays only in a store that was found evicted, where no sync starts unasked.
    super({ phase: 'failed', running: false, ...NO_WORK, needsFiles: false, sources: [], warnings: [], error: null });
    this.#host = host;
  }

  start(): void {
    this.#reset('connecting');
    this.#retryMs = FIRST_RETRY_MILLISECONDS;
    this.#launch();
  }

  /** Call once it has stopped. */
  pause(): void {
    this.#reset('paused');
  }

  async stop(): Promise<void> {
    if (this.state.running) this.set({ phase: 'stopping' });
    this.#abort.abort();
    await this.#ended;
    clearTimeout(this.#timer);
    this.set({ running: false });
  }

  /** The snapshot was false, so the tip that was reached from it is gone. The same run catches up again. */
  frontDropped(): void {
    if (!this.state.running || this.#abort.signal.aborted || !provisionalStart(this.#caughtUp)) return;
    this.#caughtUp = undefined;
    clearTimeout(this.#timer);
    this.set({ phase: 'connecting', ...NO_WORK });
  }

  /** Stops listening, and leaves the job to other tabs. */
  leave(): void {
    this.#left = true;
    clearTimeout(this.#timer);
  }

  #reset(phase: SyncPhase): void {
    this.set({ phase, needsFiles: false, sources: [], warnings: [], error: null });
  }

  #launch(): void {
    this.#abort = new AbortController();
    this.#caughtUp = undefined;
    this.set({ running: true });
    this.#ended = this.#run(this.#abort.signal);
  }

  async #run(signal: AbortSignal): Promise<void> {
    const outcome = await outcomeOf(this.#raiseAndFollow(signal));
    await this.#host.readStatus();
    clearTimeout(this.#timer);
    this.set(NO_WORK);
    if (signal.aborted || this.#left) return;
    if ('error' in outcome) return this.#fail(outcome.error);
    this.set({ running: false });
    if (outcome.outcome !== 'stopped') return this.#settle(outcome);
    this.set({ phase: 'stopping' });
    this.#host.interrupted();
  }

  /** A raise that does not end well ends the sync too. It needs no source, so it outlasts a sync that fails. */
  async #raiseAndFollow(signal: AbortSignal): Promise<Outcome> {
    const { client, status, profile } = this.#host.plan();
    const unraised = new AbortController();
    let raising: Promise<Outcome | undefined> | undefined;
    const raiseIfDue = (now: Status | null) => {
      if (raising || !needsRaise(profile, now)) return;
      raising = outcomeOf(this.#raise(client, signal)).then((outcome) => {
        if (!('error' in outcome) && outcome.outcome === 'done') return undefined;
        unraised.abort();
        return outcome;
      });
    };
    raiseIfDue(status);
    // A store that was provisional can be raised once its proof has ended.
    const followed = await outcomeOf(this.#follow(AbortSignal.any([signal, unraised.signal]), raiseIfDue));
    return (await raising) ?? followed;
  }

  async #raise(client: Client, signal: AbortSignal): Promise<SyncResult> {
    this.#isRaising = true;
    clearTimeout(this.#timer);
    this.set({ phase: 'raising', progress: null, pace: null });
    try {
      return await client.raise({ signal, onProgress: this.#showProgress('raising', signal) });
    } finally {
      this.#isRaising = false;
      if (!signal.aborted) this.set({ phase: 'connecting', progress: null, pace: null });
      if (!signal.aborted && this.#caughtUp) this.#settle(this.#caughtUp);
    }
  }

  async #follow(signal: AbortSignal, onStatus: (status: Status) => void): Promise<SyncResult> {
    const { client, status, profile, startFrom } = this.#host.plan();
    const { network, sources, validation, keeping } = profile;
    if (!status && startFrom === null) {
      this.set({ needsFiles: true });
      throw new PerdixError('input', LACKS_FILES);
    }
    // One wallet that this network cannot have must not hold up the others.
    const watch = (keeping === 'wallet' ? await this.#host.idsToWatch() : []).map((id) => ({ ...id, optional: true }));
    const showProgress = this.#showProgress('syncing', signal);
    return client.sync({
      network,
      sources,
      validation,
      keeping,
      watch,
      startFrom: (!status && startFrom) || undefined,
      prove: profile.proofPaused && 'later',
      follow: true,
      signal,
      onProgress: (progress) => this.#isRaising || showProgress(progress),
      onCaughtUp: (result) => void this.#onCaughtUp(result, signal, onStatus),
    });
  }

  async #onCaughtUp(result: SyncResult, signal: AbortSignal, onStatus: (status: Status) => void): Promise<void> {
    await this.#host.readStatus();
    if (signal.aborted) return;
    this.#host.caughtUp();
    this.#caughtUp = result;
    onStatus(result);
    this.set({ snapshot: null, ...(!provisionalStart(result) && { proof: null, proofPace: null }) });
    if (this.#isRaising) this.set({ sources: result.sources ?? [] });
    else this.#settle(result);
  }

  #settle({ outcome, sources = [], warnings = [] }: SyncResult): void {
    clearTimeout(this.#timer);
    const waiting = isCutOff(sources) ? 'unreachable' : 'connecting';
    const phase = outcome === 'refused' ? 'refused' : isLevelWithSource(sources) ? 'done' : waiting;
    this.set({ phase, progress: null, pace: null, sources, warnings, error: null });
  }

  #showProgress(phase: SyncPhase, signal: AbortSignal): (progress: SyncProgress) => void {
    let meter = new PaceMeter();
    let proofMeter = new PaceMeter();
    return (progress) => {
      if (signal.aborted || this.#host.isMending()) return;
      const { snapshot = null, proof = null } = progress;
      const isReplaying = proof?.state === 'replaying' || proof?.state === 'rescanning';
      if (proof?.state !== this.state.proof?.state) proofMeter = new PaceMeter();
      this.set({ snapshot, proof, proofPace: isReplaying ? proofMeter.measure(proof) : null });
      if (snapshot) return this.set({ phase });
      const settled = phase === 'syncing' && this.#caughtUp;
      if (settled && progress.seconds < BRIEF_SECONDS) return;
      if (progress.sources) this.set({ sources: progress.sources });
      if (settled) {
        // Work that changes nothing ends without a last report.
        clearTimeout(this.#timer);
        this.#timer = setTimeout(() => this.#settle(settled), BRIEF_SECONDS * 1000);
      }
      // A first sync waits here for as long as no source supplies the genesis files.
      if (!settled && phase === 'syncing' && !this.state.progress && progress.sources) {
        this.set({ phase: isCutOff(progress.sources) ? 'unreachable' : 'connecting' });
      }
      if (progress.totalBytes === 0) return;
      if (!this.state.progress) meter = new PaceMeter();
      this.set({ phase, progress, pace: meter.measure(progress) });
    };
  }

  /** Being offline is an ordinary state, so it tries again. A source that answers with bad bytes waits for the user. */
  #fail(error: unknown): void {
    const sources = PerdixError.from(error).failures.map(reportOf);
    const running = sources.some(({ state }) => state === 'unreachable');
    this.#host.failed(error);
    this.set({ phase: running ? 'unreachable' : 'failed', running, sources, error });
    if (!running) return;
    this.#timer = setTimeout(() => this.#launch(), this.#retryMs);
    this.#retryMs = Math.min(2 * this.#retryMs, LONGEST_RETRY_MILLISECONDS);
  }
}
