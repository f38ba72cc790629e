import { describe, expect, test } from 'vitest';
import { descending, share, sum } from '../../web/lib/amounts';
import { adaParts, formatInteger } from '../../workers/wallet/shown';
import { abbreviate, formatBytes, formatDuration, formatPercent } from '../../web/lib/format';
import { PaceMeter } from '../../workers/session/pace';
import { sentence } from '../../web/lib/problem';
import { ownNameOf, policyOf, tokensMatching, tokensOf } from '../../web/lib/tokens';
import { PLAIN_TOKENS } from '../support/tokens.js';

describe('amounts', () => {
  test.each([
    ['0', false, '0.000000'],
    ['0', true, '0.000000'],
    ['1', true, '+0.000001'],
    ['-1', false, '−0.000001'],
    ['-1999999', true, '−1.999999'],
    ['9007199254740993', false, '9,007,199,254.740993'],
    ['44999999999999999', false, '44,999,999,999.999999'],
  ])('%s lovelace, signed %s, is %s ada', (lovelace, signed, text) => {
    const { whole, fraction } = adaParts(lovelace, signed);
    expect(whole + fraction).toBe(text);
  });

  test('stay exact past 2^64', () => {
    expect(formatInteger(sum(['18446744073709551615', '2']))).toBe('18,446,744,073,709,551,617');
    const close = ['18446744073709551616', '18446744073709551617'];
    expect(close.toSorted(descending)).toEqual(close.toReversed());
  });

  test('a share is rounded down, and a share of nothing is none', () => {
    expect(share('2', '3')).toBe(0.6666);
    expect(share('0', '0')).toBe(0);
  });
});

test('tokens are in the order of their ids, and may have no name', () => {
  const tokens = tokensOf({ 'bb.41': '-3', 'aa.': '7' });
  expect(tokens.map((token) => ({ ...token, policy: policyOf(token.asset), ...ownNameOf(token.asset) }))).toEqual([
    { asset: 'aa.', policy: 'aa', name: '', spelling: 'empty', quantity: 7n },
    { asset: 'bb.41', policy: 'bb', name: 'A', spelling: 'text', quantity: -3n },
  ]);
});

test.each(['tat', ' 7EAE28', 'asset13n25uv'])('"%s" finds a token', (text) => {
  const asset = '7eae28af2208be856f7a119668ae52a49b73725e326dc16579dcc373.504154415445';
  expect(tokensMatching(tokensOf({ [asset]: '1', [`${'b'.repeat(56)}.41`]: '1' }), text, PLAIN_TOKENS)).toMatchObject([
    { asset },
  ]);
});

test('sizes', () => {
  expect([1, 999, 1000, 999_600, 80_400_000, 235e9].map(formatBytes)).toEqual([
    '1 byte',
    '999 bytes',
    '1.0 kB',
    '1.0 MB',
    '80.4 MB',
    '235 GB',
  ]);
});

test('durations', () => {
  expect([-5, 1, 119, 5400, 7200, 40 * 86_400, 1500 * 86_400].map(formatDuration)).toEqual([
    '0 seconds',
    '1 second',
    '119 seconds',
    '90 minutes',
    '2 hours',
    '40 days',
    '4 years',
  ]);
});

test('100% is not shown early', () => {
  expect([0.9999, 1, 0.29].map((fraction) => formatPercent(fraction))).toEqual(['99%', '100%', '29%']);
});

test('an abbreviation keeps the prefix and both ends', () => {
  expect(abbreviate('stake_test1upv7n2x0lxepkyx8ux2gjt74ecaa39tjgaccxl6hw5fwzngpzf5zt')).toBe(
    'stake_test1upv7n2x0…ngpzf5zt',
  );
  expect(abbreviate(`abc1${'0'.repeat(56)}beef`)).toBe('abc10000…0000beef');
  expect(abbreviate('short')).toBe('short');
});

test('a message becomes a sentence, and a name that opens it keeps its spelling', () => {
  expect(sentence('the checksum is wrong')).toBe('The checksum is wrong.');
  expect(sentence('config.json is missing.')).toBe('config.json is missing.');
});

test('the pace follows the last half minute', () => {
  const meter = new PaceMeter();
  const at = (seconds, bytes) => meter.measure({ seconds, totalBytes: 10_000, stages: { verified: { bytes } } });
  expect(at(0.25, 100)).toBeNull();
  expect(at(10, 5000)).toEqual({ bytesPerSecond: 500, secondsLeft: 10 });
  expect(at(40, 5300)).toEqual({ bytesPerSecond: 10, secondsLeft: 470 });
  expect(at(70, 5300)).toBeNull();
});
