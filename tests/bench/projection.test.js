import { describe, expect, test } from 'vitest';
import { projectionTables } from '../../tools/bench/page/projection.ts';
import { figureAt, rowOf } from '../../tools/bench/page/results.ts';
import { asPacked, COSTS, estimate } from '../../web/lib/estimate.ts';

describe('an estimate', () => {
  const costs = {
    ...{ consensusSpeed: 50, walletSpeed: 80, fullSpeed: 20, sequential: 10 },
    ...{ archiveTables: 12, walletTables: 3, walletBlocks: 200 },
  };
  const size = { rawBytes: 100e9, packedBytes: 40e9 };
  const of = (choices, chain = size) =>
    estimate(chain, { validation: 'consensus', keeping: 'archive', threads: 1, lineSpeed: 1e9, ...choices }, costs);

  test('shares all but the sequential work between the threads', () => {
    expect(of({}).seconds).toBeCloseTo(2000);
    expect(of({ threads: 4 }).seconds).toBeCloseTo(200 + 1800 / 4);
  });

  test('goes by the slower speed at full', () => {
    expect(of({ validation: 'full' }).seconds).toBeCloseTo(5000);
  });

  test('leaves out the witnesses only for a wallet store at consensus, from a source that has them apart', () => {
    const split = { rawBytes: 100e9, packedBytes: 25e9, witnessBytes: 10e9 };
    expect(of({ keeping: 'wallet' }, split)).toMatchObject({ downloadBytes: 15e9, seconds: 1250 });
    expect(of({ keeping: 'wallet', validation: 'full' }, split).downloadBytes).toBe(25e9);
    expect(of({ keeping: 'wallet' })).toMatchObject({ downloadBytes: 40e9, seconds: 2000 });
    // An archive is larger than such a download.
    expect(of({}, split)).toMatchObject({ downloadBytes: 25e9, diskBytes: 42.3e9 + 12e9 });
  });

  test('is the download time on a slow line', () => {
    expect(of({ lineSpeed: 1e6 })).toMatchObject({ seconds: 40_000, downloadSeconds: 40_000 });
  });

  test('counts the blocks that the store keeps', () => {
    expect(of({}).diskBytes).toBe(52e9);
    expect(of({ keeping: 'wallet' }).diskBytes).toBe(3.2e9);
    expect(of({ keeping: 'wallet' }, { rawBytes: 100e6, packedBytes: 40e6 }).diskBytes).toBe(43e6);
  });

  test('takes archives that state no packed size to be compressed like the projection’s', () => {
    expect(asPacked({ rawBytes: 235e9, packedBytes: 235e9 }).packedBytes / 1e9).toBeCloseTo(99.4, 1);
    expect(asPacked(size)).toEqual(size);
  });

  test('has a figure for every constant', () => {
    for (const [name, value] of Object.entries(COSTS)) expect(value, name).toBeGreaterThan(0);
  });
});

test("a projection takes the run's own figures, and needs the lifelike chain's", () => {
  const table = (key, row, sample) => ({ key, rows: [rowOf(row, '', [sample])] });
  const shape = table('shape', 'packedBytes', { mainnet: 40 });
  expect(projectionTables([shape])).toEqual([]);
  const tables = projectionTables([
    shape,
    table('lifelike', 'whole', { scaled: 1 }),
    table('lifelikeStore', 'whole', { tables: 10 }),
  ]);
  expect(figureAt({ tables }, 'constants/consensusSpeed/value').median).toBe(1);
  expect(figureAt({ tables }, 'projection/Mithril-archive-consensus/disk').median).toBeCloseTo(94 + 23.5);
});
