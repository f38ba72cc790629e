// A start from a node's snapshot of mainnet's size: the time to a first payment, and then the proof beside the front.
import type { Bench } from '../bench';
import { showNumber } from '../report/format';
import { quantile, rowOf, type Table } from '../results';
import { runTrial } from '../trials/trial';
import { MEGA, lower } from './columns';

const STEPS = {
  imported: 'The snapshot is a store',
  caughtUp: 'The store is at the tip',
  paid: 'A restored wallet has signed a payment',
  proven: 'The snapshot is proven',
};

export async function headStart(bench: Bench): Promise<Table[]> {
  const chain = bench.bulkChain('headStart');
  const runs = await bench.repeat('A head start', () => bench.sample(() => runTrial('headStart', chain)));
  const { snapshot, end, outputs } = chain;
  const megabytes = (bytes: number) => `${showNumber(bytes / MEGA)} MB`;

  const steps: Table = {
    key: 'headStart',
    title: "A head start from the node's snapshot",
    note:
      `${showNumber(snapshot.utxos)} outputs, of which ${showNumber(outputs.withTokens)} have tokens, ` +
      `${showNumber(outputs.withDatums)} a datum and ${showNumber(outputs.withScripts)} a script, and ` +
      `${showNumber(snapshot.accounts)} accounts: ${megabytes(chain.unpackedBytes)} in an archive of ` +
      `${megabytes(chain.packedBytes)}. The chain has ${megabytes(snapshot.rawSize)} before the snapshot, and ` +
      `${megabytes(end.rawSize - snapshot.rawSize)} after it. Each row counts from the first request.`,
    columns: [
      lower('seconds', 'Time', 's'),
      lower('cpu', "The browser's CPU time", 's'),
      lower('resident', "The renderer's peak", 'MB'),
    ],
    rows: Object.entries(STEPS).map(([key, label]) => {
      const marks = runs.map((run) => run.marks[key as keyof typeof STEPS]);
      const samples = marks.map((at) => ({
        seconds: at.seconds,
        cpu: at.cpuSeconds,
        resident: at.residentBytes / MEGA,
      }));
      return rowOf(key, label, samples);
    }),
  };

  const samples = runs
    .map(({ blockTimes }) => blockTimes.map(({ announced }) => announced))
    .map((times) => ({
      median: quantile(times, 0.5),
      centile90: quantile(times, 0.9),
      worst: Math.max(...times),
      blocks: times.length,
    }));
  const tip: Table = {
    key: 'proofTip',
    title: 'A full block at the tip, during the proof',
    note: 'A block comes each second until the verdict. The time ends when a query finds it, checked in full and committed.',
    columns: [
      lower('median', 'Median', 'ms'),
      lower('centile90', '90th centile', 'ms'),
      lower('worst', 'Worst', 'ms'),
      { key: 'blocks', label: 'Timed', unit: 'blocks' },
    ],
    rows: [rowOf('announced', "From the mirror's announcement", samples)],
  };
  return [steps, tip];
}
