// Waits and work that a signal can end.

/** Resolves after a time, or at once when the signal aborts. */
export function pause(ms: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const wake = () => {
      clearTimeout(timer);
      signal.removeEventListener('abort', wake);
      resolve();
    };
    const timer = setTimeout(wake, ms);
    signal.addEventListener('abort', wake);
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
  const stop = () => scope.abort(parent.reason);
  parent.addEventListener('abort', stop);
  try {
    return await work(scope);
  } catch (error) {
    throw scope.signal.aborted ? scope.signal.reason : error;
  } finally {
    parent.removeEventListener('abort', stop);
    scope.abort();
  }
}
