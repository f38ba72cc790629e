// A session (workers/session/session.ts), as components read it.
import { PerdixError } from '../../workers/base';
import { chainWarnings, provisionalStart, type Client } from '../../workers/client';
import {
  isWorking,
  reachOf,
  type FollowerState,
  type Session as PlainSession,
  type SessionState,
} from '../../workers/session';
import type { MendResult, SyncResult } from '../../workers/sync';
import { problemIfAny, problemOf, type Problem } from '../lib/problem';
import { stretchOf } from '../lib/stretch';
import { now } from './clock';
import { LastReach } from './last-reach.svelte';
import { Reactive } from './reactive.svelte';
import { Task } from './task.svelte';
import { WalletsState } from './wallets.svelte';

class Sync extends Reactive<FollowerState> {
  readonly problem = $derived(problemIfAny(this.error));
}

export class Session extends Reactive<SessionState> {
  readonly wallets: WalletsState;
  readonly sync: Sync;
  readonly mend: Task<MendResult>;
  readonly rescan: Task<SyncResult>;
  readonly #plain: PlainSession;
  readonly #syncReach: LastReach;
  readonly #proofReach: LastReach;
  /** The chain's bytes, by the sync's last report. Zero if there is none, or if it was a raise's. */
  #syncTotal = 0;

  /** Why the store did not open. */
  readonly problem = $derived(problemIfAny(this.error));
  /** True until the store has opened or has failed to, and again once it is closed. */
  readonly opening = $derived(this.phase === 'opening');
  readonly working = $derived(isWorking(this.phase));
  readonly ticker = $derived(this.status?.network.name === 'mainnet' ? 'ADA' : 'tADA');

  /** The snapshot on which every figure rests, until its proof has ended. */
  readonly provisional = $derived(provisionalStart(this.status));
  /** The snapshot from which the store is to begin, for as long as there is no store. */
  readonly importing = $derived(this.status || this.opening || this.problem ? undefined : this.profile.startFrom);

  /** What the store itself suffers from. */
  readonly trouble = $derived.by(() => {
    const damage = this.status?.damage;
    return problemIfAny(this.storeError ?? (damage ? new PerdixError('storage', damage, 'damaged') : null));
  });

  /** Changes whenever the answer to a query may have. */
  readonly revision = $derived(
    [
      this.status?.tip?.hash,
      this.status?.validation,
      this.status?.damage,
      this.status?.start?.state,
      this.changes,
    ].join(),
  );

  /** Like `revision`, but most new blocks leave it as it is. */
  readonly coarseRevision = $derived(
    [this.status && stretchOf(this.status), this.status?.damage, this.status?.start?.state, this.changes].join(),
  );

  constructor(plain: PlainSession) {
    super(plain);
    this.#plain = plain;
    this.sync = new Sync(plain.sync);
    this.mend = new Task(plain.mend);
    this.rescan = new Task(plain.rescan);
    this.wallets = new WalletsState(plain.wallets, this);
    plain.subscribe(() => plain.state.closed && this.wallets.close());
    this.#syncReach = new LastReach(plain.state.profile.store, 'sync');
    this.#proofReach = new LastReach(plain.state.profile.store, 'proof');
    for (const source of [plain, plain.sync]) source.subscribe(() => this.#noteReach());
  }

  /** How far the sync has come, while it has much to do or is paused short of the tip. Otherwise null. */
  get syncFraction(): number | null {
    if (this.sync.progress) return reachOf(this.sync.progress).fraction;
    return this.phase === 'paused' ? this.#syncReach.fraction : null;
  }

  /** How far the proof has come. It goes by bytes, and by slots until a source has told how many bytes there are. */
  get proofFraction(): number {
    const { provisional } = this;
    return this.#proofReach.fraction ?? (provisional ? provisional.provenToSlot / Math.max(provisional.slot, 1) : 0);
  }

  #noteReach(): void {
    const { phase, status } = this.#plain.state;
    const { progress, proof } = this.#plain.sync.state;
    if (phase === 'opening' || phase === 'unopened') return;
    if (progress) {
      const { fraction, total } = reachOf(progress);
      this.#syncReach.fraction = fraction;
      this.#syncTotal = this.#plain.sync.state.phase === 'raising' ? 0 : total;
    } else if (phase === 'done' || !status) {
      this.#syncReach.fraction = null;
      this.#syncTotal = 0;
    } else if (this.#syncTotal > 0) {
      // A sync that is stopped saves more after its last report.
      this.#syncReach.fraction = Math.min(status.chainBytes / this.#syncTotal, 1);
    }
    if (proof?.totalBytes) this.#proofReach.fraction = reachOf(proof).fraction;
    else if (!provisionalStart(status)) this.#proofReach.fraction = null;
  }

  get client(): Client {
    return this.#plain.client;
  }

  warning(kind: 'staleTip' | 'lowDensity'): string | undefined {
    return this.status ? chainWarnings(this.status, now()).find((found) => found.kind === kind)?.message : undefined;
  }

  /** Call with every failure of the client, since some say what is wrong with the whole store. */
  report(error: unknown): Problem {
    this.#plain.report(error);
    return problemOf(error);
  }

  changeWallets = <Result>(work: () => Promise<Result>) => this.#plain.changeWallets(work);
  dismissRollback = () => this.#plain.dismissRollback();
  close = () => this.#plain.close();
}
