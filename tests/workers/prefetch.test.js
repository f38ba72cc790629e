import { setImmediate as settle } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { prefetch } from '../../workers/sync/prefetch.ts';

/** `loads` are those that have started, for the test to end. */
function prefetching(sizes, limits) {
  const loads = [];
  const load = (_, signal) => new Promise((resolve, reject) => loads.push({ resolve, reject, signal }));
  const items = sizes.map((size) => ({ size }));
  const generator = prefetch(items, load, limits, new AbortController().signal);
  return { loads, generator, next: async () => (await generator.next()).value?.[1] };
}

test('keeps some loads under way, and yields in order', async () => {
  const { loads, next } = prefetching([1, 1, 1], { loads: 2, bytes: 100 });
  const first = next();
  expect(loads).toHaveLength(2);
  loads[1].resolve('b');
  await settle();
  loads[2].resolve('c');
  loads[0].resolve('a');
  expect([await first, await next(), await next(), await next()]).toEqual(['a', 'b', 'c', undefined]);
});

test('holds back until the bytes are taken, and loads an oversized item alone', async () => {
  const { loads, next } = prefetching([6, 4, 50, 1], { loads: 4, bytes: 10 });
  const first = next();
  loads[0].resolve('a');
  loads[1].resolve('b');
  await first;
  await next();
  expect(loads).toHaveLength(2);
  void next();
  await settle();
  expect(loads).toHaveLength(3);
});

test('counts what a load really brought, if that is more than its size said', async () => {
  const { loads, next } = prefetching([1, 1, 1], { loads: 2, bytes: 10 });
  void next();
  loads[1].resolve(new Uint8Array(10));
  await settle();
  expect(loads).toHaveLength(2);
});

test('yields what came before a failure, and starts nothing after it', async () => {
  const { loads, next } = prefetching([1, 1, 1], { loads: 2, bytes: 100 });
  const first = next();
  loads[1].reject(new Error('lost'));
  await settle();
  loads[0].resolve('a');
  expect(await first).toBe('a');
  await expect(next()).rejects.toThrow('lost');
  expect(loads).toHaveLength(2);
});

test('aborts the rest when the reader leaves', async () => {
  const { loads, generator, next } = prefetching([1, 1], { loads: 2, bytes: 100 });
  const first = next();
  loads[0].resolve('a');
  await first;
  expect(loads[1].signal.aborted).toBe(false);
  await generator.return();
  expect(loads[1].signal.aborted).toBe(true);
});
