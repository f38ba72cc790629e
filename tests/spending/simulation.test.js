// The outbox in a hostile world (simulation.js). PERDIX_SEEDS=FIRST-LAST runs other seeds, such as one that has failed.
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { simulate } from './simulation.js';

const [first, last = first] = (process.env.PERDIX_SEEDS ?? '1-300').split('-').map(Number);

beforeAll(() => {
  vi.useFakeTimers({ toFake: ['Date', 'setTimeout', 'clearTimeout'] });
});
afterAll(() => vi.useRealTimers());

test(`seeds ${first} to ${last} pay nobody twice, and every state is what the chain says`, { timeout: 0 }, async () => {
  const [faults, seen] = [[], {}];
  for (let seed = first; seed <= last; seed++) {
    const world = await simulate(seed);
    if (world.faults.length > 0) faults.push(`seed ${seed}: ${world.faults[0]}`);
    for (const [what, count] of Object.entries(world.seen)) seen[what] = (seen[what] ?? 0) + count;
  }
  if (process.env.PERDIX_SEEDS) console.log(seen);
  expect(faults).toEqual([]);
  if (last - first < 100) return;
  // A world in which these never happen would prove nothing.
  const states = ['confirmed', 'expired', 'superseded', 'replaced', 'inputMissing', 'rewardsChanged', 'rolledBack'];
  expect(Object.keys(seen)).toEqual(
    expect.arrayContaining([...states, 'repeat', 'separate', 'paidBy', 'mayPayTwice', 'notTaken']),
  );
});
