// What callers ask of an account's rows. Each question unpacks only the pages that can hold its answer.
import type { AccountTransaction } from '../../protocol/account-types';
import type { Assets } from '../../protocol/types';
import type { Movement } from '../movement';
import type { AccountHistory, Row, RowQuery } from '../wallet-api';
import type { Part, RowList, Section } from './row-list';

/** The page has a search on screen, and another in its export's dialog. */
const REMEMBERED_SEARCHES = 4;

type Filter = (row: Movement, label?: string) => boolean;

/** A filter, and which rows of each section it took. Paging through its rows, or a new block, then tests next to none. */
interface Search {
  filter: Filter;
  found: WeakMap<Section, number[]>;
}

/** The latest searches of one account. */
export class Searches {
  readonly #filterOf: (query: RowQuery) => Filter | null;
  readonly #edition: () => unknown[];
  readonly #latest = new Map<string, Search>();

  /** `edition` changes whenever the same filter may take other rows, as when a token gets a name. */
  constructor(filterOf: (query: RowQuery) => Filter | null, edition: () => unknown[]) {
    this.#filterOf = filterOf;
    this.#edition = edition;
  }

  /** Null if the query's text and kinds take every row. */
  of({ text, kinds }: RowQuery): Search | null {
    const filter = this.#filterOf({ text, kinds });
    if (!filter) return null;
    const key = JSON.stringify([text, kinds, text && this.#edition()]);
    const search = this.#latest.get(key) ?? { filter, found: new WeakMap() };
    this.#latest.delete(key);
    this.#latest.set(key, search);
    if (this.#latest.size > REMEMBERED_SEARCHES) this.#latest.delete(this.#latest.keys().next().value!);
    return search;
  }
}

const recipientsOf = new WeakMap<Section, string[]>();

export class HistoryView implements AccountHistory {
  readonly #list: RowList;
  readonly #labels: ReadonlyMap<string, string>;
  readonly #searches: Searches;

  /** `searches` must be those of these `labels`. */
  constructor(list: RowList, labels: ReadonlyMap<string, string>, searches: Searches) {
    this.#list = list;
    this.#labels = labels;
    this.#searches = searches;
  }

  /** As `Account.rows`. */
  page({ offset = 0, limit = Infinity, ...query }: RowQuery): { rows: Row[]; total: number } {
    const search = this.#searches.of(query);
    const rows: Row[] = [];
    let total = 0;
    for (const part of this.#list.between(query.from, query.to).reverse()) {
      const count = search ? this.#matches(part, search).length : part.end - part.first;
      const [first, end] = [Math.max(offset - total, 0), Math.min(offset + limit - total, count)];
      if (first < end) rows.push(...this.#rowsIn(part, search).reverse().slice(first, end));
      total += count;
    }
    return { rows, total };
  }

  *rows({ oldestFirst, ...query }: Parameters<AccountHistory['rows']>[0] = {}): Generator<Row> {
    const search = this.#searches.of(query);
    const parts = this.#list.between(query.from, query.to);
    for (const part of oldestFirst ? parts : parts.reverse()) {
      const rows = this.#rowsIn(part, search);
      yield* oldestFirst ? rows : rows.reverse();
    }
  }

  row(id: string): Row | undefined {
    const row = this.#list.find(id);
    return row && this.#labelled(row);
  }

  heldBefore(time: number): { lovelace: string; assets: Assets } {
    const { lovelace, assets } = this.#list.heldBefore(time);
    return { lovelace: String(lovelace), assets };
  }

  assets(): string[] {
    return [...new Set(this.#list.sections.flatMap(({ assets }) => assets.flatMap(Object.keys)))];
  }

  *moving(assets: string[]): Generator<Row> {
    const wanted = new Set(assets);
    const movesOne = (changes: Assets) => Object.keys(changes).some((asset) => wanted.has(asset));
    for (const section of this.#list.sections.toReversed()) {
      if (!section.assets.some(movesOne)) continue;
      for (const row of section.rows().toReversed()) if (movesOne(row.assets)) yield this.#labelled(row);
    }
  }

  staking(): AccountTransaction[] {
    return this.#list.transactions.pages.flatMap(({ summary }) => summary.staking);
  }

  *recipients(): Generator<string> {
    for (const section of this.#list.sections.toReversed()) {
      if (!recipientsOf.has(section)) {
        // Others choose the recipients of the transactions that they fund.
        const paid = section.page?.transactions().filter(({ funding }) => funding === 'own') ?? [];
        recipientsOf.set(section, [...new Set(paid.reverse().flatMap(({ recipients }) => recipients))]);
      }
      yield* recipientsOf.get(section)!;
    }
  }

  /** Oldest first, in a new array. */
  #rowsIn(part: Part, search: Search | null): Row[] {
    const { section, first, end } = part;
    const rows = search
      ? this.#matches(part, search).map((at) => section.rows()[at]!)
      : section.rows().slice(first, end);
    return rows.map((row) => this.#labelled(row));
  }

  /** Their places in the section. */
  #matches({ section, first, end }: Part, { filter, found }: Search): number[] {
    let places = found.get(section);
    places ??= section.rows().flatMap((row, at) => (filter(row, this.#labels.get(row.id)) ? [at] : []));
    found.set(section, places);
    return end - first === section.count ? places : places.filter((at) => at >= first && at < end);
  }

  #labelled(row: Row): Row {
    const label = this.#labels.get(row.id);
    return label === undefined ? row : { ...row, label };
  }
}
