// The engine's answers to one refresh, gathered apart from the book. So the book goes from one state of the store to
// another at once, and a refresh that fails halfway leaves it as it was.
import type { AccountChanges, OwnOutput, UsedKey } from '../../protocol/account-types';
import { placeOf } from '../spending/places';
import type { TransactionList } from './transaction-list';

/** `since` is how long the history was after the answer that first had the key. A shorter history lacks the key. */
export type DatedKey = UsedKey & { since: number };

/** Of an answer, what describes the account as it is now. */
export type Present = Omit<AccountChanges, 'cursor' | 'whole' | 'step' | 'transactions' | 'keys' | 'created' | 'spent'>;

function presentOf(changes: AccountChanges): Present {
  const { id, kind, stake, genesis, reclaimed, unknownAddresses, rolledBack } = changes;
  const { missingBefore, mayLackAddresses, mayLackTransactions } = changes;
  const gaps = { missingBefore, mayLackAddresses, mayLackTransactions };
  return { id, kind, stake, genesis, reclaimed, unknownAddresses, rolledBack, ...gaps };
}

export class Update {
  cursor!: string;
  present!: Present;
  transactions: TransactionList;
  /** The book's keys stay if their `since` is at most this. */
  keysKept = Infinity;
  /** By hash. */
  readonly keys = new Map<string, DatedKey>();
  /** Whether `created` are all of the account's outputs, and replace the book's. */
  relists = false;
  readonly created = new Map<string, OwnOutput>();
  readonly spent: string[] = [];
  /** The tokens that the new transactions and outputs have. */
  readonly assets = new Set<string>();
  /** How many transactions and outputs the engine had to read. */
  work = 0;

  /** One string for each address, however many outputs it has. */
  readonly #addresses = new Map<string, OwnOutput>();

  /** `transactions` are the book's. */
  constructor(transactions: TransactionList) {
    this.transactions = transactions;
  }

  /** Whether some of what the book has is void. */
  get takesBack(): boolean {
    return this.keysKept !== Infinity;
  }

  add(changes: AccountChanges): this {
    const { whole, transactions, keys, created, spent } = changes;
    const { kept, relists } = changes.step!;
    this.cursor = changes.cursor;
    this.present = presentOf(changes);
    if (whole || kept < this.transactions.length) this.#dropKeysAfter(whole ? -1 : kept);
    this.transactions = this.transactions.spliced(kept, transactions);
    for (const key of keys) {
      if (!this.keys.has(key.hash)) this.keys.set(key.hash, { ...key, since: this.transactions.length });
    }
    if (relists) {
      this.relists = true;
      this.created.clear();
      this.spent.length = 0;
    }
    for (const place of spent) if (!this.created.delete(place)) this.spent.push(place);
    for (const output of created) this.created.set(placeOf(output), this.#sharingAddress(output));
    for (const { assets } of [...transactions, ...created]) for (const asset in assets) this.assets.add(asset);
    this.work += transactions.length + created.length + spent.length;
    return this;
  }

  #dropKeysAfter(length: number): void {
    this.keysKept = Math.min(this.keysKept, length);
    for (const [hash, { since }] of this.keys) if (since > length) this.keys.delete(hash);
  }

  #sharingAddress(output: OwnOutput): OwnOutput {
    const first = this.#addresses.get(output.address);
    if (!first) this.#addresses.set(output.address, output);
    else Object.assign(output, { address: first.address }, first.key && { key: first.key });
    return output;
  }
}
