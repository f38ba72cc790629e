// One account on one network: its book, keys and labels, and what it has sent.
import { bech32, hex } from '@scure/base';
import { same } from '../base/same';
import type { KeyPath } from '../protocol/account-types';
import { PerdixError } from '../base/errors';
import type { Client } from '../client/client-api';
import { provisionalStart } from '../client/provisional';
import type { Status } from '../protocol/types';
import type { SourceOptions } from '../sync/sync-api';
import { checkInputs } from '../base/check-inputs';
import { ACCOUNT_INPUTS } from './inputs';
import type { ChainParameters } from '../protocol/ledger-types';
import type { Names } from '../names/names-api';
import type { OpenRecords } from '../records/records';
import { unlessFault } from '../records/table';
import { Turns } from '../base/turns';
import type { Vault } from '../vault/vault-api';
import { partsOf } from './address';
import { Book } from './book/book';
import type { Copies } from './book/copies';
import { HistoryView, Searches } from './book/history-view';
import { Update } from './book/update';
import type { OpenContacts } from './contacts';
import { WalletError } from '../base/wallet-errors';
import { Furthest } from './furthest';
import { KeyRing } from './key-ring';
import { rowFilter } from './row-search';
import { labelsIn, scopeOf } from './saved';
import { createSpending } from './spending/spending';
import type { OpenTokens } from './tokens/open-tokens';
import { isAccountKey } from './typed';
import type { Account, AccountInfo, RowQuery, Summary, WalletInfo } from './wallet-api';

const LONGEST_LABEL = 500;
/** How many transactions or outputs the engine is asked for at a time. Each takes about 4 kB of its memory. */
const STEP = 2000;

export interface AccountHost {
  client: Client;
  contacts: OpenContacts;
  vault: Vault;
  names: Names;
  /** Grows whenever `names` may answer differently. */
  namesRevision(): number;
  records: OpenRecords;
  tokens: OpenTokens;
  offerTo: (() => SourceOptions) | undefined;
  /** Ends the offers of pending transactions. */
  closing: AbortSignal;
  /** An account now answers differently. If `saved`, other tabs should read the records again. */
  changed(saved: boolean): void;
  /** Absent for an account that is not saved. */
  copies?: Copies;
  /** Saves a wider gap for an account, and has the store watch it with that. Absent for one that is not saved. */
  widen?(wallet: WalletInfo, index: number, gap: number): Promise<WalletInfo>;
}

export class OpenAccount implements Account {
  wallet: WalletInfo;
  info: AccountInfo;
  parameters!: ChainParameters;
  density = { blocks: 0, expected: 0 };
  provisional: Status['start'] = null;
  revision = 0;
  readonly spending: ReturnType<typeof createSpending>;

  readonly #host: AccountHost;
  readonly #scope: string;
  readonly #turns = new Turns();
  #book!: Book;
  #keys: KeyRing | null = null;
  #furthest: Furthest | undefined;
  #labels = new Map<string, string>();
  #searches = this.#newSearches();

  private constructor(host: AccountHost, wallet: WalletInfo, info: AccountInfo, network: string) {
    this.wallet = wallet;
    this.info = info;
    this.#host = host;
    this.#scope = scopeOf(wallet.id, info.index, network);
    const changed = () => this.#changed(true);
    this.spending = createSpending({ ...host, account: this, scope: this.#scope, changed });
  }

  /** `status` is the client's. */
  static async open(host: AccountHost, wallet: WalletInfo, info: AccountInfo, status: Status): Promise<OpenAccount> {
    const account = new OpenAccount(host, wallet, info, status.network.identity);
    account.density = status.density;
    account.provisional = provisionalStart(status);
    if (host.widen && isAccountKey(info.owner)) account.#furthest = await Furthest.load(host.records, account.#scope);
    account.#book = new Book(await host.copies?.load(account.#scope), wallet.fresh ? wallet.createdAt : undefined);
    await account.refresh();
    return checkInputs(ACCOUNT_INPUTS, account);
  }

  get kind() {
    return this.#book.present.kind;
  }

  get tokens() {
    return this.#host.tokens;
  }

  get stake() {
    return this.#book.present.stake;
  }

  get rolledBack() {
    return this.#book.present.rolledBack;
  }

  summary(): Summary {
    const { total, contents, present, missingBefore } = this.#book;
    const { outputs, transactions } = contents;
    const { held } = outputs;
    return {
      total: String(total),
      lovelace: String(held.lovelace),
      rewardBalance: present.stake?.rewardBalance ?? '0',
      utxos: outputs.size,
      assets: held.assets,
      transactions: transactions.length,
      usedAddresses: this.#keys?.usedKeys ?? 0,
      unknownAddresses: present.unknownAddresses,
      missingBefore,
      ...(missingBefore !== null && present.mayLackAddresses && { mayLackAddresses: true }),
      ...(present.mayLackTransactions && { mayLackTransactions: true }),
    };
  }

  rows(query: RowQuery = {}) {
    return this.history().page(query);
  }

  history() {
    return new HistoryView(this.#book.rows, this.#labels, this.#searches);
  }

  transaction(id: string) {
    return this.#book.contents.transactions.find(id);
  }

  outputs() {
    return this.#book.contents.outputs.all();
  }

  addresses(query?: Parameters<Account['addresses']>[0]) {
    return this.#keys?.addresses(query) ?? { addresses: [], total: 0 };
  }

  freshAddress(options?: Parameters<Account['freshAddress']>[0]) {
    return this.#ring.fresh(options);
  }

  publicKey(path: KeyPath) {
    return this.#ring.publicKey(path);
  }

  pathOf(hash: string) {
    return this.#keys?.pathOf(hash);
  }

  owns(address: string): boolean {
    const { id, kind } = this.#book.present;
    if (kind === 'address') return address === id;
    if (this.#keys) return this.#keys.canSpendFrom(partsOf(address));
    const { payment, stake } = partsOf(address);
    if (kind === 'stake') return same(stake, partsOf(id).stake);
    const hash = hex.encode(bech32.decodeToBytes(id, false).bytes);
    return payment?.hash === hash && payment.script === id.startsWith('script');
  }

  async setLabel(row: string, typed: string): Promise<void> {
    const text = typed.trim();
    if ([...text].length > LONGEST_LABEL) {
      throw new PerdixError('input', `A label has at most ${LONGEST_LABEL} characters. Shorten it.`);
    }
    await this.#turns.take(async () => {
      const { labels } = await labelsIn(this.#host.records).change(this.#scope, (saved) => {
        const others = saved?.labels.filter(([labelled]) => labelled !== row) ?? [];
        return { version: 1 as const, scope: this.#scope, labels: text === '' ? others : others.concat([[row, text]]) };
      });
      this.#takeLabels(labels);
      this.#changed(true);
    });
  }

  labelsWithoutRows() {
    const labels = Array.from(this.#labels, ([row, text]) => ({ row, text }));
    return labels.filter(({ row }) => !this.#book.rows.has(row)).reverse();
  }

  /** Accounts that are refreshed together share one answer to `askParameters`. */
  refresh(askParameters = () => this.#host.client.parameters()): Promise<void> {
    return this.#turns.take(async () => {
      // This comes first, so that figures from the snapshot are never left without their mark. No store gains one later.
      const provisional = this.provisional && provisionalStart(await this.#host.client.status());
      // In this order, the book is never behind the tip by which a pending transaction is judged to have expired.
      const parameters = await askParameters();
      const { gap } = this.info;
      // Damaged labels must not hide the balance. `Wallets.damaged` names them.
      const labels = labelsIn(this.#host.records).get(this.#scope).catch(unlessFault);
      const [update, saved] = await Promise.all([this.#fetch(gap, parameters), labels]);
      const isNewTip = !same(parameters.tip, this.parameters?.tip);
      this.parameters = parameters;
      let moved = [this.#takeLabels(saved?.labels), this.#take(update, gap), isNewTip].includes(true);
      if (this.provisional && !provisional) moved = true;
      this.provisional = provisional;
      try {
        if (await this.#keepInView(update, gap)) moved = true;
        if (await this.spending.refresh()) moved = true;
      } finally {
        if (moved) this.#changed(false);
      }
    });
  }

  /** Takes the wallet's record as it is now saved. */
  follow(wallet: WalletInfo, info: AccountInfo): void {
    if (same(wallet, this.wallet)) return;
    this.wallet = wallet;
    this.info = info;
    this.revision++;
  }

  /** All that has changed since the book's last update, in as many steps as that takes. */
  async #fetch(gap: number, { tip }: ChainParameters): Promise<Update> {
    const { client, closing } = this.#host;
    const { cursor, transactions, outputs } = this.#book.contents;
    const ask = (since?: string) => client.accountChanges(this.info.owner, { gap, since, limit: STEP });
    const update = new Update(transactions);
    for (let asked: ReturnType<typeof ask> | undefined = ask(cursor); asked;) {
      const changes: Awaited<typeof asked> = await asked;
      if (changes.step?.more && closing.aborted) throw new PerdixError('input', 'The wallets are closed.');
      // The engine reads the next step while this one is packed.
      asked = changes.step?.more ? ask(changes.cursor) : undefined;
      update.add(changes);
    }
    const saved = this.#book.rows ? [] : [...transactions.assets(), ...Object.keys(outputs.held.assets)];
    // Before the book has them, so that no token is ever shown without its decimals.
    await this.tokens.keep([...(update.keysKept < 0 ? [] : saved), ...update.assets], tip?.hash);
    return update;
  }

  /** Widens the gap if funds that were shown now lie beyond it. False if there was no need. */
  async #keepInView(update: Update, gap: number): Promise<boolean> {
    if (!this.#furthest || !this.#host.widen) return false;
    await this.#furthest.follow(update, this.#book.contents, gap);
    const needed = await this.#furthest.gapNeeded(this.#host.client, gap);
    if (needed === gap) return false;
    const wallet = await this.#host.widen(this.wallet, this.info.index, needed);
    this.follow(wallet, wallet.accounts.find(({ index }) => index === this.info.index) ?? this.info);
    const wider = await this.#fetch(needed, this.parameters);
    this.#take(wider, needed);
    await this.#furthest.follow(wider, this.#book.contents, needed);
    return true;
  }

  #take(update: Update, gap: number): boolean {
    const isFirst = !this.#book.rows;
    const moved = this.#book.apply(update, this.parameters);
    const { contents } = this.#book;
    if (isAccountKey(this.info.owner) && (isFirst || update.takesBack)) {
      this.#keys = new KeyRing(update.present.id, gap, this.parameters.networkId);
      this.#keys.markUsed(contents.keys.values(), contents.outputs.telling());
    } else {
      this.#keys?.markUsed(update.keys.values(), update.created.values());
    }
    this.#host.copies?.follow(this.#scope, contents, update);
    return moved;
  }

  /** False if they are those that it has. */
  #takeLabels(labels: [row: string, text: string][] = []): boolean {
    if (same(labels, [...this.#labels])) return false;
    this.#labels = new Map(labels);
    this.#searches = this.#newSearches();
    return true;
  }

  #newSearches(): Searches {
    return new Searches(
      (query) => rowFilter(query, this.tokens, this.#host.names, this.#host.contacts.list()),
      () => [this.tokens.revision, this.#host.namesRevision(), this.#host.contacts.list()],
    );
  }

  #changed(saved: boolean): void {
    this.revision++;
    this.#host.changed(saved);
  }

  get #ring(): KeyRing {
    if (this.#keys) return this.#keys;
    throw new WalletError('noKeys', 'This wallet watches an address, and knows no keys from which to make others.');
  }
}
