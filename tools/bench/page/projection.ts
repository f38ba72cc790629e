// Mainnet, projected from a run's tables by the arithmetic that the page's estimate uses.
import { COSTS, LINE_SPEED, estimate, type Costs, type Size } from '../../../web/lib/estimate';
import { showNumber } from './report/format';
import { figureAt, rowOf, type Table } from './results';

const MAINNET_BYTES = 235e9;
const THREADS = [2, 8];
const GIGA = 1e9;

/** Where a run has each constant. */
const SOURCES: Record<keyof Costs, string> = {
  consensusSpeed: 'lifelike/whole/scaled',
  walletSpeed: 'lifelike/wallet/scaled',
  fullSpeed: 'lifelike/full/scaled',
  sequential: 'lifelikeStages/sequential/share',
  archiveTables: 'lifelikeStore/whole/tables',
  walletTables: 'lifelikeStore/wallet/tables',
  walletBlocks: 'lifelikeStore/wallet/blocks',
};

const CHOICES = (['archive', 'wallet'] as const).flatMap((keeping) =>
  (['consensus', 'full'] as const).map((validation) => ({ keeping, validation })),
);

type Figures = (path: string) => number | undefined;

/** Mainnet's size at each kind of source that the run has measured. */
function sizesOf(at: Figures): [string, Size][] {
  const [archived, all, wallets] = ['shape/packedBytes/mainnet', 'mirror/all/share', 'mirror/wallets/share'].map(at);
  const bytes = (percent: number) => (MAINNET_BYTES * percent) / 100;
  const sizes: [string, Size][] = [];
  if (archived) sizes.push(['Mithril', { rawBytes: MAINNET_BYTES, packedBytes: bytes(archived) }]);
  if (all && wallets) {
    sizes.push(['mirror', { rawBytes: MAINNET_BYTES, packedBytes: bytes(all), witnessBytes: bytes(all - wallets) }]);
  }
  return sizes;
}

function projectionTable(costs: Costs, sizes: [string, Size][]): Table {
  const rows = sizes.flatMap(([source, size]) =>
    CHOICES.map(({ keeping, validation }) => {
      const on = (threads: number) => estimate(size, { keeping, validation, threads }, costs);
      const hours = Object.fromEntries(THREADS.map((threads) => [`on${threads}`, on(threads).seconds / 3600]));
      const sample = { ...hours, download: on(1).downloadBytes / GIGA, disk: on(1).diskBytes / GIGA };
      return rowOf(`${source}-${keeping}-${validation}`, `${source}: ${keeping}, at ${validation}`, [sample]);
    }),
  );
  return {
    key: 'projection',
    title: 'Mainnet: a projection, not a measurement',
    note:
      `For ${MAINNET_BYTES / GIGA} GB, a line of ${showNumber((8 * LINE_SPEED) / 1e6)} Mbit/s and a yardstick of 65 µs. ` +
      'A constant that this run lacks is taken from web/lib/estimate.ts.',
    columns: [
      ...THREADS.map((threads) => ({ key: `on${threads}`, label: `${threads} threads`, unit: 'hours' })),
      { key: 'download', label: 'Download', unit: 'GB' },
      { key: 'disk', label: 'Disk', unit: 'GB' },
    ],
    rows,
  };
}

/** None without the `lifelike` suite. The projection itself also needs `shape` or `mainnet`, for how well mainnet packs. */
export function projectionTables(tables: Table[]): Table[] {
  const at: Figures = (path) => figureAt({ tables }, path)?.median;
  if (at(SOURCES.consensusSpeed) === undefined) return [];
  const measured = Object.entries(SOURCES).flatMap(([name, path]) => {
    const value = at(path);
    return value === undefined ? [] : [[name, value] as const];
  });
  const constants: Table = {
    key: 'constants',
    title: 'Constants of the projection',
    note: 'As web/lib/estimate.ts names and explains them.',
    columns: [{ key: 'value', label: 'This run', unit: '' }],
    rows: measured.map(([name, value]) => rowOf(name, name, [{ value }])),
  };
  const sizes = sizesOf(at);
  if (sizes.length === 0) return [constants];
  const costs = { ...COSTS, ...Object.fromEntries(measured) };
  return [constants, projectionTable(costs, sizes)];
}
