// One account on one network: its book, keys and labels, and what it has sent.
import { bech32, hex } from '@scure/base';
import { same } from '../base/same';
import type { AccountChanges, KeyPath } from '../protocol/account-types';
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
import { Book } from './book';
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

export interface AccountHost {
  client: Client;
  contacts: OpenContacts;
  vault: Vault;
  names: Names;
  records: OpenRecords;
  tokens: OpenTokens;
  offerTo: (() => SourceOptions) | undefined;
  /** Ends the offers of pending transactions. */
  closing: AbortSignal;
  /** An account now answers differently. If `saved`, other tabs should read the records again. */
  changed(saved: boolean): void;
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
  /** Of the last answer, with the gap that it was asked with. */
  #last: { cursor: string; gap: number } | undefined;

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
    const { total, held, outputs, transactions, present, missingBefore } = this.#book;
    return {
      total: String(total),
      lovelace: String(held.lovelace),
      rewardBalance: present.stake?.rewardBalance ?? '0',
      utxos: outputs.size,
      assets: held.assets,
      transactions: transactions.size,
      usedAddresses: this.#keys?.usedKeys ?? 0,
      unknownAddresses: present.unknownAddresses,
      missingBefore,
      ...(missingBefore !== null && present.mayLackAddresses && { mayLackAddresses: true }),
      ...(present.mayLackTransactions && { mayLackTransactions: true }),
    };
  }

  rows(query: RowQuery = {}) {
    const { offset = 0, limit = Infinity } = query;
    const filter = rowFilter(query, this.tokens, this.#host.names, this.#host.contacts.list());
    const all = filter ? this.#book.rows.filter((row) => filter(row, this.#labels.get(row.id))) : this.#book.rows;
    const end = Math.max(all.length - offset, 0);
    const page = all.slice(Math.max(end - limit, 0), end).reverse();
    const rows = page.map((row) => (this.#labels.has(row.id) ? { ...row, label: this.#labels.get(row.id) } : row));
    return { rows, total: all.length };
  }

  transaction(id: string) {
    return this.#book.transactions.get(id);
  }

  outputs() {
    return this.#book.outputs;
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
      this.#labels = new Map(labels);
      this.#changed(true);
    });
  }

  labelsWithoutRows() {
    if (this.#labels.size === 0) return [];
    const left = new Map(this.#labels);
    for (const { id } of this.#book.rows) left.delete(id);
    return Array.from(left, ([row, text]) => ({ row, text })).reverse();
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
      const [changes, saved] = await Promise.all([this.#changes(gap, parameters), labels]);
      const before = [this.parameters?.tip, [...this.#labels]];
      this.parameters = parameters;
      this.#labels = new Map(saved?.labels);
      let moved = this.#take(changes, gap) || !same([parameters.tip, [...this.#labels]], before);
      if (this.provisional && !provisional) moved = true;
      this.provisional = provisional;
      try {
        if (await this.#keepInView(changes, gap)) moved = true;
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

  async #changes(gap: number, { tip }: ChainParameters): Promise<AccountChanges> {
    const since = this.#last?.gap === gap ? this.#last.cursor : undefined;
    const changes = await this.#host.client.accountChanges(this.info.owner, { gap, since });
    // Before the book has them, so that no token is ever shown without its decimals.
    await this.tokens.keep(changes, tip?.hash);
    return changes;
  }

  /** Widens the gap if funds that were shown now lie beyond it. False if there was no need. */
  async #keepInView(changes: AccountChanges, gap: number): Promise<boolean> {
    if (!this.#furthest || !this.#host.widen) return false;
    await this.#furthest.follow(changes, this.#book.outputs.values(), gap);
    const needed = await this.#furthest.gapNeeded(this.#host.client, gap);
    if (needed === gap) return false;
    const wallet = await this.#host.widen(this.wallet, this.info.index, needed);
    this.follow(wallet, wallet.accounts.find(({ index }) => index === this.info.index) ?? this.info);
    const wider = await this.#changes(needed, this.parameters);
    this.#take(wider, needed);
    await this.#furthest.follow(wider, this.#book.outputs.values(), needed);
    return true;
  }

  #take(changes: AccountChanges, gap: number): boolean {
    this.#last = { cursor: changes.cursor, gap };
    if (changes.whole) {
      this.#book = new Book(changes, this.parameters, this.wallet.fresh ? this.wallet.createdAt : undefined);
      this.#keys = isAccountKey(this.info.owner) ? new KeyRing(changes.id, gap, this.parameters.networkId) : null;
    }
    this.#keys?.markUsed(changes);
    return changes.whole || this.#book.apply(changes, this.parameters);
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
