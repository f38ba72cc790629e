// One open store: its status, what is wrong with it, its wallets, and the jobs that change it.
import { same } from '../base/same';
import { PerdixError } from '../base/errors';
import { Observable } from '../base/observable';
import { Turns } from '../base/turns';
import type { Client } from '../client/client-api';
import type { Controls, SourceOptions, StartFrom } from '../sync/sync-api';
import { provisionalStart } from '../sync/chain-state';
import type { Status } from '../protocol/types';
import type { OpenRecords } from '../records/records';
import { abbreviate } from '../wallet/shown';
import type { Wallets } from '../wallet/wallet-api';
import { Follower, type SyncPhase } from './follower';
import { sameSync, type Profile, type ProfileChange } from './settings';
import { Task } from './task';
import { clientForWallets } from './wallets-client';
import { watchList, type WatchedId, type WatchList } from './watch-list';

export type Phase = 'opening' | 'unopened' | 'mending' | SyncPhase;

export interface SessionState {
  profile: Profile;
  phase: Phase;
  status: Status | null;
  /** Why the store did not open, or null. */
  error: unknown;
  /** What the store itself suffers from, whichever call met it. */
  storeError: PerdixError | null;
  /** A switch of fork that happened while this session was open, until the user dismisses it. */
  rollback: Status['rollback'];
  /** Counts the changes to the store that its status does not show, such as a rescan's. */
  changes: number;
  closed: boolean;
}

export interface SessionHost {
  records: OpenRecords;
  openClient(): Promise<Client>;
  openWallets(client: Client, offerTo: () => SourceOptions): Wallets;
  /** Undefined for a start from genesis, and null if the profile names files that this tab does not have. */
  startOf(profile: Profile): StartFrom | undefined | null;
  /** Saves a change to the profile, and tells nobody. */
  save(change: ProfileChange): Promise<Profile>;
  /** Starts the sync afresh in every tab, unless it is paused. */
  restart(): Promise<void>;
  /** Something else has stopped the sync. The saved profile says what comes next. */
  interrupted(): void;
  /** The profile or the store has changed in a way that the sync does not report, so every tab should look again. */
  changed(): void;
}

/** A wallet that watches an ID, named after it. */
export const watchingWallet = ({ id, gap }: WatchedId) => ({ name: abbreviate(id, 6), owner: id, gap });

export const isWorking = (phase: Phase) => ['connecting', 'syncing', 'raising', 'mending', 'stopping'].includes(phase);

export class Session extends Observable<SessionState> {
  /** They are kept apart from the chain data, and can be reached without it. */
  readonly wallets: Wallets;
  readonly sync: Follower;
  readonly mend = new Task((controls) => this.#perform((options) => this.client.mend(options), controls));
  readonly rescan = new Task((controls) => this.#perform((options) => this.#rescan(options), controls));

  readonly #host: SessionHost;
  readonly #opening = Promise.withResolvers<Client>();
  readonly #readings = new Turns();
  #client: Client | null = null;
  #isOpen = false;
  /** The wallets have changed while the snapshot was being read. */
  #restartsOnceBegun = false;

  constructor(profile: Profile, host: SessionHost) {
    const unread = { status: null, error: null, storeError: null, rollback: null };
    super({ ...unread, profile, phase: 'opening', changes: 0, closed: false });
    this.#host = host;
    const store = { client: () => this.client, status: () => this.state.status, opened: this.#opening.promise };
    this.wallets = host.openWallets(clientForWallets(store), () => ({ sources: this.state.profile.sources }));
    this.sync = new Follower({
      plan: () => ({ ...this.state, client: this.client, startFrom: host.startOf(this.state.profile) }),
      idsToWatch: async () => (await this.#watchList()).wanted,
      readStatus: () => this.readStatus(),
      isMending: () => this.mend.state.running,
      // A sync mends what it finds damaged. It shows nothing about the memory that a query needs.
      caughtUp: () => {
        if (this.state.storeError?.trouble === 'damaged') this.#recovered();
        void this.wallets.names.keepUp({ sources: this.state.profile.sources });
      },
      failed: (error) => this.report(error),
      interrupted: () => host.interrupted(),
    });
    for (const job of [this.sync, this.mend]) job.subscribe(() => this.#showPhase());
  }

  get client(): Client {
    if (!this.#client) throw new PerdixError('storage', 'The chain data is not open.');
    return this.#client;
  }

  async open(): Promise<void> {
    try {
      this.#client = await this.#host.openClient();
      this.#opening.resolve(this.#client);
      // The status that comes with a commit is not used, because it may overtake one that is being read.
      this.#client.subscribe(() => void this.readStatus());
      this.set({ status: await this.#client.status() });
      const profile = await this.#turnWatchedIntoWallets();
      await this.#release((await this.#watchList()).unused);
      await this.restart(profile);
      this.#isOpen = true;
    } catch (error) {
      this.report(error);
      this.set({ error });
      // An evicted store is open and empty, and waits for the user's word to fill again.
      this.#isOpen = this.#client !== null && this.state.storeError?.trouble === 'evicted';
    }
    this.#showPhase();
  }

  /** Stops the sync in every tab, and starts it afresh unless `profile` is paused. */
  async restart(profile: Profile): Promise<void> {
    await this.sync.stop();
    this.#take(profile);
    if (!this.#client) return;
    this.#recovered();
    if (profile.paused) await this.refresh().then(() => this.sync.pause());
    else this.sync.start();
  }

  /** Takes the profile as it was saved. A sync that already fits it is left alone. */
  async adopt(profile: Profile): Promise<void> {
    const { running, phase } = this.sync.state;
    const isInterrupted = phase === 'stopping' && !profile.paused;
    if (!sameSync(profile, this.state.profile) || !(running || isInterrupted)) return this.restart(profile);
    this.#take(profile);
    // A query that runs out of memory stops the sync too. A refresh would ask it again, and so on for ever.
    if (running) await this.refresh();
    else this.sync.start();
  }

  /** Stops every job, in every tab. */
  async stop(): Promise<void> {
    await Promise.all([this.sync.stop(), this.mend.stop(), this.rescan.stop()]);
  }

  /** Stops nothing: the jobs go on for other tabs, and end with the last of them. */
  async close(): Promise<void> {
    const client = this.#client;
    this.sync.leave();
    this.#client = null;
    this.#isOpen = false;
    this.set({ closed: true });
    this.#showPhase();
    await this.wallets.close();
    await client?.close();
  }

  /** A `wallet` store's sync names the accounts to keep, so it starts again if `work` changes them. */
  async changeWallets<Result>(work: () => Promise<Result>): Promise<Result> {
    if (this.state.profile.keeping !== 'wallet' || !this.#client) return work();
    const { wanted: before, unused } = await this.#watchList();
    const result = await work();
    const { wanted } = await this.#watchList();
    if (this.state.storeError || same(wanted, before)) return result;
    // A restart would read the snapshot again from its first byte, and no block is taken before that has ended.
    this.#restartsOnceBegun = !this.state.status && this.state.profile.startFrom !== undefined;
    if (this.#restartsOnceBegun) return result;
    await this.#host.restart();
    const kept = new Set(wanted.map(({ id }) => id));
    await this.#release([...before.map(({ id }) => id), ...unused].filter((id) => !kept.has(id)));
    await this.refresh();
    return result;
  }

  /** Has every view ask again. */
  async refresh(): Promise<void> {
    await this.readStatus();
    this.set({ changes: this.state.changes + 1 });
  }

  /** In turn, so that an older status never replaces a newer one. */
  readStatus(): Promise<void> {
    return this.#readings.take(async () => {
      try {
        const status = await this.client.status();
        const [was, is] = [this.state.status?.rollback, status?.rollback ?? null];
        const hasSwitched = was !== undefined && (was?.toSlot !== is?.toSlot || was?.blocks !== is?.blocks);
        const hasProofEnded = this.state.status?.start?.state === 'provisional' && status && !provisionalStart(status);
        this.set({ status, ...(hasSwitched && { rollback: is }) });
        if (hasProofEnded && status.start?.state === 'disproven') this.sync.frontDropped();
        if (hasProofEnded && status.keeping === 'wallet') await this.#fillHistories();
      } catch (error) {
        return this.report(error);
      }
      if (this.state.status && this.state.profile.startFrom) await this.#began();
    });
  }

  /** Call with every failure of the client, since some say what is wrong with the whole store. */
  report(error: unknown): void {
    if (!(error instanceof PerdixError) || !error.trouble || error.trouble === 'conwayGenesis') return;
    this.set({ storeError: error, ...(error.trouble === 'evicted' && { status: null }) });
  }

  dismissRollback(): void {
    this.set({ rollback: null });
  }

  /** The store exists, so the profile's snapshot has served. A tab that lacked its files can now join the sync. */
  async #began(): Promise<void> {
    // If this cannot be saved, it is tried again with the next status.
    await this.#record({ startFrom: undefined }).catch(() => {});
    // A restart reads the status, so it cannot be waited for here.
    if (this.#restartsOnceBegun) void this.#host.restart();
    else if (this.sync.state.needsFiles) this.sync.start();
    this.#restartsOnceBegun = false;
  }

  /** The proof brings every history, but for a wallet that was added in its last moments. */
  async #fillHistories(): Promise<void> {
    if ((await this.client.watched()).some(({ missingBefore }) => missingBefore !== null)) this.rescan.start();
  }

  /** Forgets a trouble. If it is still there, the next call meets it. */
  #recovered(): void {
    if (this.state.storeError) this.set({ storeError: null, changes: this.state.changes + 1 });
  }

  #showPhase(): void {
    if (!this.#isOpen) return this.set({ phase: this.state.error ? 'unopened' : 'opening' });
    this.set({ phase: this.mend.state.running ? 'mending' : this.sync.state.phase });
  }

  /** A rescan that the profile records is joined if another tab runs it, and resumed if none does. */
  #take(profile: Profile): void {
    this.set({ profile });
    if (profile.rescanning && this.#client && this.state.status) this.rescan.start();
  }

  async #watchList(): Promise<WatchList> {
    if (this.state.profile.keeping !== 'wallet') return { wanted: [], unused: [] };
    return watchList(await this.wallets.list(), this.#host.records, this.state.status?.network);
  }

  /** An ID that stays watched only costs time, so a failure here does not matter. */
  async #release(ids: string[]): Promise<void> {
    if (ids.length === 0 || !this.state.status) return;
    const watched = await this.client.watched().catch(() => []);
    await Promise.allSettled(watched.filter(({ id }) => ids.includes(id)).map(({ id }) => this.client.unwatch(id)));
  }

  /** Resolves with the profile, from which the IDs of its set-up are then gone. */
  async #turnWatchedIntoWallets(): Promise<Profile> {
    const { profile } = this.state;
    if (profile.watch.length === 0) return profile;
    for (const owner of profile.watch) {
      await this.wallets.watch(watchingWallet(owner)).catch((error: unknown) => {
        // An `input` error means that it is here already, or that no store could watch it.
        if (PerdixError.from(error).kind !== 'input') throw error;
      });
    }
    return this.#host.save({ watch: [] });
  }

  /** The profile records it for as long as it runs, so that other tabs show it, and a reload does not end it. */
  async #rescan(options: SourceOptions & Controls) {
    if (!this.state.profile.rescanning) await this.#record({ rescanning: true }).then(() => this.#host.changed());
    try {
      return await this.client.rescan(options);
    } finally {
      if (!this.state.closed) await this.#record({ rescanning: undefined });
    }
  }

  /** Only `change` is taken over. Any other difference in the saved profile must still reach `adopt` as one. */
  async #record(change: ProfileChange): Promise<void> {
    await this.#host.save(change);
    this.set({ profile: { ...this.state.profile, ...change } });
  }

  async #perform<Result>(job: (options: SourceOptions & Controls) => Promise<Result>, controls: Controls) {
    try {
      const result = await job({ sources: this.state.profile.sources, ...controls });
      await this.readStatus();
      this.#recovered();
      if (!this.state.closed) this.#host.changed();
      return result;
    } catch (error) {
      await this.refresh();
      this.report(error);
      throw error;
    }
  }
}
