// What the set-up scripts share: where things live, and how programs are found and run.
// These scripts run before `npm ci` has, so they import nothing but Node's own modules.
import { spawnSync } from 'node:child_process';
import { accessSync, constants, existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../..', import.meta.url));

/** Toolchains and library sources, shared by every checkout. */
export const cache =
  process.env.PERDIX_CACHE ?? join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'perdix');

/** A failure whose message tells the user all that there is to know. */
export class SetupError extends Error {}

/**
 * @param {string} program
 * @returns {string | undefined} its full path, if it is on PATH
 */
export function which(program) {
  for (const folder of (process.env.PATH ?? '').split(delimiter)) {
    try {
      accessSync(join(folder, program), constants.X_OK);
      return join(folder, program);
    } catch {
      continue;
    }
  }
  return undefined;
}

/**
 * Runs a program with its output on the terminal, and throws if it fails.
 * @param {string} program
 * @param {string[]} args
 * @param {{ env?: NodeJS.ProcessEnv, cwd?: string, quiet?: boolean }} [options] `quiet` drops standard output
 */
export function run(program, args, { env = {}, cwd = root, quiet = false } = {}) {
  const { status, error } = spawnSync(program, args, {
    cwd,
    env: { ...process.env, ...env },
    stdio: ['inherit', quiet ? 'ignore' : 'inherit', 'inherit'],
  });
  if (error) throw new SetupError(`Could not run ${program}: ${error.message}`);
  if (status !== 0) throw new SetupError(`Failed: ${[program, ...args].join(' ').slice(0, 300)}`);
}

/**
 * @param {string} program
 * @param {string[]} args
 * @returns {string} what it printed, or nothing if it failed
 */
export function output(program, args) {
  const { status, stdout } = spawnSync(program, args, { cwd: root, encoding: 'utf8', maxBuffer: 1 << 28 });
  return status === 0 ? stdout : '';
}

/**
 * A folder of the cache, filled on first use. An interrupted attempt is started again.
 * @param {string} name changes whenever the contents should
 * @param {(folder: string) => void} fill gets a path that does not exist yet
 * @returns {string}
 */
export function cached(name, fill) {
  const folder = join(cache, name);
  const stamp = join(folder, '.complete');
  if (!existsSync(stamp)) {
    console.error(`Setting up ${name} in ${cache}`);
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(cache, { recursive: true });
    fill(folder);
    writeFileSync(stamp, '');
  }
  return folder;
}

/**
 * Runs a script's body, and reports a SetupError without a stack trace.
 * @param {(args: string[]) => void | Promise<void>} body
 */
export async function main(body) {
  try {
    await body(process.argv.slice(2));
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
    console.error(`\n${error.message}`);
    process.exitCode = 1;
  }
}
