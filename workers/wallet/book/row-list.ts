// An account's rows: its transactions, and among them the events that are none, such as rewards. Each page of
// transactions makes one section, which knows the balance before it. So any row is made from its own page alone.
import { same } from '../../base/same';
import { Holdings } from '../holdings';
import { inOrder, lockedAfter, transactionEvent, type Event, type Running } from '../rows';
import type { Row } from '../wallet-api';
import type { Page } from './page';
import type { TransactionList } from './transaction-list';

export class Section {
  /** The last section has none, and holds the events after the last transaction. */
  readonly page: Page | undefined;
  readonly events: Event[];
  readonly before: Running;
  readonly after: Running;
  readonly count: number;
  /** They last for as long as the page stays unpacked. */
  readonly #rows = new WeakMap<object, Row[]>();

  constructor(page: Page | undefined, events: Event[], before: Running) {
    this.page = page;
    this.events = events;
    this.before = before;
    this.count = events.length + (page?.summary.count ?? 0);
    const staking = page?.summary.staking.map((transaction) => transactionEvent(transaction)) ?? [];
    this.after = {
      balance: events.reduce((sum, { net }) => sum + BigInt(net), before.balance + BigInt(page?.summary.net ?? 0)),
      locked: before.locked && lockedAfter([...events, ...staking], before.locked),
    };
  }

  /** Oldest first. */
  rows(): Row[] {
    const transactions = this.page?.transactions();
    let rows = this.#rows.get(transactions ?? this);
    // An epoch's payments come before its first block.
    rows ??= inOrder([...this.events, ...(transactions ?? []).map((it) => transactionEvent(it))], this.before);
    this.#rows.set(transactions ?? this, rows);
    return rows;
  }

  /** Each token that it moves is a key of at least one of these, and they add up to its changes. */
  get assets(): Row['assets'][] {
    return [this.page?.summary.assets ?? {}, ...this.events.map(({ assets }) => assets)];
  }
}

/** Some of one section's rows: those from `first` up to `end`. */
export interface Part {
  section: Section;
  first: number;
  end: number;
}

/** It never changes, so an export can read it while new blocks arrive. */
export class RowList {
  readonly transactions: TransactionList;
  readonly sections: Section[] = [];

  /**
   * `events` are those that are no transactions. Only a `whole` history shows that a deposit was never paid. Sections that
   * are as in the `earlier` list are taken from it, and keep what is known of them.
   */
  constructor(transactions: TransactionList, events: Event[], whole: boolean, earlier?: RowList) {
    this.transactions = transactions;
    const left = events.toSorted((one, other) => one.slot - other.slot);
    let running: Running = { balance: 0n, locked: whole ? {} : null };
    for (const [at, page] of [...transactions.pages, undefined].entries()) {
      const later = page ? left.findIndex(({ slot }) => slot > page.summary.lastSlot) : -1;
      const own = left.splice(0, later === -1 ? left.length : later);
      const known = earlier?.sections[at];
      const fits = known && known.page === page && same(known.before, running) && same(known.events, own);
      const section = fits ? known : new Section(page, own, running);
      this.sections.push(section);
      running = section.after;
    }
  }

  /** The rows from the time `from` up to `to`, oldest first. */
  between(from = -Infinity, to = Infinity): Part[] {
    const [start, stop] = [this.#firstAt(from), this.#firstAt(to)];
    return this.sections.slice(start.section, stop.section + 1).flatMap((section, at) => {
      const first = at === 0 ? start.row : 0;
      const end = start.section + at === stop.section ? stop.row : section.count;
      return first < end ? [{ section, first, end }] : [];
    });
  }

  /** The sum of the rows before a time. */
  heldBefore(time: number): Holdings {
    const held = new Holdings();
    for (const { section, end } of this.between(-Infinity, time)) {
      if (end < section.count) {
        for (const { net, assets } of section.rows().slice(0, end)) held.add({ lovelace: net, assets });
      } else {
        held.lovelace = section.after.balance;
        for (const assets of section.assets) held.add({ lovelace: '0', assets });
      }
    }
    return held;
  }

  has(id: string): boolean {
    return Boolean(this.transactions.find(id)) || this.sections.some(({ events }) => events.some((it) => it.id === id));
  }

  find(id: string): Row | undefined {
    const slot = this.transactions.find(id)?.slot;
    for (const section of this.sections) {
      const mayHaveIt =
        slot === undefined ? section.events.some((event) => event.id === id) : section.page!.summary.lastSlot >= slot;
      const row = mayHaveIt && section.rows().find((other) => other.id === id);
      if (row) return row;
    }
    return undefined;
  }

  /** Where the first row at or after a time is. Past the last row if there is none. */
  #firstAt(time: number): { section: number; row: number } {
    if (time === -Infinity) return { section: 0, row: 0 };
    const section = this.sections.findIndex(({ page }) => !page || page.summary.lastTime >= time);
    const rows = this.sections[section]!.rows();
    const row = rows.findIndex((other) => other.time >= time);
    return { section, row: row === -1 ? rows.length : row };
  }
}
