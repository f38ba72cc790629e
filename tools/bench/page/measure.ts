// Runs a plan's suites, in the page.
import { Bench } from './bench';
import type { Plan, SuiteName } from './plan';
import { projectionTables } from './projection';
import { RESULTS_FORMAT, figureOf, type Results, type Table } from './results';
import { busyWallet } from './suites/busy-wallet';
import { headStart } from './suites/head-start';
import { incremental } from './suites/incremental';
import { indexing } from './suites/indexing';
import { lifelike, long } from './suites/long';
import { mainnet } from './suites/mainnet';
import { plutus } from './suites/plutus';
import { primitives } from './suites/primitives';
import { realScripts } from './suites/real-scripts';
import { relay } from './suites/relay';
import { shape } from './suites/shape';
import { large, report } from './suites/state';
import { store } from './suites/store';
import { sync } from './suites/sync';
import { threads } from './suites/threads';
import { wallet } from './suites/wallet';
import type { Yardstick } from './yardstick';

const SUITES: Record<SuiteName, (bench: Bench) => Promise<Table[]>> = {
  sync,
  indexing,
  threads,
  incremental,
  store,
  mainnet,
  primitives,
  plutus,
  'real-scripts': realScripts,
  relay,
  wallet,
  report,
  large,
  long,
  lifelike,
  shape,
  'head-start': headStart,
  'busy-wallet': busyWallet,
};

function browserName(): string {
  const [, name, version] =
    /(Firefox|Chrome)\/(\d+)/.exec(navigator.userAgent) ?? /(Version)\/(\d+)/.exec(navigator.userAgent) ?? [];
  return name ? `${name.replace('Chrome', 'Chromium').replace('Version', 'Safari')} ${version}` : navigator.userAgent;
}

export async function measure(plan: Plan, yardstick: Yardstick, announce: (step: string) => void): Promise<Results> {
  const bench = new Bench(plan, yardstick, announce);
  const tables = [];
  const failures = [];
  for (const name of plan.suites) {
    try {
      tables.push(...(await SUITES[name](bench)));
    } catch (error) {
      failures.push(`The suite "${name}" failed: ${error instanceof Error ? error.message : String(error)}`);
    }
  }
  const verifyTimes = bench.verifyTimes.length > 0 ? bench.verifyTimes : [await yardstick.measure()];
  const { name, kind, blocks, rawSize } = plan.chain;
  return {
    format: RESULTS_FORMAT,
    date: new Date().toISOString(),
    commit: plan.commit,
    machine: { processor: plan.processor, cores: bench.cores, browser: browserName() },
    chain: { name, kind, blocks, rawSize },
    scale: plan.bulk.scale,
    runs: plan.runs,
    yardstick: { library: yardstick.library, microseconds: figureOf(verifyTimes.map((seconds) => seconds * 1e6)) },
    tables: [...tables, ...projectionTables(tables)],
    failures,
  };
}
