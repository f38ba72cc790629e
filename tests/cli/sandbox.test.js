// `--browser` runs bytes from strangers, so Chromium keeps its sandbox wherever that can run.
import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { browserPath } from '../../cli/browser/chromium.ts';
import { built, finished, start } from '../support/command.js';
import { scratch } from '../support/scratch.js';

const isRoot = process.getuid?.() === 0;
const ORDINARY = isRoot ? { uid: 65534, gid: 65534 } : {};
/** A checkout under root's home is closed to every other user. */
const isReadable = spawnSync(process.execPath, [built('cli/perdix.js'), '--version'], ORDINARY).status === 0;

/** Runs the command with a Chromium that notes its arguments, and then runs the shell's `prelude`. */
async function statusAs(user, prelude = '') {
  const folder = scratch();
  const [browser, log, data] = ['chromium', 'starts', 'store'].map((name) => join(folder, name));
  mkdirSync(join(data, 'browser-profile'), { recursive: true });
  for (const path of [folder, data, join(data, 'browser-profile')]) chmodSync(path, 0o777);
  const script = `#!/bin/sh\necho "$*" >> '${log}'\n${prelude}\nexec '${browserPath()}' "$@"\n`;
  writeFileSync(browser, script, { mode: 0o755 });
  const env = { PERDIX_BROWSER: browser, HOME: folder, XDG_CONFIG_HOME: folder, XDG_CACHE_HOME: folder };
  const { stderr } = await finished(start(['status', '--browser', '--data', data], env, user));
  const starts = existsSync(log) ? readFileSync(log, 'utf8').trim().split('\n') : [];
  return { stderr, sandboxed: starts.map((line) => !line.includes('--no-sandbox')) };
}

/** The engine has run in the page, and found the profile empty. */
const ANSWERED = 'There is no store';

describe.runIf(process.platform === 'linux' && isReadable)('for an ordinary user', () => {
  test('Chromium is started with its sandbox, and the command warns only if it had to do without', async () => {
    const { stderr, sandboxed } = await statusAs(ORDINARY);
    expect(sandboxed[0]).toBe(true);
    expect(stderr).toContain(ANSWERED);
    expect(stderr.includes('without its sandbox')).toBe(sandboxed.includes(false));
  });

  test('where the sandbox cannot start, the command goes on and says so', async () => {
    const { stderr, sandboxed } = await statusAs(ORDINARY, 'case "$*" in *--no-sandbox*) ;; *) exit 1 ;; esac');
    expect(sandboxed).toEqual([true, false]);
    expect(stderr).toMatch(/without its sandbox.*user namespaces/);
    expect(stderr).toContain(ANSWERED);
  });
});

test.runIf(process.platform === 'linux' && isRoot)('root is told that there is no sandbox', async () => {
  const { stderr, sandboxed } = await statusAs({});
  expect(sandboxed).toEqual([false]);
  expect(stderr).toMatch(/without its sandbox, which cannot start as root/);
  expect(stderr).toContain(ANSWERED);
});
