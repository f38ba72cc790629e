// An account's transactions in the chain's order. A list never changes: a longer or shorter one shares its pages.
import type { AccountTransaction } from '../../protocol/account-types';
import { Page, PAGE_SIZE, printOf } from './page';

export class TransactionList {
  /** Oldest first. All but the last are full. */
  readonly pages: readonly Page[];
  readonly length: number;

  constructor(pages: readonly Page[] = []) {
    this.pages = pages;
    this.length = Math.max(pages.length - 1, 0) * PAGE_SIZE + (pages.at(-1)?.summary.count ?? 0);
  }

  /** The first `kept` of these, and then those that are `added`. */
  spliced(kept: number, added: AccountTransaction[]): TransactionList {
    if (kept === this.length && added.length === 0) return this;
    const pages = this.pages.slice(0, Math.floor(kept / PAGE_SIZE));
    const open = kept % PAGE_SIZE === 0 ? [] : this.pages[pages.length]!.transactions().slice(0, kept % PAGE_SIZE);
    const rest = open.concat(added);
    for (let first = 0; first < rest.length; first += PAGE_SIZE)
      pages.push(Page.of(rest.slice(first, first + PAGE_SIZE)));
    return new TransactionList(pages);
  }

  find(id: string): AccountTransaction | undefined {
    const print = printOf(id);
    for (let at = this.pages.length - 1; at >= 0; at--) {
      const page = this.pages[at]!;
      const found = page.prints.includes(print) && page.transactions().find((transaction) => transaction.id === id);
      if (found) return found;
    }
    return undefined;
  }

  /** Tells how many transactions come before each of these ids, or -1 if the list lacks it. It unpacks no page. */
  placesOf(ids: Iterable<string>): (id: string) => number {
    const places = new Map(Array.from(ids, (id) => [printOf(id), -1]));
    for (let place = this.length - 1, left = places.size; place >= 0 && left > 0; place--) {
      const print = this.pages[Math.floor(place / PAGE_SIZE)]!.prints[place % PAGE_SIZE]!;
      if (places.get(print) !== -1) continue;
      places.set(print, place);
      left--;
    }
    return (id) => places.get(printOf(id)) ?? -1;
  }

  /** Every token that they move. */
  assets(): Set<string> {
    return new Set(this.pages.flatMap(({ summary }) => Object.keys(summary.assets)));
  }
}
