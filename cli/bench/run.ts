// The benchmark's command (docs/benchmarks.md). It prepares the chains, serves the page in web/bench, has headless
// Chromium run it, and writes down what the page measured.
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Plan } from '../../web/bench/plan';
import { reportPage } from '../../web/bench/report/html';
import { comparisonText, reportText } from '../../web/bench/report/text';
import { parseResults, type Results } from '../../web/bench/results';
import { PerdixError } from '../../workers/client-api';
import { isNodeFolder } from '../../workers/node/node-folder';
import { launchChromium } from '../browser/chromium';
import { Chains } from './chains';
import { USAGE, readOptions, type Options } from './options';
import { serveBenchmark, type Site } from './server';

/** What the build's scripts know and do. */
export interface Checkout {
  root: string;
  cache: string;
  command: string;
  commit: string;
  installBrowser(): void;
  build(): void;
}

function readResults(path: string): Results {
  try {
    return parseResults(readFileSync(path, 'utf8'));
  } catch (error) {
    throw PerdixError.from(error, 'input', `Could not read the results in ${path}`);
  }
}

function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'perdix-bench-'));
  process.once('exit', () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  // Or else a signal would end the process without that.
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(130));
  return folder;
}

function prepareSite(
  { suites, runs, from }: Options,
  { root, cache, command, commit }: Checkout,
  scratch: string,
): Site {
  console.error('Publishing the chains');
  const chains = new Chains({ command, cache, scratch, data: join(root, '../shared/data') });
  const plan: Plan = {
    runs,
    suites,
    chain: chains.main(from),
    longChain: suites.includes('incremental') ? chains.forged() : undefined,
    mainnetRuns: suites.includes('mainnet') ? chains.mainnetRuns() : [],
    processor: cpus()[0]?.model.trim() ?? 'An unknown processor',
    commit,
  };
  return { page: join(root, 'dist/bench-page'), plan, mirrors: chains.mirrors };
}

async function measureInChromium(url: string, profile: string): Promise<Results> {
  const browser = await launchChromium(profile);
  try {
    const page = browser.pages()[0] ?? (await browser.newPage());
    await page.exposeFunction('perdixStep', (step: string) => console.error(step));
    await page.goto(url, { timeout: 0 });
    return await page.evaluate(() => globalThis.perdixBench());
  } catch (error) {
    throw PerdixError.from(error, 'internal', 'The benchmark stopped');
  } finally {
    await browser.close();
  }
}

function makeFolder(path: string): string {
  try {
    mkdirSync(path, { recursive: true });
    return path;
  } catch (error) {
    throw PerdixError.from(error, 'input', `Could not use ${path} as a folder`);
  }
}

function report(results: Results, older: Results | undefined, out: string) {
  const [json, html] = [join(out, 'results.json'), join(out, 'report.html')];
  writeFileSync(json, `${JSON.stringify(results, null, 2)}\n`);
  writeFileSync(html, reportPage(results, older));
  console.log(`\n${reportText(results)}`);
  if (older) console.log(`\n${comparisonText(older, results)}`);
  console.log(`\nResults: ${json}\nReport:  ${html}`);
  if (results.failures.length > 0) throw new PerdixError('internal', 'Not every suite could be measured.');
}

async function perform(options: Options, checkout: Checkout) {
  if (options.help) return console.log(USAGE);
  const older = options.older === undefined ? undefined : readResults(options.older);
  if (older && options.newer) return console.log(comparisonText(older, readResults(options.newer)));
  if (options.from !== undefined && !isNodeFolder(options.from)) {
    throw new PerdixError('input', `${options.from} is not a node's folder: it has no immutable/.`);
  }
  const out = makeFolder(options.out ?? join(checkout.root, 'build/bench'));
  if (!options.serve) checkout.installBrowser();
  checkout.build();

  const scratch = scratchFolder();
  const server = await serveBenchmark(prepareSite(options, checkout, scratch), options.port);
  if (options.serve) return console.log(`Open ${server.url} in a browser on this machine. Ctrl-C stops the server.`);
  report(await measureInChromium(server.url, join(scratch, 'profile')).finally(server.close), older, out);
}

/** Resolves with the exit code. */
export async function runBenchmark(args: string[], checkout: Checkout): Promise<number> {
  try {
    await perform(readOptions(args, process.env.INIT_CWD ?? '.'), checkout);
    return 0;
  } catch (error) {
    if (!(error instanceof PerdixError)) throw error;
    console.error(error.message);
    return 1;
  }
}
