// Finds a restored wallet's used accounts later, without its phrase or its password. A restore may come before the sync
// has reached those accounts, another app may begin to use one, and other networks have other ones. So the restore saves
// the public keys of the accounts that it would search, and they are looked for as the chain grows: the next few at each
// new tip, and all of them now and then.
import type { Client } from '../client/client-api';
import type { Status } from '../protocol/types';
import type { OpenRecords } from '../records/records';
import { unlessFault } from '../records/table';
import { chainWarnings, STALE_MS } from '../client/warnings';
import { usedAmong } from './discovery';
import { possibleAccountsIn, walletsIn, type SavedPossibleAccounts } from './saved';
import { canSign } from './signer';
import { STANDARD_GAP } from './typed';
import type { WalletInfo } from './wallet-api';
import { accountOf, withAccounts } from './wallet-info';

/** Apps hand out accounts in order, so these lowest ones that a wallet lacks are the likeliest to be paid next. */
const NEXT_ACCOUNTS = 5;
/** While a sync catches up, the wait after a full search is this many times what that search took. */
const REST_FACTOR = 20;
/** The least wait between full searches while blocks come one by one. */
const REST_AT_TIP_MS = 120_000;
/** A wallet that was up to date at its last visit opens first, and gets its full search after this wait. */
const REST_ON_OPENING_MS = 5000;

/** How far one wallet has been searched on one network. */
interface Progress {
  /** The tip at which its next accounts were last looked for. */
  nextAt?: string;
  /** The tip of its last full search. */
  full?: { edition: string; tipTime: number };
  /** When the next full search may start, by `performance.now()`: after a long stretch of chain, and after a short one. */
  due: { long: number; short: number };
}

/** What a search sees changes with the tip, and when a proof brings the history of emptied accounts. */
const editionOf = ({ tip, start }: Status) => `${tip?.hash} ${start?.state}`;

const dueAt = (time: number) => ({ long: time, short: time });

export class LateAccounts {
  readonly #client: Client;
  readonly #records: OpenRecords;
  readonly #searchAgain: () => void;
  /** By `WALLET/NETWORK`. */
  #progress = new Map<string, Progress>();
  #timer: ReturnType<typeof setTimeout> | undefined;

  /** `searchAgain` is called when a full search that was put off is due, since no further block may come. */
  constructor(client: Client, records: OpenRecords, searchAgain: () => void) {
    this.#client = client;
    this.#records = records;
    this.#searchAgain = searchAgain;
  }

  /** True if a wallet has gained accounts. With `only`, the wallets of other ids are left as they are. */
  async search(wallets: WalletInfo[], only?: string): Promise<boolean> {
    this.stop();
    const status = await this.#client.status();
    if (!status?.tip) return false;
    const edition = editionOf(status);
    const network = status.network.identity;
    const scopeOf = ({ id }: WalletInfo) => `${id}/${network}`;
    const scopes = new Set(wallets.map(scopeOf));
    const stays = (scope: string) => scopes.has(scope) || (only !== undefined && !scope.startsWith(`${only}/`));
    this.#progress = new Map([...this.#progress].filter(([scope]) => stays(scope)));

    let gained = false;
    for (const wallet of wallets) {
      let progress = this.#progress.get(scopeOf(wallet));
      if (!canSign(wallet) || (progress?.nextAt === edition && waitOf(progress, status) > 0)) continue;
      const saved = await possibleAccountsIn(this.#records).get(wallet.id).catch(unlessFault);
      if (!saved) {
        this.#progress.delete(scopeOf(wallet));
        continue;
      }
      progress ??= { due: dueAt(saved.searched.includes(network) ? performance.now() + REST_ON_OPENING_MS : 0) };
      this.#progress.set(scopeOf(wallet), progress);

      const isFull = waitOf(progress, status) === 0;
      const began = performance.now();
      if (await this.#addUsed(wallet, saved, status, isFull ? Infinity : NEXT_ACCOUNTS)) gained = true;
      progress.nextAt = edition;
      if (!isFull) continue;
      const now = performance.now();
      const rest = REST_FACTOR * (now - began);
      progress.full = { edition, tipTime: status.tipTime ?? 0 };
      progress.due = { long: now + rest, short: now + Math.max(rest, REST_AT_TIP_MS) };
      await this.#noteSearched(wallet, saved, status);
    }
    this.#planNext(status);
    return gained;
  }

  /** Call before an account is removed, or the next search would bring it back. */
  async leaveOut(wallet: string, index: number): Promise<void> {
    await possibleAccountsIn(this.#records)
      .change(wallet, (now) => now && { ...now, removed: [...new Set([...(now.removed ?? []), index])] })
      .catch(unlessFault);
  }

  /** Drops a search that was put off. */
  stop(): void {
    clearTimeout(this.#timer);
  }

  /** Looks at the first `count` accounts that the wallet lacks. True if it has gained any. */
  async #addUsed({ id, accounts }: WalletInfo, saved: SavedPossibleAccounts, status: Status, count: number) {
    const known = new Set([...accounts.map(({ index }) => index), ...(saved.removed ?? [])]);
    const others = saved.owners
      .map((owner, index) => accountOf(index, owner, STANDARD_GAP))
      .filter(({ index }) => !known.has(index))
      .slice(0, count);
    const used = new Set((await usedAmong(this.#client, status, others)).map(({ index }) => index));
    if (used.size === 0) return false;
    const found = others.filter(({ index }) => used.has(index));
    await walletsIn(this.#records).change(id, (now) => now && { ...now, accounts: withAccounts(now.accounts, found) });
    return true;
  }

  async #noteSearched({ id }: WalletInfo, saved: SavedPossibleAccounts, status: Status): Promise<void> {
    const network = status.network.identity;
    if (saved.searched.includes(network) || chainWarnings(status).some(({ kind }) => kind === 'staleTip')) return;
    await possibleAccountsIn(this.#records).change(
      id,
      (now) => now && { ...now, searched: [...now.searched, network] },
    );
  }

  #planNext(status: Status): void {
    const [first] = [...this.#progress.values()].sort((a, b) => waitOf(a, status) - waitOf(b, status));
    const wait = first ? waitOf(first, status) : Infinity;
    if (!first || wait === Infinity) return;
    this.#timer = setTimeout(() => {
      first.due = dueAt(0);
      this.#searchAgain();
    }, wait);
    // Under Node, this must not keep a program running.
    Object(this.#timer).unref?.();
  }
}

/** The milliseconds until a wallet's next full search. Infinity if the last one was at this tip. */
function waitOf({ full, due }: Progress, status: Status): number {
  if (full?.edition === editionOf(status)) return Infinity;
  const isLong = !full || Math.abs((status.tipTime ?? 0) - full.tipTime) > STALE_MS;
  return Math.max(0, (isLong ? due.long : due.short) - performance.now());
}
