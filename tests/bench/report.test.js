import { describe, expect, test } from 'vitest';
import { readOptions } from '../../tools/bench/command/options.ts';
import { ticksUpTo } from '../../tools/bench/page/report/chart.ts';
import { caveats, differences } from '../../tools/bench/page/report/compare.ts';
import { reportPage } from '../../tools/bench/page/report/html.ts';
import { standings } from '../../tools/bench/page/report/targets.ts';
import { RESULTS_FORMAT, figureOf, parseResults, quantile, rowOf } from '../../tools/bench/page/results.ts';
import { amdahlBound, threadCounts } from '../../tools/bench/page/suites/threads.ts';

function resultsOf(verifyTimes, changes = {}) {
  const samples = verifyTimes.map((value) => ({ verifyTimes: value }));
  const table = {
    key: 'sync',
    title: 'Whole sync',
    note: '',
    columns: [{ key: 'verifyTimes', label: 'Time', unit: 'verify-times', better: 'lower' }],
    rows: [rowOf('full', 'At full', samples)],
    chart: { columns: ['verifyTimes'] },
  };
  return {
    format: RESULTS_FORMAT,
    date: '2026-01-01T00:00:00.000Z',
    commit: '',
    machine: { processor: 'A processor', cores: 2, browser: 'A browser' },
    chain: { name: 'preview', kind: 'preview', blocks: 10, rawSize: 1e6 },
    runs: verifyTimes.length,
    yardstick: { library: 'sodium-native', microseconds: figureOf([60]) },
    tables: [table],
    failures: [],
    ...changes,
  };
}

describe('figures', () => {
  test('quantiles sort by value, and interpolate', () => {
    expect(quantile([100, 9, 20], 0.5)).toBe(20);
    expect(quantile([4, 1, 3, 2], 0.5)).toBe(2.5);
    expect(quantile([7], 0.95)).toBe(7);
  });

  test('what a sample lacks gets no cell', () => {
    const { cells } = rowOf('key', 'label', [
      { a: 1, b: 1, c: Infinity },
      { a: 3, b: undefined, c: 1 },
    ]);
    expect(cells).toEqual({ a: { median: 2, samples: [1, 3] } });
  });

  test("Amdahl's bound gives a speed-up of 12.5 for 4% on 24 threads", () => {
    expect(24 * amdahlBound(0.04, 24)).toBeCloseTo(12.5);
    expect(amdahlBound(0.5, 1)).toBe(1);
  });

  test('thread counts thin out, and end with the number of cores', () => {
    expect(threadCounts(2)).toEqual([1, 2]);
    expect(threadCounts(14)).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 12, 14]);
  });

  test('an axis has round numbers that cover its values', () => {
    expect(ticksUpTo(97)).toEqual([0, 20, 40, 60, 80, 100]);
    expect(ticksUpTo(0.33)).toEqual([0, 0.1, 0.2, 0.3, 0.4]);
    expect(ticksUpTo(0)).toEqual([0, 1]);
  });
});

describe('targets', () => {
  const verdicts = (results) => standings(results).map(({ verdict }) => verdict);

  test('are judged by the median, and only if measured', () => {
    expect(verdicts(resultsOf([1, 52_000, 900_000]))).toEqual(['met']);
    expect(verdicts(resultsOf([1, 52_001, 900_000]))).toEqual(['missed']);
  });

  test.each([{ chain: { kind: 'forged' } }, { machine: { cores: 8 } }, { yardstick: { library: 'libsodium.js' } }])(
    'are not claimed with %j',
    (changes) => {
      expect(verdicts(resultsOf([1], changes))).toEqual(['does not apply']);
    },
  );
});

describe('a comparison', () => {
  const compared = (older, newer) => differences(resultsOf(older), resultsOf(newer))[0].lines[0];

  test('gives a verdict only beyond the noise', () => {
    expect(compared([190, 200, 210], [140, 150, 160])).toMatchObject({ change: '−25.0%', verdict: 'better' });
    expect(compared([190, 200, 210], [290, 300, 310])).toMatchObject({ change: '+50.0%', verdict: 'worse' });
    expect(compared([190, 200, 210], [140, 150, 195]).verdict).toBe('');
    expect(compared([200], [100]).verdict).toBe('');
  });

  test('shows what the older run lacks, and how it differs', () => {
    const older = resultsOf([1], { tables: [], chain: { name: 'another' } });
    expect(differences(older, resultsOf([5]))[0].lines[0]).toMatchObject({ before: '–', after: '5', change: '' });
    expect(caveats(older, resultsOf([5]))).toEqual(['The runs are on different chains.']);
  });

  test.each(['null', '{"tables":[]}'])('refuses the file %s', (text) => {
    expect(() => parseResults(text)).toThrow(/format/);
  });
});

describe('the report', () => {
  test("keeps a chain's name as text", () => {
    const page = reportPage(resultsOf([1], { chain: { name: '<script>', kind: 'own', blocks: 1, rawSize: 1 } }));
    expect(page).toContain('&lt;script&gt;');
    expect(page).not.toContain('<script');
  });

  test('warns of a yardstick that varied', () => {
    const page = (samples) => reportPage(resultsOf([1], { yardstick: { microseconds: figureOf(samples) } }));
    expect(page([60, 66])).not.toContain('busy');
    expect(page([60, 120])).toContain('the machine was busy');
  });

  test('says when the chain is forged, and when the yardstick is not native', () => {
    const chain = { name: '', kind: 'forged', blocks: 1, rawSize: 1 };
    const page = reportPage(
      resultsOf([1], { chain, yardstick: { library: 'libsodium.js', microseconds: figureOf([1]) } }),
    );
    expect(page).toContain('a forged one');
    expect(page).toContain('one Ed25519 verification in libsodium.js');
  });
});

test.each([
  [['--only', 'sync,speed'], /no suite "speed"/],
  [['--runs', '0'], /--runs must be/],
  [['--fast'], /Usage/],
  [['old.json'], /belongs to no option/],
  [['--serve', '--out', 'here'], /--serve takes neither/],
])('the command refuses %j', (args, message) => {
  expect(() => readOptions(args, '.')).toThrow(message);
});
