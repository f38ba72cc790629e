// npm test -- [engine | vitest [VITEST ARGUMENT…] | slow [VITEST ARGUMENT…]]: the engine's tests and Vitest's, or one of
// them. `slow` is Vitest with those that take too long for every run. Then one line of totals.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { firefox, installBrowser } from './browser.mjs';
import { buildEngine } from './engine.mjs';
import { buildProduct, packageProgram } from './product.mjs';
import { SetupError, capture, inParallel, jobs, main, root } from './shell.mjs';
import { nginx } from './toolchain.mjs';

/** @typedef {{ passed: number, failed: number, skipped: number }} Count */

/** Their arithmetic is written for WASM, where `size_t` has 32 bits and the stack is small. */
const ALSO_IN_WASM = ['test_crypto', 'test_plutus'];

/** It starts first, so that the others run beside it. */
const LONGEST = 'test_sync';

/** @param {Count} count */
const describe = ({ passed, failed, skipped }) => `${passed} passed, ${failed} failed, ${skipped} skipped`;

/**
 * @param {{ name: string, command: [string, ...string[]] }} program a doctest program
 * @returns {Promise<Count>}
 */
async function runDoctest({ name, command: [program, ...args] }) {
  const began = performance.now();
  const { ok, text } = await capture(program, [...args, '--no-colors']);
  const totals = /test cases:\s*\d+ \|\s*(\d+) passed \|\s*(\d+) failed \|\s*(\d+) skipped/.exec(text);
  const [passed = 0, failed = 0, skipped = 0] = totals?.slice(1).map(Number) ?? [];
  // A test that lacks its data says so and returns, which doctest counts as passing.
  const notices = text.match(/^.*SKIPPED.*$/gm) ?? [];
  const count = {
    passed: Math.max(passed - notices.length, 0),
    // A crash, or a sanitizer's report at exit, is a failure that no test case owns.
    failed: ok && totals ? failed : Math.max(failed, 1),
    skipped: skipped + notices.length,
  };
  if (count.failed > 0) console.log(text);
  else for (const notice of notices) console.log(notice);
  console.log(`${name}: ${describe(count)} (${Math.round((performance.now() - began) / 1000)} s)`);
  return count;
}

function engineTests() {
  const native = join(buildEngine('sanitized', ['unit_tests']), 'tests');
  const wasm = join(buildEngine('wasm', ALSO_IN_WASM), 'tests');
  /** @type {Parameters<typeof runDoctest>[0][]} */
  const programs = [];
  for (const name of ALSO_IN_WASM) {
    programs.push({ name: `${name} (WASM)`, command: [process.execPath, join(wasm, `${name}.cjs`)] });
  }
  for (const name of readdirSync(native).filter((file) => /^test_\w+$/.test(file))) {
    programs[name === LONGEST ? 'unshift' : 'push']({ name, command: [join(native, name)] });
  }
  return inParallel(programs, jobs, runDoctest);
}

/**
 * @param {string[]} args
 * @param {boolean} slow
 * @returns {Promise<Count>}
 */
async function vitest(args, slow) {
  // Here, so that no two test files fetch one program at once.
  installBrowser();
  if (slow) firefox();
  nginx();
  await buildProduct();
  mkdirSync(join(root, 'build'), { recursive: true });
  const report = join(root, 'build/vitest.json');
  rmSync(report, { force: true });
  const reporters = ['--reporter=default', '--reporter=json', `--outputFile.json=${report}`];
  const command = ['run', ...(slow ? ['--mode', 'slow'] : []), ...reporters, ...args];
  const { status } = spawnSync(packageProgram('vitest'), command, { cwd: root, stdio: 'inherit' });
  const totals = existsSync(report) ? JSON.parse(readFileSync(report, 'utf8')) : {};
  const { numPassedTests: passed = 0, numFailedTests: failed = 0, numPendingTests: skipped = 0 } = totals;
  return { passed, failed: status === 0 ? failed : Math.max(failed, 1), skipped };
}

await main(async ([only, ...args]) => {
  if (only && !['engine', 'vitest', 'slow'].includes(only)) {
    throw new SetupError(`Choose engine, vitest or slow, not "${only}".`);
  }
  const counts = !only || only === 'engine' ? await engineTests() : [];
  if (only !== 'engine') counts.push(await vitest(args, only === 'slow'));
  /** @param {keyof Count} kind */
  const sum = (kind) => counts.reduce((total, count) => total + count[kind], 0);
  console.log(describe({ passed: sum('passed'), failed: sum('failed'), skipped: sum('skipped') }));
  if (sum('failed') > 0) process.exitCode = 1;
});
