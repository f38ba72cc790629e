// One thread on runs of real mainnet blocks, which come without a ledger state.
import { runTask, type TaskResult } from '../../worker/run-task';
import { mirrorUrl, type Bench } from '../bench';
import type { MirrorSizes } from '../plan';
import { rowOf, sum, type Sample, type Table } from '../results';
import { MEGA, higher, lower, scaledSpeed } from './columns';

type Run = TaskResult<'blocks'>[number];

const RECENT_ERAS = ['Babbage', 'Conway'];

const secondsOf = (runs: Run[], step: keyof Run['nanoseconds']) => sum(runs.map((run) => run.nanoseconds[step])) / 1e9;

function throughput(runs: Run[], verifyTime: number): Sample {
  const megabytes = sum(runs.map((run) => run.rawBytes)) / MEGA;
  const steps = (['unpack', 'parse', 'headers', 'index'] as const).map(
    (step) => [step, secondsOf(runs, step)] as const,
  );
  const speed = megabytes / sum(steps.map(([, seconds]) => seconds));
  return {
    ...Object.fromEntries(steps.map(([step, seconds]) => [step, (1000 * seconds) / megabytes])),
    speed,
    scaled: scaledSpeed(speed, verifyTime),
  };
}

function witnesses(runs: Run[], verifyTime: number): Sample {
  const signatures = sum(runs.map((run) => run.signatures));
  const each = secondsOf(runs, 'witnesses') / signatures;
  return { signatures, microseconds: each * 1e6, verifyTimes: each / verifyTime };
}

function mirrorShares({ raw, files }: MirrorSizes): Table {
  const all = sum(Object.values(files));
  const row = (key: string, label: string, bytes: number) =>
    rowOf(key, label, [{ size: bytes / MEGA, share: (100 * bytes) / raw }]);
  return {
    key: 'mirror',
    title: 'A mirror of the Babbage and Conway runs',
    note:
      'A wallet store at consensus also fetches the witnesses of the newest k blocks, once. The runs do not begin at ' +
      'genesis, so their mirror has no hints.',
    columns: [lower('size', 'Size', 'MB'), lower('share', 'Of the raw blocks', '%')],
    rows: [
      row('all', 'All files', all),
      row('wallets', 'All but the witnesses', all - (files.witnesses ?? 0)),
      row('network', 'Of either, the genesis and checkpoints files', files.network ?? 0),
    ],
  };
}

export async function mainnet(bench: Bench): Promise<Table[]> {
  const { mainnetRuns, mirrorSizes } = bench.plan;
  if (mainnetRuns.length === 0) {
    const note = 'Not measured: the runs of mainnet blocks (../shared/data/mainnet) are not at hand.';
    return [{ key: 'mainnet', title: 'Mainnet blocks on one thread', note, columns: [], rows: [] }];
  }
  const inputs = mainnetRuns.map((run) => ({ mirror: mirrorUrl(run), nonce: run.nonce }));
  const samples = await bench.repeat('Mainnet blocks', () =>
    bench.sample(async () => ({ runs: await runTask('blocks', inputs) })),
  );
  if (samples.some(({ runs }) => runs.some((run) => run.vrfProofs < run.blocks))) {
    throw new Error("Some headers' VRF proofs were not verified.");
  }

  const eras = mainnetRuns.map(({ era }) => era);
  const row = (key: string, label: string, chosen: string[], figures: typeof throughput) => {
    const among = (runs: Run[]) => runs.filter((_, i) => chosen.includes(eras[i] ?? ''));
    return rowOf(
      key,
      label,
      samples.map(({ runs, verifyTime }) => figures(among(runs), verifyTime)),
    );
  };
  const eachEra = (figures: typeof throughput) => eras.map((era) => row(era.toLowerCase(), era, [era], figures));
  return [
    {
      key: 'mainnet',
      title: 'Mainnet blocks on one thread',
      note:
        'Headers are checked for KES signature, certificate and VRF proof. The runs have no ledger state, so there ' +
        'is no leader threshold, and no index entry for the address that an input spends from.',
      columns: [
        lower('unpack', 'Unpack', 'ms/MB'),
        lower('parse', 'Parse, hash', 'ms/MB'),
        lower('headers', 'Headers', 'ms/MB'),
        lower('index', 'Index', 'ms/MB'),
        higher('speed', 'Together', 'MB/s'),
        higher('scaled', 'At 65 µs', 'MB/s'),
      ],
      rows: [...eachEra(throughput), row('recent', 'Babbage and Conway', RECENT_ERAS, throughput)],
      chart: { columns: ['unpack', 'parse', 'headers', 'index'], stacked: true },
    },
    {
      key: 'witnesses',
      title: "Batched Ed25519 on mainnet's witnesses",
      note: 'Every key and bootstrap witness of the runs, in chain order, in a batch for each 512 KiB of blocks.',
      columns: [
        { key: 'signatures', label: 'Signatures', unit: '' },
        lower('microseconds', 'Each', 'µs'),
        lower('verifyTimes', 'Each', 'verify-times'),
      ],
      rows: [...eachEra(witnesses), row('all', 'All runs', eras, witnesses)],
      chart: { columns: ['verifyTimes'] },
    },
    ...(mirrorSizes ? [mirrorShares(mirrorSizes)] : []),
  ];
}
