// npm run bench -- [--from NODE_DIR] [--runs N] [--threads N] [--validate LEVEL]
// Times whole syncs as users meet them: from a published mirror, over HTTP, into an empty OPFS in headless Chromium.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { installBrowser } from '../scripts/browser.mjs';
import { buildProduct, command } from '../scripts/product.mjs';
import { SetupError, main, options, root } from '../scripts/shell.mjs';
import { measureVerifyTime, median } from './yardstick.mjs';

const PREVIEW = join(root, '../shared/data/chains/preview');

/** @param {string[]} args */
function perdix(args) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [command, ...args, '--json'], { encoding: 'utf8' });
  if (status !== 0) throw new SetupError(`perdix ${args[0]} ended with code ${status}.\n${stderr || stdout}`);
  return JSON.parse(stdout);
}

/** @param {string} mirror */
async function serve(mirror) {
  const args = [command, 'serve', mirror, '--port', '0', '--json'];
  const server = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'inherit'] });
  const [line] = await once(createInterface(server.stdout), 'line');
  return { url: String(JSON.parse(line).url), stop: () => server.kill() };
}

/**
 * The yardstick is measured before every run, because a shared machine's speed drifts.
 * @param {string[]} syncArgs
 * @param {string} data
 * @param {number} runs
 */
function measure(syncArgs, data, runs) {
  const samples = Array.from({ length: runs }, () => {
    const verifyTime = measureVerifyTime();
    const { seconds, chainBytes } = perdix(['sync', '--browser', '--data', data, ...syncArgs]);
    rmSync(data, { recursive: true });
    return { seconds, verifyTime, speed: chainBytes / seconds };
  });
  const times = samples.map(({ seconds }) => seconds);
  return {
    seconds: median(times).toFixed(2),
    range: `${Math.min(...times).toFixed(2)} to ${Math.max(...times).toFixed(2)}`,
    'MB/s': (median(samples.map(({ speed }) => speed)) / 1e6).toFixed(1),
    'yardstick, µs': (median(samples.map(({ verifyTime }) => verifyTime)) * 1e6).toFixed(1),
    'verify-times': Math.round(median(samples.map((run) => run.seconds / run.verifyTime))).toLocaleString('en-US'),
  };
}

await main(async (args) => {
  const given = options(args, ['from', 'runs', 'threads', 'validate']);
  const node = given.from ? resolve(process.env.INIT_CWD ?? '.', given.from) : PREVIEW;
  const runs = Number(given.runs ?? 3);
  const threads = given.threads ?? String(availableParallelism());
  if (!existsSync(node)) throw new SetupError(`There is no chain in ${node}. Give a node's folder with --from.`);
  if (!Number.isInteger(runs) || runs < 1) throw new SetupError('--runs must be 1 or more.');
  installBrowser();
  buildProduct();

  const scratch = mkdtempSync(join(tmpdir(), 'perdix-bench-'));
  process.once('exit', () => rmSync(scratch, { recursive: true, force: true }));
  const { blocks } = perdix(['publish', node, '--out', join(scratch, 'mirror')]);
  console.log(`${node}: ${blocks} blocks. ${cpus()[0]?.model}, ${threads} threads, medians of ${runs}.`);
  const server = await serve(join(scratch, 'mirror'));
  try {
    const common = ['--source', server.url, '--config', join(node, 'config.json'), '--threads', threads];
    for (const level of given.validate ? [given.validate] : ['consensus', 'full']) {
      const figures = measure([...common, '--validate', level], join(scratch, 'data'), runs);
      console.log(`\n${level}`);
      for (const [name, value] of Object.entries(figures)) console.log(`  ${name.padEnd(15)}${value}`);
    }
  } finally {
    server.stop();
  }
});
