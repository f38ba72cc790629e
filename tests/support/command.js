// Runs the built command as a user would: from another folder, in a process of its own.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { expect } from 'vitest';
import { V8_FLAGS } from './jit.js';
import { scratch } from './scratch.js';

export const built = (path) => fileURLToPath(new URL(`../../dist/${path}`, import.meta.url));

/** `user` may give the `uid` and `gid` to run as. */
export function start(args, env = {}, user = {}) {
  // Node would read these certificates at every start, and the tests' servers need none.
  const inherited = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };
  const options = { cwd: tmpdir(), env: { ...inherited, ...env }, stdio: ['ignore', 'pipe', 'pipe'], ...user };
  return spawn(process.execPath, [...V8_FLAGS, built('cli/perdix.js'), ...args.map(String)], options);
}

export async function finished(child) {
  const [[code], stdout, stderr] = await Promise.all([once(child, 'close'), text(child.stdout), text(child.stderr)]);
  return { code, stdout, stderr };
}

/** With output for people. */
export const perdixText = (...args) => finished(start(args));

/** With --json, whose output must be one JSON value whatever the exit code. */
export async function perdix(...args) {
  const result = await perdixText(...args, '--json');
  expect(result.stdout, result.stderr).not.toBe('');
  return { ...result, json: JSON.parse(result.stdout) };
}

/** The JSON of a command that must succeed. */
export async function succeed(...args) {
  const { code, json, stdout, stderr } = await perdix(...args);
  expect(code, stderr || stdout).toBe(0);
  return json;
}

/** Resolves with the new mirror's folder. */
export async function publish(node, ...more) {
  const mirror = scratch();
  await succeed('publish', node, '--out', mirror, '--level', 1, ...more);
  return mirror;
}

/** A running `perdix serve`. */
export async function serve(...args) {
  const child = start(['serve', ...args, '--port', 0, '--json']);
  const closed = once(child, 'close');
  const [line] = await once(createInterface(child.stdout), 'line');
  const { url, error } = JSON.parse(line);
  expect(error).toBeUndefined();
  return {
    url,
    async stop() {
      child.kill();
      await closed;
    },
  };
}

/** A new store on the network of a node's folder, and the commands that use it. */
export function storeFor(node, ...flags) {
  const data = join(scratch(), 'store');
  const syncArgs = (sources, ...more) => [
    'sync',
    ...[sources].flat().flatMap((source) => ['--source', source]),
    ...['--config', join(node, 'config.json'), '--data', data, ...flags, ...more],
  ];
  return {
    data,
    syncArgs,
    sync: (...args) => perdix(...syncArgs(...args)),
    status: () => succeed('status', '--data', data, ...flags),
  };
}
