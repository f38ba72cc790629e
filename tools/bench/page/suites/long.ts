// The two mainnet-shaped chains: speed and memory at two lengths, the store's size, and histories.
import type { Bench } from '../bench';
import type { Milestone, TrafficFacts } from '../plan';
import { showNumber } from '../report/format';
import { quantile, rowOf, type Table } from '../results';
import type { Choices } from '../trials/sync-to';
import { runTrial, type TrialResult } from '../trials/trial';
import { MEGA, MEMORY_COLUMNS, PAGE_LENGTH, higher, lower, memorySample, scaledSpeed } from './columns';
import { stagesTable } from './stages';

const SYNCS = [
  { key: 'whole', label: 'All, at consensus', until: 'end', validation: 'consensus', keeping: 'archive' },
  { key: 'tenth', label: 'A tenth, at consensus', until: 'tenth', validation: 'consensus', keeping: 'archive' },
  { key: 'full', label: 'A tenth, at full', until: 'tenth', validation: 'full', keeping: 'archive' },
  { key: 'wallet', label: 'All, kept for a wallet', until: 'end', validation: 'consensus', keeping: 'wallet' },
] as const satisfies (Choices & { key: string; label: string; until: keyof TrafficFacts })[];

const WATCHED_ADDRESSES = 50;

const TITLES = { long: 'The plain mainnet-shaped chain', lifelike: 'The lifelike mainnet-shaped chain' };
type Name = keyof typeof TITLES;

type Run = TrialResult<'traffic'> & { verifyTime: number; milestone: Milestone };
type Round = Record<(typeof SYNCS)[number]['key'], Run>;

const speedOf = (run: Run) => run.chainBytes / MEGA / run.seconds / run.threads;

function speedTable(name: Name, rounds: Round[]): Table {
  const sampleOf = (run: Run, tenth?: Run) => ({
    raw: run.chainBytes / MEGA,
    seconds: run.seconds,
    speed: speedOf(run),
    scaled: scaledSpeed(speedOf(run), run.verifyTime),
    growth: tenth && speedOf(tenth) / speedOf(run),
    ...memorySample(run),
    accounts: run.milestone.accounts,
  });
  return {
    key: name,
    title: TITLES[name],
    note: 'Over HTTP into an empty OPFS, with a thread for each core, which the downloads and the server share.',
    columns: [
      { key: 'raw', label: 'Raw', unit: 'MB' },
      lower('seconds', 'Time', 's'),
      higher('speed', 'A thread', 'MB/s'),
      higher('scaled', 'At 65 µs', 'MB/s'),
      lower('growth', "A byte's time, to the tenth's", '×'),
      ...MEMORY_COLUMNS,
      { key: 'accounts', label: 'Accounts', unit: '' },
    ],
    rows: SYNCS.map(({ key, label }) => {
      const samples = rounds.map((round) => sampleOf(round[key], key === 'whole' ? round.tenth : undefined));
      return rowOf(key, label, samples);
    }),
  };
}

function storageTable(name: Name, rounds: Round[]): Table {
  const sampleOf = ({ storage: { chain, indices, ledger, restorePoints }, chainBytes }: Run) => {
    const shares = { indices, ledger, restorePoints, tables: indices + ledger + restorePoints };
    const entries = Object.entries(shares).map(([part, bytes]) => [part, (100 * bytes) / chainBytes]);
    return { ...Object.fromEntries(entries), blocks: chain / MEGA };
  };
  return {
    key: `${name}Store`,
    title: 'Its store, to the raw chain',
    note: "The store's files after each sync, by what they hold.",
    columns: [
      lower('indices', 'Indices', '%'),
      lower('ledger', 'Ledger', '%'),
      lower('restorePoints', 'Restore points', '%'),
      lower('tables', 'Together', '%'),
      lower('blocks', 'Packed blocks', 'MB'),
    ],
    rows: SYNCS.filter(({ key }) => key !== 'full').map(({ key, label }) => {
      const samples = rounds.map((round) => sampleOf(round[key]));
      return rowOf(key, label, samples);
    }),
  };
}

function historyTable(name: Name, { busy, middling }: TrafficFacts, rounds: Round[]): Table {
  const row = (key: string, label: string, from: number, to?: number) => {
    const samples = rounds.map(({ whole }) => whole.answers.slice(from, to));
    const sampleOf = (times: number[]) => ({
      count: times.length,
      median: quantile(times, 0.5),
      worst: Math.max(...times),
    });
    return rowOf(key, label, samples.map(sampleOf));
  };
  const others = busy.length + middling.length;
  const counts = busy.map(({ transactions }) => showNumber(transactions)).join(' and ');
  return {
    key: `${name}History`,
    title: `The newest ${PAGE_LENGTH} transactions of an address`,
    note:
      "Through the app's client, on the whole chain, just after reopening: no frame is unpacked or page read before " +
      `the first. Each address is asked once. The busiest are in ${counts} transactions.`,
    columns: [
      { key: 'count', label: 'Asked', unit: '' },
      lower('median', 'Median', 'ms'),
      lower('worst', 'Worst', 'ms'),
    ],
    rows: [
      row('busy', 'The busiest', 0, busy.length),
      row('scattered', 'Each row in another frame', busy.length, others),
      row('random', 'Drawn at random', others),
      row('all', 'All of these', 0),
    ],
  };
}

async function measureChain(bench: Bench, name: Name): Promise<Table[]> {
  const chain = bench.bulkChain(name);
  const histories = [
    ...chain.busy,
    ...[...chain.middling, ...chain.addresses].map((address) => ({ address, transactions: 1 })),
  ];
  // About as much as an active wallet: some hundreds of transactions, all along the chain.
  const watch = chain.addresses.slice(0, WATCHED_ADDRESSES).map((id) => ({ id }));
  const rounds = await bench.repeat(TITLES[name], async () => {
    const round: Partial<Round> = {};
    for (const { key, label, until, ...choices } of SYNCS) {
      bench.announce(label);
      const milestone = chain[until];
      const asked = { histories: key === 'whole' ? histories : [], watch: key === 'wallet' ? watch : undefined };
      const trial = { path: chain.path, milestone, ...asked, ...choices };
      round[key] = { ...(await bench.sampleLong(() => runTrial('traffic', trial))), milestone };
    }
    return round as Round;
  });
  const kindOf = ({ key, label }: (typeof SYNCS)[number]) => ({ key, label, runs: rounds.map((round) => round[key]) });
  const [whole, ...others] = SYNCS;
  return [
    speedTable(name, rounds),
    stagesTable(`${name}Stages`, 'Its time by stage', [kindOf(whole), ...others.map(kindOf)]),
    storageTable(name, rounds),
    historyTable(name, chain, rounds),
  ];
}

export const long = (bench: Bench) => measureChain(bench, 'long');
export const lifelike = (bench: Bench) => measureChain(bench, 'lifelike');
