// macOS and Windows, as far as Linux can stand in for them: their names and their answers are injected.
import { readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { findBrowser } from '../../cli/browser/find-browser.mjs';
import { interruption } from '../../cli/command.ts';
import { Prompts } from '../../cli/prompts.ts';
import { MirrorFolder } from '../../cli/publish/mirror-folder.ts';
import { lockFolder } from '../../workers/platform/node/lock.ts';
import { openStoreFolder } from '../../workers/platform/node/store.ts';
import { scratch } from '../support/scratch.js';

/** The error codes that each function of node:fs gives next, before it works again. */
const faults = vi.hoisted(() => new Map());
const failing = vi.hoisted(() => (module, names, fail) => {
  const wrap =
    (name) =>
    (...args) => {
      const code = faults.get(name)?.shift();
      return code ? fail(Object.assign(new Error(`${code}: refused, ${name}`), { code })) : module[name](...args);
    };
  return { ...module, ...Object.fromEntries(names.map((name) => [name, wrap(name)])) };
});
vi.mock('node:fs/promises', async (real) => failing(await real(), ['rename', 'rm'], (error) => Promise.reject(error)));
vi.mock('node:fs', async (real) =>
  failing(await real(), ['fsyncSync', 'lstatSync'], (error) => {
    throw error;
  }),
);

const onWindows = () => vi.spyOn(process, 'platform', 'get').mockReturnValue('win32');
afterEach(() => {
  faults.clear();
  vi.restoreAllMocks();
  vi.useRealTimers();
});

describe('files', () => {
  const add = (folder) => new MirrorFolder(folder, true).add('file', Buffer.from('new'));

  test('on Windows, a rename waits for whoever has the file open', async () => {
    const folder = scratch();
    faults.set('rename', ['EPERM']);
    await expect(add(folder)).rejects.toThrow('refused');
    onWindows();
    faults.set('rename', ['EPERM', 'EBUSY', 'EACCES']);
    await add(folder);
    expect(readdirSync(folder)).toEqual(['file']);
    expect(readFileSync(join(folder, 'file'), 'utf8')).toBe('new');
  });

  test('on Windows, a deleted file that a reader keeps in its folder counts as removed', async () => {
    onWindows();
    faults.set('rm', Array(100).fill('EPERM')).set('lstatSync', ['EPERM']);
    await openStoreFolder(scratch()).remove('segment-1');
    expect(faults.get('rm')).toHaveLength(99);
  });

  test('a share that cannot flush folders can hold a mirror, but a failing disk cannot', async () => {
    faults.set('fsyncSync', ['EINVAL', 'EIO']);
    await add(scratch());
    await expect(add(scratch())).rejects.toThrow('refused');
  });

  test("a password file may be Windows PowerShell's UTF-16", async () => {
    const path = join(scratch(), 'password.txt');
    writeFileSync(path, '\ufeffpässword\r\n', 'utf16le');
    expect(await new Prompts().password({ text: () => path })).toBe('pässword');
  });
});

describe("a folder's lock on macOS", () => {
  const lock = (path, sockets) => lockFolder(path, 'store', { platform: 'darwin', sockets });

  test('holds for every spelling of its name', async () => {
    const [parent, sockets] = [scratch(), scratch()];
    const unlock = await lock(join(parent, 'Caf\u00e9'), sockets);
    await expect(lock(join(parent, 'cafe\u0301'), sockets)).rejects.toThrow('in use');
    await unlock();
    expect(readdirSync(sockets)).toEqual([]);
  });

  test('goes to at most one of several that find a file left behind', async () => {
    const [folder, sockets] = [scratch(), scratch()];
    const unlock = await lock(folder, sockets);
    const [name] = readdirSync(sockets);
    await unlock();
    // On Linux, a plain file refuses connections as a dead socket does.
    writeFileSync(join(sockets, name), '');
    const tries = await Promise.allSettled(Array.from({ length: 4 }, () => lock(folder, sockets)));
    const winners = tries.filter(({ status }) => status === 'fulfilled');
    expect(winners.length).toBeLessThanOrEqual(1);
    await winners[0]?.value();
    expect(readdirSync(sockets)).toEqual([]);
  });
});

test('a Ctrl-C that npm passes on a second time does not end the process, and a later one does', () => {
  vi.useFakeTimers();
  const before = process.listeners('SIGINT');
  const signal = interruption();
  const [stop] = process.listeners('SIGINT').filter((listener) => !before.includes(listener));
  stop();
  expect([signal.aborted, process.listeners('SIGINT').includes(stop)]).toEqual([true, true]);
  vi.runAllTimers();
  expect(process.listeners('SIGINT')).toEqual(before);
});

const WINDOWS = { LOCALAPPDATA: 'C:\\Users\\a\\AppData\\Local', 'ProgramFiles(x86)': 'C:\\Program Files (x86)' };

test.each([
  ['win32', WINDOWS, 'C:\\Users\\a\\AppData\\Local\\Google\\Chrome\\Application\\chrome.exe'],
  ['win32', WINDOWS, 'C:\\Program Files (x86)\\Microsoft\\Edge\\Application\\msedge.exe'],
  ['win32', { PATH: 'C:\\a;"C:\\b c"', PERDIX_BROWSER: 'brave' }, 'C:\\b c\\brave.exe'],
  ['win32', { PERDIX_BROWSER: '"C:\\b c\\chrome.EXE"' }, 'C:\\b c\\chrome.EXE'],
  ['darwin', { HOME: '/Users/a' }, '/Users/a/Applications/Google Chrome.app/Contents/MacOS/Google Chrome'],
  [
    'darwin',
    { PERDIX_BROWSER: '/Applications/Brave Browser.app/' },
    '/Applications/Brave Browser.app/Contents/MacOS/Brave Browser',
  ],
])('on %s with %j, --browser finds %s', (platform, env, path) => {
  expect(findBrowser({ platform, env, isFile: (candidate) => candidate === path })).toBe(path);
});
