// Loads several things at once and yields them in order, with a bound on the bytes that wait to be taken.
import { onAbort } from '../sources/waiting';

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
  const waiting: Promise<[Item, Loaded]>[] = [];
  /** A size may be only an estimate. */
  const excess = ([item, loaded]: [Item, Loaded]) =>
    loaded instanceof Uint8Array ? Math.max(loaded.length - item.size, 0) : 0;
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
        (entry) => {
          loads--;
          bytes += excess(entry);
          startMore();
        },
        () => (failed = true),
      );
    }
  }

  signal.throwIfAborted();
  const forget = onAbort(signal, () => leaving.abort(signal.reason));
  try {
    for (let taken = 0; taken < items.length; taken++) {
      startMore();
      const entry = await waiting.shift();
      signal.throwIfAborted();
      if (!entry) throw new Error('A load was never started.');
      yield entry;
      bytes -= entry[0].size + excess(entry);
    }
  } finally {
    forget();
    leaving.abort();
  }
}
