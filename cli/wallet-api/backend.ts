// What the routes answer from: the wallets, and a sync that keeps their store at the tip.
import { PerdixError, Rerun, Turns } from '../../workers/base';
import { momentOf, provisionalNote, staleTipWarning } from '../../workers/client';
import type { ChainParameters, Status } from '../../workers/protocol';
import { isRecordFault } from '../../workers/records';
import { isCutOff } from '../../workers/session';
import type { SourceOptions, SyncOptions, SyncResult } from '../../workers/sync';
import type { Account, Wallets } from '../../workers/wallet';
import { News } from '../output/news';
import { warn } from '../output/progress';
import { hasCode } from './errors';
import { percent } from './shapes';

export class Backend {
  readonly wallets: Wallets;
  readonly sources: SourceOptions;
  /** Resolves once the store has its network, and so can answer. */
  readonly opened: Promise<void>;
  /** Resolves when the sync is stopped, or has no source left. */
  readonly ended: Promise<SyncResult>;
  /** What every reply must say while the store is provisional. It is known before `opened` resolves. */
  provisionalNote: string | undefined;

  readonly #signal: AbortSignal;
  readonly #news = new News();
  readonly #spenders = new Map<string, Turns>();
  readonly #upkeep = new Rerun(async () => {
    if (!this.#signal.aborted) await this.#refreshAll().catch(this.#complain);
  });
  /** What has been said of damaged records, so that each is named once. */
  #named = new Set<string>();
  #isCutOff = false;
  /** The tip's height when the sync first caught up with a source. */
  #caughtUpAt: number | undefined;
  #rescan: Promise<unknown> | undefined;
  #lastComplaint = '';

  constructor(wallets: Wallets, options: SyncOptions & { signal: AbortSignal }) {
    const { client } = wallets;
    this.wallets = wallets;
    this.sources = { sources: options.sources };
    this.#signal = options.signal;
    let open!: (status: Status) => void;
    this.opened = new Promise((resolve) => {
      open = ({ start }) => {
        const note = provisionalNote(start);
        if (note && !this.provisionalNote) warn(note);
        this.provisionalNote = note;
        resolve();
      };
    });
    client.status().then((status) => status && open(status), this.#complain);
    void this.opened.then(() => this.keepUp());

    client.subscribe((status) => {
      open(status);
      this.keepUp();
    });
    const onCaughtUp = (result: SyncResult) => {
      this.#news.tell(result);
      if (this.#news.outcome) this.#caughtUpAt ??= result.tip?.height ?? 0;
      this.#isCutOff = result.sources !== undefined && isCutOff(result.sources);
      open(result);
      void wallets.names.keepUp(this.sources);
    };
    const onProgress = this.#news.tellProgress.bind(this.#news);
    this.ended = client.sync({ ...options, follow: true, onCaughtUp, onProgress });
  }

  /** As of the store's last commit. */
  async account(id: string): Promise<Account> {
    const account = await this.wallets.account(id);
    await account.refresh();
    return account;
  }

  /** One spending of a wallet at a time, so that two never choose the same outputs. */
  inTurn<T>(id: string, spend: (account: Account) => Promise<T>): Promise<T> {
    const turns = this.#spenders.get(id) ?? new Turns();
    this.#spenders.set(id, turns);
    return turns.take(async () => spend(await this.account(id)));
  }

  /** Progress is the part of the chain's age that is validated. `missingBefore` is where a rescan has yet to reach. */
  state(parameters: ChainParameters, missingBefore: number | null = null) {
    if (this.#isCutOff) return { status: 'not_responding' };
    const reachedTip = this.#caughtUpAt !== undefined && (parameters.tip?.height ?? 0) >= this.#caughtUpAt;
    if (reachedTip && !staleTipWarning(parameters) && missingBefore === null) return { status: 'ready' };
    const timeOf = (slot: number) => momentOf(slot, parameters).time;
    const covered = timeOf(parameters.tip?.slot ?? 0) - timeOf(missingBefore ?? 0);
    const age = Math.max(Date.now() - parameters.startTime, 1);
    return { status: 'syncing', progress: percent(Math.min(Math.max(covered / age, 0), 0.9999)) };
  }

  /** Soon brings every wallet up to the tip, which also offers its pending transactions again. */
  keepUp(): void {
    this.#upkeep.ask();
  }

  /** Names each record that has become damaged on standard error. */
  async #reportDamage(): Promise<void> {
    const messages = new Set((await this.wallets.damaged()).map(({ message }) => message));
    for (const message of messages) if (!this.#named.has(message)) warn(message);
    this.#named = messages;
  }

  /** The first account of each wallet, but for one that a damaged record keeps shut, or that has just been deleted. */
  async accounts(open: (id: string) => Promise<Account>): Promise<Account[]> {
    await this.#reportDamage().catch(this.#complain);
    const opening = (await this.wallets.list()).map(({ id }) =>
      open(id).catch((thrown: unknown) => {
        if (isRecordFault(thrown) || hasCode(thrown, 'noSuchWallet')) return [];
        throw thrown;
      }),
    );
    return (await Promise.all(opening)).flat();
  }

  async #refreshAll(): Promise<void> {
    await this.wallets.refresh();
    this.rescanFor(await this.accounts((id) => this.wallets.account(id)));
  }

  /** Starts a rescan if one of the accounts lacks history, unless one is running. */
  rescanFor(accounts: Account[]): void {
    const summaries = accounts.map((account) => account.summary());
    // The proof brings the history that a provisional store lacks.
    if (this.provisionalNote) return;
    if (this.#rescan || summaries.every((it) => it.missingBefore === null && !it.mayLackTransactions)) return;
    this.#rescan = this.wallets.client
      .rescan({ ...this.sources, signal: this.#signal })
      .catch(this.#complain)
      .finally(() => (this.#rescan = undefined));
  }

  readonly #complain = (thrown: unknown) => {
    const { message } = PerdixError.from(thrown);
    if (message !== this.#lastComplaint && !this.#signal.aborted) warn(message);
    this.#lastComplaint = message;
  };
}
