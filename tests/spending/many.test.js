// An outbox with a long chain of pending payments must not ask the store about each of them once for every other.
import { expect, onTestFinished, test, vi } from 'vitest';
import { Outbox } from '../../workers/wallet/spending/outbox';
import { Conflicts } from '../../workers/wallet/spending/repeats';
import { PARAMETERS } from './imagined.js';

const COUNT = 100;

/** Each spends the change of the one before. */
const chain = Array.from({ length: COUNT }, (_, at) => ({
  id: `tx${at}`,
  cbor: '00',
  state: 'pending',
  sentAt: 0,
  sentAfter: { slot: 0, height: 0 },
  expiresSlot: null,
  expiresAt: null,
  takenBy: ['source'],
  offerTo: { sources: ['source'] },
  spends: [{ place: at === 0 ? 'income#0' : `tx${at - 1}#0`, whose: 'own' }],
  makes: [{ tx: `tx${at}`, index: 0 }],
  payouts: [],
  withdrawn: '0',
  stakeChanges: [],
}));
const income = { tx: 'income', index: 0, lovelace: '1000000000' };
const account = {
  parameters: PARAMETERS,
  stake: null,
  transaction: () => undefined,
  outputs: () => new Map([['income#0', income]]),
  summary: () => ({ missingBefore: null }),
};

test('a draft that repeats them all finds its input without the store', async () => {
  const client = { transaction: vi.fn(async () => null) };
  expect(await new Conflicts(chain, account, client).choose(chain, [income])).toEqual([income]);
  expect(client.transaction.mock.calls.length).toBe(0);
});

test('offering them all again does not judge the whole outbox after each offer', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const client = {
    status: async () => null,
    transaction: vi.fn(async () => null),
    submit: vi.fn(() => new Promise((resolve) => setTimeout(resolve, 10, { takenBy: ['source'] }))),
  };
  const records = () => ({ get: async () => ({ sent: chain }) });
  await new Outbox({ account, client, records, scope: 'all', changed() {} }).refresh();
  await vi.runAllTimersAsync();
  expect(client.submit.mock.calls.length).toBe(COUNT);
  expect(client.transaction.mock.calls.length).toBeLessThanOrEqual(COUNT);
});
