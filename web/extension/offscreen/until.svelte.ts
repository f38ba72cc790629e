/** Resolves once a condition on reactive state holds, or the time is up: the caller looks which. */
export function until(condition: () => unknown, milliseconds: number): Promise<void> {
  if (condition()) return Promise.resolve();
  const { promise, resolve } = Promise.withResolvers<void>();
  const timer = setTimeout(resolve, milliseconds);
  const unwatch = $effect.root(() => {
    $effect(() => {
      if (condition()) resolve();
    });
  });
  return promise.finally(() => {
    clearTimeout(timer);
    unwatch();
  });
}
