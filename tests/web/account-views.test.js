import { describe, expect, test, vi } from 'vitest';
import { sum } from '../../web/lib/amounts';
import { balanceSeries } from '../../web/lib/balance-series';
import { flowOf } from '../../web/lib/flow';
import { ordered } from '../../web/lib/output-order';
import { TimeZone } from '../../workers/wallet/days';
import { historyOf } from '../support/rows.js';

describe('the balance chart', () => {
  // The balance after each row is its time.
  const rows = (...times) =>
    historyOf(
      times.map((time, at) => ({ at: new Date(time).toISOString(), lovelace: String(time - (times[at - 1] ?? 0)) })),
    );
  const drawn = (...args) => balanceSeries(...args).map(({ time, balance }) => `${balance}@${time}`);

  test('runs from the first row to the tip', () => {
    expect(drawn(rows(10, 20, 30), -Infinity, 50)).toEqual(['10@10', '20@20', '30@30', '30@50']);
    expect(drawn(rows(), -Infinity, 50)).toEqual([]);
  });

  test('begins a range with the balance that it inherits', () => {
    expect(drawn(rows(10, 20, 30), 25, 30)).toEqual(['20@25', '30@30']);
    expect(drawn(rows(10), 25, 50)).toEqual(['10@25', '10@50']);
  });

  test('has few points however long the history, each a balance that was held then', () => {
    const points = balanceSeries(rows(...Array(50_000).keys()), -Infinity, 49_999);
    expect(points.length).toBeGreaterThan(100);
    expect(points.length).toBeLessThan(200);
    expect(points.filter(({ time, balance }) => String(time) !== balance)).toEqual([]);
  });
});

describe('a transaction’s graph', () => {
  const output = (lovelace, fields) => ({ tx: 'aa', address: 'addr1', lovelace: `${lovelace}`, assets: {}, ...fields });
  const flow = (fields) =>
    flowOf({ valid: true, fee: '1', deposits: '0', refunds: '0', donation: '0', withdrawals: [], ...fields });
  const total = (nodes) => sum(nodes.map((node) => node.lovelace));

  test('balances, and leads to the transactions before and after', () => {
    const { sources, sinks } = flow({
      ...{ deposits: '20', refunds: '5', donation: '4' },
      inputs: [output(100), output(10, { fromGenesis: true })],
      withdrawals: [{ stakeAddress: 'stake1', lovelace: '10', own: true }],
      outputs: [output(100, { spentBy: 'bb' })],
    });
    expect([total(sources), total(sinks)]).toEqual([125n, 125n]);
    expect(sources.map(({ href }) => href)).toEqual(['#/transaction/aa', undefined, '#/owner/stake1', undefined]);
    expect(sources[2].role).toBe('own');
    expect(sinks[0].href).toBe('#/transaction/bb');
  });

  test('of hundreds of inputs stays small, and hides none of the viewer’s among the others’', () => {
    const inputs = Array.from({ length: 400 }, (_, at) => output(at + 1, { own: at < 10 }));
    const { sources } = flow({ inputs, outputs: [] });
    expect(sources).toHaveLength(8);
    expect(total(sources)).toBe(80_200n);
    expect(total(sources.filter(({ role }) => role === 'own'))).toBe(55n);
  });

  test('gives no amount for what the store did not keep', () => {
    const { sources, sinks } = flow({ valid: false, fee: null, inputs: [], unknownInputs: [{}, {}], outputs: [] });
    expect([...sources, ...sinks]).toMatchObject([
      { title: '2 inputs', lovelace: null },
      { title: 'Collateral', lovelace: null },
    ]);
  });
});

test('outputs are ordered exactly, past 2^53', () => {
  const outputs = ['9007199254740993', '10', '9007199254740992', '9'].map((lovelace) => ({ lovelace }));
  const places = (order) => ordered(outputs, order).map((output) => outputs.indexOf(output));
  expect(['newest', 'oldest', 'largest', 'smallest'].map((order) => places(order).join(''))).toEqual([
    '3210',
    '0123',
    '0213',
    '3120',
  ]);
});

test('a filter’s day is the reader’s, also when the clocks change', () => {
  vi.stubEnv('TZ', 'Europe/Warsaw');
  const { from, to } = TimeZone.local().days('2025-03-30', '2025-03-30');
  vi.unstubAllEnvs();
  expect([from, to]).toEqual([Date.parse('2025-03-29T23:00Z'), Date.parse('2025-03-30T22:00Z')]);
  expect(TimeZone.local().days('', '')).toEqual({});
});
