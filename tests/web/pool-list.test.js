import { expect, test } from 'vitest';
import { flawsOf, marginText, ORDERS, poolsMatching } from '../../web/views/stake/pool-list';

const ratio = (numerator, denominator) => ({ numerator: String(numerator), denominator: String(denominator) });
const pool = (id, more) => ({
  id,
  pledge: '100',
  ownerStake: '100',
  cost: '340000000',
  margin: ratio(1, 50),
  saturation: 1,
  retiring: null,
  metadata: null,
  ...more,
});

test('pools are ordered by exact margins and costs', () => {
  const pools = [
    pool('a', { margin: ratio(3, 100) }),
    pool('b'),
    pool('c', { margin: ratio(2, 100), cost: '90000000' }),
  ];
  const ids = (order) => pools.toSorted(ORDERS[order].compare).map(({ id }) => id);
  expect([ids('margin'), ids('cost')]).toEqual([
    ['c', 'b', 'a'],
    ['c', 'b', 'a'],
  ]);
  expect([ratio(0, 1), ratio(1, 10n ** 9n), ratio(3, 200), ratio(1, 1)].map(marginText).join()).toBe(
    '0%,0.01%,1.5%,100%',
  );
});

test('what makes a pool earn less is named', () => {
  expect(flawsOf(pool('a'))).toEqual([]);
  const flawed = pool('b', {
    retiring: 0,
    pledge: '9007199254740993',
    ownerStake: '9007199254740992',
    saturation: 1.01,
  });
  expect(flawsOf(flawed).map(({ title }) => title)).toEqual(['Retires in epoch 0', 'Pledge not met', 'Saturated']);
});

test('a pool is found by a part of its id or web address, however it is pasted', () => {
  const pools = [pool('pool1abc'), pool('pool1xyz', { metadata: { url: 'https://Partridge.example/p.json' } })];
  expect(poolsMatching(pools, ' POOL1AB\n')).toEqual([pools[0]]);
  expect(poolsMatching(pools, 'partridge')).toEqual([pools[1]]);
  expect(poolsMatching(pools, '')).toEqual(pools);
});
