// Loads several things at once and yields them in order, with a bound on the bytes that wait to be taken.

export interface PrefetchLimits {
  /** Loads under way. */
  loads: number;
  /** Bytes under way or waiting. One item may be larger, if it is alone. */
  bytes: number;
}

/** Ends with the first failure in order, so everything before it is still yielded. Leaving early aborts the rest. */
export async function* prefetch<Item extends { size: number }, Loaded>(
  items: Item[],
  load: (item: Item, signal: AbortSignal) => Promise<Loaded>,
  limits: PrefetchLimits,
  signal: AbortSignal,
): AsyncGenerator<[Item, Loaded]> {
  const leaving = new AbortController();
  const leave = () => leaving.abort(signal.reason);
  const waiting: Promise<[Item, Loaded]>[] = [];
  let next = 0;
  let loads = 0;
  let bytes = 0;
  let failed = false;

  function startMore() {
    for (let item; (item = items[next]) && !failed && !leaving.signal.aborted && loads < limits.loads; next++) {
      if (bytes > 0 && bytes + item.size > limits.bytes) return;
      loads++;
      bytes += item.size;
      const started = item;
      const loading = load(started, leaving.signal).then((loaded): [Item, Loaded] => [started, loaded]);
      waiting.push(loading);
      loading.then(
        () => {
          loads--;
          startMore();
        },
        () => (failed = true),
      );
    }
  }

  signal.throwIfAborted();
  signal.addEventListener('abort', leave);
  try {
    for (let taken = 0; taken < items.length; taken++) {
      startMore();
      const entry = await waiting.shift();
      signal.throwIfAborted();
      if (!entry) throw new Error('A load was never started.');
      yield entry;
      bytes -= entry[0].size;
    }
  } finally {
    signal.removeEventListener('abort', leave);
    leaving.abort();
  }
}
