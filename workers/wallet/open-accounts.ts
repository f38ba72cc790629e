// The accounts that are held in memory, and a `wallet` store's list of what to keep, both in step with the saved wallets.
import { PerdixError } from '../base/errors';
import { identitiesOf } from '../network/identity';
import type { ChainParameters } from '../protocol/ledger-types';
import type { Status } from '../protocol/types';
import { OpenAccount, type AccountHost } from './account';
import { WalletError } from '../base/wallet-errors';
import { carryRecordsOver } from './former-network';
import { scopeOf } from './saved';
import { sweepLeftovers } from './spending/leftovers';
import { hasUnsettled, sentIn } from './spending/sent-records';
import type { AccountInfo, PendingTransaction, WalletInfo } from './wallet-api';

export function accountIn(wallet: WalletInfo, index: number): AccountInfo {
  const account = wallet.accounts.find((other) => other.index === index);
  if (account) return account;
  throw new WalletError('noSuchWallet', `This wallet has no account number ${index}.`);
}

export class OpenAccounts {
  readonly #host: Required<AccountHost>;
  readonly #opening = new Map<string, Promise<OpenAccount>>();
  /** The gap with which the store was told to watch each owner. */
  readonly #watched = new Map<string, number>();

  /** Once for each launch. */
  #sweeping: Promise<void> | undefined;

  /** `host.widen` need only save the gap. */
  constructor(host: Required<AccountHost>) {
    this.#host = host;
  }

  get(wallet: WalletInfo, index: number): Promise<OpenAccount> {
    const name = `${wallet.id}/${index}`;
    let opening = this.#opening.get(name);
    if (!opening) {
      this.#opening.set(name, (opening = this.open(wallet, accountIn(wallet, index), { watch: true })));
      opening.catch(() => this.#opening.delete(name));
    }
    return opening;
  }

  /** An account that is not held: whoever asked for it refreshes it. */
  async open(wallet: WalletInfo, info: AccountInfo, { watch }: { watch: boolean }): Promise<OpenAccount> {
    const status = await this.#host.client.status();
    if (!status) throw new PerdixError('input', 'There is no chain yet in which to look for this wallet. Sync first.');
    if (watch && status.keeping === 'wallet') await this.#watch(info);
    const widen: AccountHost['widen'] = async (before, index, gap) => {
      const after = await this.#host.widen(before, index, gap);
      if ((await this.#host.client.status())?.keeping === 'wallet') await this.#watch(accountIn(after, index));
      return after;
    };
    const host = { ...this.#host, ...(watch ? { widen } : { widen: undefined, copies: undefined }) };
    await Promise.all([host.tokens.follow(status), host.contacts.follow(status)]);
    await carryRecordsOver(host.records, status.network, wallet.id, info.index);
    return OpenAccount.open(host, wallet, info, status);
  }

  /**
   * `wallets` are all that there are, or with `only` the one of that id, unless it is gone. One account's failure does not
   * hold up the others. It is thrown at the end.
   */
  async follow(wallets: WalletInfo[], only?: string): Promise<void> {
    const status = await this.#host.client.status();
    if (!status) this.#watched.clear();
    const kept = status?.keeping === 'wallet' ? wallets.flatMap(({ accounts }) => accounts) : [];
    const watching = await Promise.allSettled(kept.map((info) => this.#watch(info)));
    let parameters: Promise<ChainParameters> | undefined;
    const byId = new Map(wallets.map((wallet) => [wallet.id, wallet]));
    const followed = [...this.#opening].filter(([name]) => only === undefined || name.startsWith(`${only}/`));
    const refreshing = followed.map(async ([name, opening]) => {
      const account = await opening.catch(() => null);
      const wallet = account && byId.get(account.wallet.id);
      const info = wallet?.accounts.find(({ index }) => index === account?.info.index);
      if (!account) return;
      if (status) account.density = status.density;
      if (!wallet || !info || info.owner !== account.info.owner) return void this.#opening.delete(name);
      account.follow(wallet, info);
      if (status) await account.refresh(() => (parameters ??= this.#host.client.parameters()));
    });
    const shared = [this.#host.tokens.follow(status), this.#host.contacts.follow(status)];
    this.#sweeping ??= sweepLeftovers(this.#host.records).catch(() => {});
    const opening = status && this.#openUnsettled(wallets, status.network);
    const outcomes = [...watching, ...(await Promise.allSettled([...refreshing, opening, ...shared, this.#sweeping]))];
    const failure = outcomes.find((outcome) => outcome.status === 'rejected');
    if (failure) throw failure.reason;
  }

  /** Newest first. It is complete once `follow` has run. */
  async pending(): Promise<PendingTransaction[]> {
    const opened = await Promise.allSettled(this.#opening.values());
    return opened
      .flatMap((outcome) => (outcome.status === 'fulfilled' ? [outcome.value] : []))
      .flatMap((account) => account.spending.sent().map((sent) => ({ account, sent })))
      .filter(({ sent }) => sent.state === 'pending')
      .sort((left, right) => right.sent.sentAt - left.sent.sentAt);
  }

  /** Lets a `wallet` store drop the transactions of a removed wallet, unless one of the `others` needs them. */
  async release(removed: WalletInfo, others: () => Promise<WalletInfo[]>): Promise<void> {
    const { client } = this.#host;
    if ((await client.status())?.keeping !== 'wallet') return;
    const needed = new Set((await others()).flatMap(({ accounts }) => accounts.map(({ owner }) => owner)));
    for (const { id } of await client.watched()) {
      if (needed.has(id) || !removed.accounts.some(({ owner }) => owner === id)) continue;
      this.#watched.delete(id);
      await client.unwatch(id);
    }
  }

  /** An open account runs its outbox. So each that has a payment to offer, or to offer after a rollback, is opened. */
  async #openUnsettled(wallets: WalletInfo[], network: Status['network']): Promise<void> {
    const closed = wallets
      .flatMap((wallet) => wallet.accounts.map(({ index }) => ({ wallet, index })))
      .filter(({ wallet, index }) => !this.#opening.has(`${wallet.id}/${index}`));
    if (closed.length === 0) return;
    const payments = sentIn(this.#host.records);
    const scopes = new Set(await payments.names());
    const opening = closed.map(async ({ wallet, index }) => {
      for (const identity of identitiesOf(network)) {
        const scope = scopeOf(wallet.id, index, identity);
        if (scopes.has(scope) && (await hasUnsettled(payments, scope))) await this.get(wallet, index);
      }
    });
    await Promise.all(opening);
  }

  async #watch({ owner, gap }: AccountInfo): Promise<void> {
    if (gap <= (this.#watched.get(owner) ?? 0)) return;
    await this.#host.client.watch(owner, { gap });
    this.#watched.set(owner, gap);
  }
}
