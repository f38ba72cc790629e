// Waits and work that a signal can end.

const listeners = new WeakMap<AbortSignal, Set<() => void>>();

/** Returns what undoes it. Listeners share one subscription, since Node takes more than ten for a leak. */
export function onAbort(signal: AbortSignal, listener: () => void): () => void {
  const all = listeners.get(signal) ?? new Set();
  if (!listeners.has(signal)) signal.addEventListener('abort', () => all.forEach((each) => each()));
  listeners.set(signal, all.add(listener));
  return () => all.delete(listener);
}

/** Resolves after a time, or at once when the signal aborts. */
export function pause(ms: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(wake, ms);
    const forget = onAbort(signal, wake);
    function wake() {
      clearTimeout(timer);
      forget();
      resolve();
    }
    if (signal.aborted) wake();
  });
}

/**
 * Runs work that can be aborted by itself or through `parent`, and aborts what is left of it at its end. Unlike
 * `AbortSignal.any`, this leaves nothing on a parent that lives for weeks.
 */
export async function scoped<T>(parent: AbortSignal, work: (scope: AbortController) => Promise<T>): Promise<T> {
  parent.throwIfAborted();
  const scope = new AbortController();
  const forget = onAbort(parent, () => scope.abort(parent.reason));
  try {
    return await work(scope);
  } catch (error) {
    throw scope.signal.aborted ? scope.signal.reason : error;
  } finally {
    forget();
    scope.abort();
  }
}

/** As `scoped`, with a time limit. Node may collect an `AbortSignal.timeout` that only `AbortSignal.any` refers to. */
export function within<T>(ms: number, parent: AbortSignal, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  return scoped(parent, (scope) => {
    const timer = setTimeout(() => scope.abort(new Error('it took too long')), ms);
    return work(scope.signal).finally(() => clearTimeout(timer));
  });
}

/** Calls `tick` at intervals until `work` is done. */
export async function ticking<T>(ms: number, tick: () => void, work: () => Promise<T>): Promise<T> {
  const timer = setInterval(tick, ms);
  try {
    return await work();
  } finally {
    clearInterval(timer);
  }
}
