// A note of each store, kept apart from it: once the browser has deleted a store, nothing else shows that there was one.
// It is in localStorage, which Chromium leaves alone when it evicts an origin's files and databases.

/** `evicted`: it was found missing, and a caller has been told. */
export type Mark = 'none' | 'kept' | 'evicted';

const PREFIX = 'perdix-store-v1:';

/** Where a browser denies localStorage, or it is full, an evicted store only looks new. */
function withStorage<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

export function readMark(store: string): Mark {
  const mark = withStorage((storage) => storage.getItem(PREFIX + store));
  return mark === 'kept' || mark === 'evicted' ? mark : 'none';
}

export function writeMark(store: string, mark: Mark) {
  withStorage((storage) =>
    mark === 'none' ? storage.removeItem(PREFIX + store) : storage.setItem(PREFIX + store, mark),
  );
}

export function markedStores(): string[] {
  const keys = withStorage((storage) => Object.keys(storage)) ?? [];
  return keys.filter((key) => key.startsWith(PREFIX)).map((key) => key.slice(PREFIX.length));
}
