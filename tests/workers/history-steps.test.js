// The client's whole history, from the steps that the engine gives.
import { expect, test } from 'vitest';
import { wholeHistory } from '../../workers/client/history';

test('joins the steps, and drops what a fork between two of them took back', async () => {
  const steps = {
    undefined: { kept: 0, transactions: ['a', 'b'], next: 'second' },
    second: { kept: 2, transactions: ['c', 'd'], next: 'third' },
    third: { kept: 2, transactions: ['e'], lovelace: '5' },
  };
  const engine = { call: async (_, { since }) => steps[since] };
  expect(await wholeHistory(engine, 'an ID')).toStrictEqual({ transactions: ['a', 'b', 'e'], lovelace: '5' });
});
