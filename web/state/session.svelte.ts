// One open store and its sync. A run first raises the store to the level that the profile asks for, which needs no
// source, and then syncs. If it ends at the source's tip, or finds no source, it is repeated a minute later.
import { PerdixError, type Client, type OpenOptions, type SyncProgress } from '../../workers/client-api';
import type { Status } from '../../workers/types';
import { PaceMeter, type Pace } from '../lib/pace';
import { problemOf, sentence, type Problem } from '../lib/problem';
import { probeSource } from '../lib/source';
import { ageOf, type Age } from './clock';
import type { Profile } from './settings';

const REPEAT_MILLISECONDS = 60_000;

export type Phase =
  | 'opening'
  | 'unopened'
  | 'connecting'
  | 'syncing'
  | 'raising'
  | 'stopping'
  | 'paused'
  | 'done'
  | 'unreachable'
  | 'refused'
  | 'failed';

export class Session {
  profile: Profile;
  phase = $state<Phase>('opening');
  status = $state.raw<Status | null>(null);
  progress = $state.raw<SyncProgress | null>(null);
  pace = $state.raw<Pace | null>(null);
  /** The cause of `unopened`, `unreachable` or `failed`. */
  problem = $state.raw<Problem | null>(null);
  /** Changes whenever the answer to a query may have. */
  readonly revision = $derived(JSON.stringify([this.status?.tip, this.status?.ranges]));

  #client: Client | null = null;
  #running = Promise.resolve();
  #reading = Promise.resolve();
  #abort = new AbortController();
  #repeat: ReturnType<typeof setTimeout> | undefined;

  constructor(profile: Profile) {
    this.profile = $state.raw(profile);
  }

  get client(): Client {
    if (!this.#client) throw new PerdixError('storage', 'The chain data is not open.');
    return this.#client;
  }

  get ticker(): string {
    return this.status?.network.name === 'mainnet' ? 'ADA' : 'tADA';
  }

  get tipAge(): Age | null {
    const time = this.status?.tipTime ?? null;
    return time === null ? null : ageOf(time);
  }

  get working(): boolean {
    return ['connecting', 'syncing', 'raising', 'stopping'].includes(this.phase);
  }

  async open(openClient: (options: OpenOptions) => Promise<Client>): Promise<void> {
    try {
      this.#client = await openClient({ store: this.profile.store });
      this.status = await this.#client.status();
      await this.restart(this.profile);
    } catch (error) {
      this.problem = problemOf(error);
      this.phase = 'unopened';
    }
  }

  /** Stops the run, if there is one, and starts another unless `profile` is paused. */
  async restart(profile: Profile): Promise<void> {
    await this.#stop();
    this.profile = profile;
    if (!this.#client) return;
    this.problem = null;
    this.phase = profile.paused ? 'paused' : 'connecting';
    if (!profile.paused) this.#start();
  }

  async close(): Promise<void> {
    await this.#stop();
    const client = this.#client;
    this.#client = null;
    await client?.close();
  }

  /** Leaves the phase as it is, so a repeat that finds nothing new does not disturb the reader. */
  #start(): void {
    this.#abort = new AbortController();
    const { signal } = this.#abort;
    this.#running = this.#run(signal)
      .catch((error: unknown) => this.#explain(error))
      .then((phase) => {
        this.progress = this.pace = null;
        if (signal.aborted) return;
        this.phase = phase;
        if (phase === 'done' || phase === 'unreachable') {
          this.#repeat = setTimeout(() => this.#start(), REPEAT_MILLISECONDS);
        }
      });
  }

  async #stop(): Promise<void> {
    clearTimeout(this.#repeat);
    if (this.working) this.phase = 'stopping';
    this.#abort.abort();
    await this.#running;
  }

  async #run(signal: AbortSignal): Promise<Phase> {
    const { network, source, validation } = this.profile;
    if (validation === 'full' && this.status?.tip && this.status.validation !== 'full') {
      this.phase = 'raising';
      const raised = await this.client.raise({ signal, onProgress: this.#watch('raising', signal) });
      await this.#readStatus();
      if (raised.outcome !== 'done') return raised.outcome === 'refused' ? 'refused' : 'paused';
    }
    const onProgress = this.#watch('syncing', signal);
    const synced = await this.client.sync({ network, sources: [source], validation, signal, onProgress });
    await this.#readStatus();
    this.problem = null;
    return synced.outcome === 'stopped' ? 'paused' : synced.outcome;
  }

  /** Shows the progress, and reads the status again after each commit. */
  #watch(phase: Phase, signal: AbortSignal): (progress: SyncProgress) => void {
    const meter = new PaceMeter();
    let committed: number | undefined;
    return (progress) => {
      if (progress.totalBytes === 0) return;
      if (!signal.aborted) this.phase = phase;
      this.problem = null;
      this.progress = progress;
      this.pace = meter.measure(progress);
      if (progress.stages.committed.slot === committed) return;
      committed = progress.stages.committed.slot;
      void this.#readStatus();
    };
  }

  /** In turn, so that an older status never replaces a newer one. A failure here fails the run too, which reports it. */
  #readStatus(): Promise<void> {
    return (this.#reading = this.#reading.then(async () => {
      this.status = (await this.#client?.status().catch(() => null)) ?? this.status;
    }));
  }

  /** Being offline is an ordinary state; a source that answers with bad bytes is not. */
  async #explain(error: unknown): Promise<Phase> {
    const problem = problemOf(error);
    await this.#readStatus();
    const unreachable = problem.kind === 'source' && (await probeSource(this.profile.source)) === 'unreachable';
    // The client names each source that failed, and here there is only one.
    this.problem = { ...problem, message: sentence(problem.message.replace(`${this.profile.source}: `, '')) };
    return unreachable ? 'unreachable' : 'failed';
  }
}
