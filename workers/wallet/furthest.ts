// Keeps funds in view that an account has once shown. They can come to lie beyond its gap: a search without history
// reaches further than the one after a rescan or in a new store, and a rollback makes keys unused again.
import { same } from '../base/same';
import type { KeyPath } from '../protocol/account-types';
import type { Client } from '../client/client-api';
import type { OpenRecords } from '../records/records';
import { unlessFault } from '../records/table';
import type { Contents } from './book/book';
import type { Update } from './book/update';
import { furthestIn, type SavedFurthest } from './saved';
import { LARGEST_GAP } from '../protocol/limits';

const chainOf = ({ purpose, role }: KeyPath) => `${purpose}/${role}`;

export class Furthest {
  readonly #records: OpenRecords;
  #saved: SavedFurthest;
  /** For each chain, the index after the last used key. */
  #next: Map<string, number> | undefined;

  private constructor(records: OpenRecords, saved: SavedFurthest) {
    this.#records = records;
    this.#saved = saved;
  }

  static async load(records: OpenRecords, scope: string): Promise<Furthest> {
    const saved = await furthestIn(records).get(scope).catch(unlessFault);
    return new Furthest(records, saved ?? { version: 1, scope, gap: 0, chains: {} });
  }

  /** `contents` are the book's after this update, which was asked for with `gap`. */
  async follow(update: Update, contents: Contents, gap: number): Promise<void> {
    const next = (update.takesBack ? undefined : this.#next) ?? new Map<string, number>();
    const { keys } = next === this.#next ? update : contents;
    if (next === this.#next && keys.size + update.spent.length === 0 && !update.relists) return;
    this.#next = next;
    for (const key of keys.values()) next.set(chainOf(key), Math.max(this.#nextOf(chainOf(key)), key.index + 1));

    // Whoever narrows the gap means to see less.
    const before = gap < this.#saved.gap ? [] : Object.entries(this.#saved.chains);
    const chains = Object.fromEntries(before.filter(([chain, { index }]) => index >= this.#nextOf(chain)));
    for (const { key, address } of contents.outputs.telling()) {
      if (key && key.index > (chains[chainOf(key)]?.index ?? -1)) chains[chainOf(key)] = { index: key.index, address };
    }
    const saved = { ...this.#saved, gap, chains };
    if (same(saved, this.#saved)) return;
    this.#saved = saved;
    // A full disk must not keep an account from showing its funds.
    await furthestIn(this.#records)
      .change(saved.scope, () => saved)
      .catch(() => {});
  }

  /** `gap`, or a wider one that reaches every such address that holds funds now. In a store that lags, none does yet. */
  async gapNeeded(client: Client, gap: number): Promise<number> {
    let needed = gap;
    for (const [chain, { index, address }] of Object.entries(this.#saved.chains)) {
      const reaching = Math.min(index + 1 - this.#nextOf(chain), LARGEST_GAP);
      if (reaching > needed && (await client.balance(address)).utxos > 0) needed = reaching;
    }
    return needed;
  }

  #nextOf(chain: string): number {
    return this.#next?.get(chain) ?? 0;
  }
}
