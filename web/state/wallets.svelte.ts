// The wallet API as components read it. It follows the store's commits, so a wallet shows what is verified so far.
import { untrack } from 'svelte';
import { Rerun, same, Turns } from '../../workers/base';
import type { Names } from '../../workers/names';
import { watchingWallet } from '../../workers/session';
import type { Account, Contact, PendingTransaction, Tokens, WalletInfo, Wallets } from '../../workers/wallet';
import { addDemoWallet, DEMO, nameDemoHandles } from '../lib/demo';
import { problemOf, type Problem } from '../lib/problem';
import type { Viewer } from '../lib/route';

/** What it needs of the open network's `Session`. */
interface OpenNetwork {
  readonly revision: unknown;
  readonly coarseRevision: unknown;
  readonly profile: { store: string };
  changeWallets<Result>(work: () => Promise<Result>): Promise<Result>;
  report(error: unknown): Problem;
}

export class WalletsState {
  readonly api: Wallets;
  /** Oldest first. */
  list = $state.raw<WalletInfo[]>([]);
  /** Of all wallets, newest first. */
  pending = $state.raw<PendingTransaction[]>([]);
  /** Whether the list has been read, or has failed to be. */
  loaded = $state(false);
  /** Why what is shown may be out of date. */
  problem = $state.raw<Problem | null>(null);
  /** Counts changes to the list and to the open accounts. */
  revision = $state(0);

  readonly #session: OpenNetwork;
  readonly #ends: (() => void)[];
  readonly #refreshing = new Rerun(() => this.#refresh());
  readonly #countingPending = new Rerun(async () => void (this.pending = await this.api.pending()));
  readonly #listings = new Turns();
  /** A store in trouble says so to every other query too. */
  readonly #naming = new Rerun(() => this.api.names.refresh().catch(() => {}));
  #namesRevision = $state(0);

  constructor(api: Wallets, session: OpenNetwork) {
    this.api = api;
    this.#session = session;
    const unfollow = $effect.root(() => {
      $effect(() => {
        void session.revision;
        untrack(() => this.#refreshing.ask());
      });
      $effect(() => {
        void session.coarseRevision;
        untrack(() => this.#naming.ask());
      });
    });
    this.#ends = [unfollow, api.subscribe(() => this.#changed()), api.names.subscribe(() => this.#renamed())];
    if (session.profile.store === DEMO) {
      this.#listings.take(() => addDemoWallet(api)).catch((error: unknown) => void (this.problem = problemOf(error)));
    }
    void this.read();
  }

  /** Reading it subscribes to every change of a name. It is the same object each time, so derive what it answers. */
  get names(): Names {
    void this.#namesRevision;
    return this.api.names;
  }

  /** Reading it subscribes to every revision, as `AccountState.current` does. */
  get tokens(): Tokens {
    void this.revision;
    return this.api.tokens;
  }

  /** Reading it subscribes to every revision. */
  get contacts(): Contact[] {
    void this.revision;
    return this.api.contacts.list();
  }

  /** Resolves once `list` has every change that was made before the call. */
  read(): Promise<void> {
    return this.#listings.take(async () => {
      try {
        const list = await this.api.list();
        if (!same(list, this.list)) this.list = list;
      } catch (error) {
        this.problem = problemOf(error);
      }
      this.loaded = true;
    });
  }

  /** Changes a wallet. When it resolves, the list and the sync have both taken that in. */
  change<Result>(work: (api: Wallets) => Promise<Result>): Promise<Result> {
    return this.#session.changeWallets(async () => {
      const result = await work(this.api);
      await this.read();
      return result;
    });
  }

  /** Watches an ID under a name of its own. If a wallet has it already, that takes the gap. */
  watch(owner: Viewer): Promise<WalletInfo> {
    for (const { id, accounts } of this.list) {
      const known = accounts.find((account) => account.owner === owner.id);
      if (known) return this.change((api) => api.changeAccount(id, known.index, { gap: owner.gap }));
    }
    return this.change((api) => api.watch(watchingWallet(owner)));
  }

  /** Call as the session closes. */
  close(): void {
    this.#refreshing.cancel();
    this.#naming.cancel();
    for (const end of this.#ends.splice(0)) end();
  }

  #changed(): void {
    untrack(() => this.revision++);
    void this.read();
    this.#countingPending.ask();
  }

  /** A history is searched by names too, so the accounts are read again. */
  #renamed(): void {
    untrack(() => [this.#namesRevision++, this.revision++]);
  }

  async #refresh(): Promise<void> {
    try {
      await this.api.refresh();
      if (this.#session.profile.store === DEMO) await nameDemoHandles(this.api);
      this.problem = null;
    } catch (error) {
      this.problem = this.#session.report(error);
    }
  }
}

export class AccountState {
  readonly #wallets: WalletsState;
  readonly #account: Account;

  constructor(wallets: WalletsState, account: Account) {
    this.#wallets = wallets;
    this.#account = account;
  }

  /**
   * Reading it subscribes to every revision. It is the same object each time, so derive what it answers, as in
   * `$derived(account.current.summary())`, and never the account itself.
   */
  get current(): Account {
    void this.#wallets.revision;
    return this.#account;
  }
}
