// Whole syncs at each level, and where their time, memory and disk space go.
import type { TaskResult } from '../../worker/run-task';
import { mirrorUrl, type Bench } from '../bench';
import { MITHRIL_PATH } from '../plan';
import { rowOf, type Table } from '../results';
import { CHAIN_COLUMNS, MEGA, chainSample, higher, lower, poolTime } from './columns';
import { stagesTable } from './stages';

type Run = TaskResult<'sync'>;
type Kind = 'full' | 'mithril' | 'consensus';

function sizeTable(runs: Run[]): Table {
  const row = (key: string, label: string, bytes: (run: Run) => number) =>
    rowOf(
      key,
      label,
      runs.map((run) => ({ size: bytes(run) / MEGA, share: (100 * bytes(run)) / run.chainBytes })),
    );
  return {
    key: 'size',
    title: 'Store and index size',
    note: 'The files in OPFS after a full sync.',
    columns: [lower('size', 'Size', 'MB'), lower('share', 'Of the raw chain', '%')],
    rows: [
      row('raw', 'The raw chain', (run) => run.chainBytes),
      row('store', 'The whole store', (run) => run.files.archive + run.files.tables),
      row('archive', 'Its compressed chain', (run) => run.files.archive),
      row('tables', 'Its indices and state', (run) => run.files.tables),
    ],
    chart: { columns: ['size'] },
  };
}

export async function sync(bench: Bench): Promise<Table[]> {
  const rounds = await bench.repeat('Whole syncs', async () => ({
    full: await bench.sampleWholeSync(bench.plan.chain, { validation: 'full' }),
    mithril: await bench.sampleWholeSync(bench.plan.chain, {
      validation: 'full',
      mithril: mirrorUrl({ path: MITHRIL_PATH }),
    }),
    consensus: await bench.sampleWholeSync(bench.plan.chain, { validation: 'consensus' }),
  }));
  const busy = ({ stages, seconds, threads }: Run) => (100 * poolTime(stages)) / 1e9 / seconds / threads;
  const samplesAt = (kind: Kind) => rounds.map((round) => ({ ...chainSample(round[kind]), busy: busy(round[kind]) }));
  const whole: Table = {
    key: 'sync',
    title: 'Whole sync',
    note:
      `Over HTTP into an empty OPFS on ${bench.cores} threads, from the first request to the last commit. ` +
      "The source is a mirror, or a stand-in with Mithril's layout, which has no hints. " +
      'Peak memory is the size that the WASM memory grew to.',
    columns: [...CHAIN_COLUMNS, higher('busy', 'Pool busy', '%')],
    rows: [
      rowOf('full', 'At full', samplesAt('full')),
      rowOf('mithril', 'At full, from Mithril', samplesAt('mithril')),
      rowOf('consensus', 'At consensus', samplesAt('consensus')),
    ],
    chart: { columns: ['verifyTimes'] },
  };
  const kindAt = (kind: Kind, label = `At ${kind}`) => ({ key: kind, label, runs: rounds.map((round) => round[kind]) });
  const stages = stagesTable('stages', 'Time by stage', [
    kindAt('full'),
    kindAt('mithril', 'From Mithril'),
    kindAt('consensus'),
  ]);
  return [whole, stages, sizeTable(kindAt('full').runs)];
}
