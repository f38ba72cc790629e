// Mainnet's transactions with their scripts, and the programs of Plutus's `validation` benchmark beside Scalus.
import type { ScriptCase, ScriptRun } from '../../../../workers/protocol';
import { runTask, type TaskResult } from '../../worker/run-task';
import { mirrorUrl, type Bench } from '../bench';
import { PROGRAMS_FILE, REAL_SCRIPTS_PATH, type Programs } from '../plan';
import { rowOf, sum, type Sample, type Table } from '../results';
import { MEGA, TIME_COLUMNS, higher, lower, scaledSpeed } from './columns';

const TRANSACTIONS = { key: 'scriptTxs', title: 'Real transactions with scripts' };
const PROGRAMS = { key: 'validation', title: "Plutus's validation benchmark" };

/** A browser compiles a function for speed only once it has run for a while. */
const WARM_UPS = 10;

type Pass = TaskResult<'transactions'>[number];

const urlOf = (name: string) => mirrorUrl({ path: REAL_SCRIPTS_PATH + name });
const total = (pass: Pass, count: (file: Pass[number]) => number) => sum(pass.map(count));

function passFigures(pass: Pass, verifyTime: number): Sample {
  const phase1 = total(pass, ({ nanoseconds }) => nanoseconds.phase1) / 1e9;
  const seconds = phase1 + total(pass, ({ nanoseconds }) => nanoseconds.phase2) / 1e9;
  return {
    seconds,
    verifyTimes: seconds / verifyTime,
    phase1: (100 * phase1) / seconds,
    scaled: scaledSpeed(total(pass, ({ steps }) => Number(steps)) / MEGA / seconds, verifyTime),
  };
}

async function transactionTable(bench: Bench): Promise<Table> {
  const files = bench.plan.scriptTxFiles.map((name) => ({ name, url: urlOf(name) }));
  const mainnet = files.filter(({ name }) => name.startsWith('mainnet'));
  const others = files.filter((file) => !mainnet.includes(file));
  const passes = [...Array.from({ length: WARM_UPS }, () => others), mainnet, mainnet];
  const rounds = await bench.repeat('Real transactions', () =>
    bench.sample(async () => ({ passes: await runTask('transactions', passes) })),
  );
  const row = (key: string, label: string, index: number) =>
    rowOf(
      key,
      label,
      rounds.map((round) => passFigures(round.passes.at(index) ?? [], round.verifyTime)),
    );
  const count = (key: 'transactions' | 'redeemers' | 'exactBudgets') =>
    total(rounds[0]?.passes.at(-1) ?? [], (file) => file[key]);
  return {
    ...TRANSACTIONS,
    note:
      `${count('transactions')} of mainnet's, on one thread: phase 1 without the signatures and the collateral, and then ` +
      `each script's context, decoding and run. All ${count('redeemers')} redeemers succeed, and ` +
      `${count('exactBudgets')} use their budget exactly. The test networks' transactions run first, ${WARM_UPS} times.`,
    columns: [...TIME_COLUMNS, lower('phase1', 'Phase 1', '%'), higher('scaled', 'Steps, at 65 µs', 'million/s')],
    rows: [
      row('mainnet', "Mainnet's, with none of its scripts cached", -2),
      row('again', 'The same again', -1),
      row('others', "The test networks', the last time", -3),
    ],
  };
}

/** Throws unless both gave every program the same outcome, and each that succeeds the same budget. */
export function requireAgreement(ours: ScriptRun[], theirs: ScriptRun[]) {
  const verdictOf = (run?: ScriptRun) => (run?.succeeded ? `${run.steps} ${run.memory}` : run?.succeeded);
  const differing = ours.filter((run, i) => verdictOf(run) !== verdictOf(theirs[i])).length;
  if (differing > 0) throw new Error(`The evaluators disagree on the outcome or budget of ${differing} programs.`);
}

function programFigures(runs: ScriptRun[], verifyTime: number): Sample {
  const succeeded = runs.filter((run) => run.succeeded);
  const each = sum(succeeded.map((run) => run.nanoseconds)) / 1e9 / succeeded.length;
  return { programs: succeeded.length, microseconds: each * 1e6, verifyTimes: each / verifyTime };
}

async function programTable(bench: Bench): Promise<Table> {
  const { atProtocol10: cases, atProtocol11: all }: Programs = await (await fetch(urlOf(PROGRAMS_FILE))).json();
  // The warm-up must leave the programs out of the cache, so it runs twins of them, which have a longer CBOR head.
  const twins = cases.map((one) => ({ ...one, script: `5a0000${one.script.slice(2)}` }));
  const timed = async (task: 'scripts' | 'scalusScripts', passes: ScriptCase[][]) => {
    const { runs, verifyTime } = await bench.sample(async () => ({ runs: await runTask(task, passes.flat()) }));
    const pass = (index: number) => runs.slice(index * all.length, (index + 1) * all.length);
    return { pass, figures: (index: number) => programFigures(pass(index), verifyTime) };
  };
  const rounds = await bench.repeat('The validation programs', async () => {
    const ours = await timed('scripts', [...Array.from({ length: WARM_UPS }, () => twins), cases, cases, all]);
    const theirs = await timed('scalusScripts', [cases, cases]);
    requireAgreement(ours.pass(WARM_UPS), theirs.pass(1));
    if (ours.pass(WARM_UPS + 2).some((run) => !run.succeeded)) throw new Error('A program fails at protocol 11.');
    return {
      ours: ours.figures(WARM_UPS),
      scalus: theirs.figures(1),
      again: ours.figures(WARM_UPS + 1),
      all: ours.figures(WARM_UPS + 2),
    };
  });
  const row = (key: keyof (typeof rounds)[number], label: string) =>
    rowOf(
      key,
      label,
      rounds.map((round) => round[key]),
    );
  return {
    ...PROGRAMS,
    note:
      `${all.length} programs, on one thread and after a warm-up, from a program's bytes to its outcome. Scalus runs ` +
      'them only at protocol 10, where some fail for both evaluators. Both agree on every outcome, and on the budget of ' +
      'each program that succeeds. The times are of those.',
    columns: [
      { key: 'programs', label: 'Succeed', unit: 'programs' },
      lower('microseconds', 'Each', 'µs'),
      lower('verifyTimes', 'Each', 'verify-times'),
    ],
    rows: [
      row('ours', 'Perdix'),
      row('scalus', 'Scalus'),
      row('again', 'Perdix, with the program cached'),
      row('all', 'The same at protocol 11'),
    ],
  };
}

export async function realScripts(bench: Bench): Promise<Table[]> {
  if (bench.plan.scriptTxFiles.length > 0) return [await transactionTable(bench), await programTable(bench)];
  const note = 'Not measured: the conformance data (../shared/data/conformance) is not at hand.';
  return [TRANSACTIONS, PROGRAMS].map((table) => ({ ...table, note, columns: [], rows: [] }));
}
