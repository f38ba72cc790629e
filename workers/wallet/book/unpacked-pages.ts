// Which pages stay unpacked, of all accounts together.
//
// A pass over a long history must not push out what is in use. Its pages would also live just long enough to become
// the garbage collector's old objects, which it frees late.

const MOST_ITEMS = 50_000;
/** A page that has not been read for so long gives way to another. */
const IDLE_MS = 60_000;
/** While there is no room, the pages that were read last are still kept, so many of them. */
const PASSING_PAGES = 3;

export class UnpackedPages<Item> {
  /** In both, the page that was read longest ago comes first. */
  readonly #staying = new Map<object, { items: Item[]; readAt: number }>();
  readonly #passing = new Map<object, Item[]>();
  #count = 0;

  find(page: object): Item[] | undefined {
    return this.#staying.get(page)?.items ?? this.#passing.get(page);
  }

  /** Call whenever a page is read. */
  keep(page: object, items: Item[]): void {
    const now = performance.now();
    this.#drop(page);
    for (const [oldest, { readAt }] of this.#staying) {
      if (this.#count + items.length <= MOST_ITEMS || now - readAt < IDLE_MS) break;
      this.#drop(oldest);
    }
    if (this.#count + items.length <= MOST_ITEMS) {
      this.#staying.set(page, { items, readAt: now });
      this.#count += items.length;
    } else if (this.#passing.set(page, items).size > PASSING_PAGES) {
      this.#drop(this.#passing.keys().next().value!);
    }
  }

  #drop(page: object): void {
    this.#count -= this.#staying.get(page)?.items.length ?? 0;
    this.#staying.delete(page);
    this.#passing.delete(page);
  }
}
