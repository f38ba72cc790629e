// CML's objects live in its WASM memory, which the garbage collector would only free much later.

export type Keep = <Item extends { free(): void } | undefined>(item: Item) => Item;

/** Frees whatever was passed to `keep`, once the work is done. */
export function freeing<Result>(work: (keep: Keep) => Result): Result {
  const kept: { free(): void }[] = [];
  try {
    return work((item) => {
      if (item) kept.push(item);
      return item;
    });
  } finally {
    for (const item of kept) item.free();
  }
}
