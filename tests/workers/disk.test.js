// The engine's files under Node, the counts that a browser may get wrong, and the lock on a folder.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Disk } from '../../workers/engine/disk.ts';
import { lockFolder } from '../../workers/platform/node/lock.ts';
import { openStoreFolder } from '../../workers/platform/node/store.ts';
import { scratch } from '../support/scratch.js';

async function openFile(folder) {
  const disk = new Disk(folder);
  const file = await disk.perform('open', 0, 0, Buffer.from('data'));
  return (operation, offset = 0, bytes = new Uint8Array()) => disk.perform(operation, file, offset, bytes);
}

const fileThat = (file) => openFile({ open: async () => file });

describe('the disk', () => {
  test('makes its folder with the first file, writes past the end, and refuses to read past it', async () => {
    const path = join(scratch(), 'store');
    const folder = openStoreFolder(path);
    expect([await folder.list(), existsSync(path)]).toEqual([[], false]);

    const use = await openFile(folder);
    await use('write', 2, Uint8Array.of(7, 8));
    await use('flush');
    expect([...readFileSync(join(path, 'data'))]).toEqual([0, 0, 7, 8]);
    await expect(use('read', 3, new Uint8Array(2))).rejects.toThrow('shorter');
    await use('close');
    await expect(use('size')).rejects.toThrow('not open');
  });

  test('does several reads in one operation, and fails if any is past the end', async () => {
    const use = await openFile(openStoreFolder(scratch()));
    await use('write', 0, Uint8Array.of(10, 11, 12, 13, 14));
    const listOf = (...numbers) => Uint8Array.of(9, ...new Uint8Array(Float64Array.from(numbers).buffer), 0, 0, 0);
    const bytes = listOf(3, 2, 0, 1).subarray(1);
    await use('readEach', 2, bytes);
    expect([...bytes.subarray(32)]).toEqual([13, 14, 10]);
    await expect(use('readEach', 2, listOf(0, 1, 4, 2).subarray(1))).rejects.toThrow('shorter');
  });

  test('goes on after a short write', async () => {
    const written = [];
    const use = await fileThat({ write: (offset, bytes) => (written.push([offset, bytes[0]]), 1) });
    await use('write', 10, Uint8Array.of(7, 8));
    expect(written.flat()).toEqual([10, 7, 11, 8]);
  });

  test.each([0, 4294967288, NaN])('takes a write that returns %d for a full quota', async (count) => {
    const use = await fileThat({ write: () => count });
    await expect(use('write', 0, new Uint8Array(8))).rejects.toThrow('quota is full');
  });

  test('notices a file that did not grow', async () => {
    const use = await fileThat({ truncate() {}, size: () => 0 });
    await expect(use('truncate', 100)).rejects.toThrow('quota is full');
  });
});

describe("a folder's lock", () => {
  test('holds for every path to the folder, and for no other folder', async () => {
    const [parent, elsewhere] = [scratch(), scratch()];
    symlinkSync(parent, join(elsewhere, 'link'));
    const unlock = await lockFolder(join(parent, 'store'), 'store');
    await expect(lockFolder(join(elsewhere, 'link/store/'), 'store')).rejects.toThrow('in use by another process');
    await (
      await lockFolder(join(parent, 'other'), 'store')
    )();
    await unlock();
    await (
      await lockFolder(join(elsewhere, 'link/store'), 'store')
    )();
  });

  test('where it is a file, is taken over from a process that died', async () => {
    const [folder, sockets] = [scratch(), scratch()];
    const unlock = await lockFolder(folder, 'store', { platform: 'darwin', sockets });
    const address = join(sockets, readdirSync(sockets)[0]);
    await unlock();

    const script = 'net.createServer().listen(process.argv[1], () => console.log("locked"))';
    const holder = spawn(process.execPath, ['-e', script, address]);
    onTestFinished(() => holder.kill('SIGKILL'));
    await once(holder.stdout, 'data');
    await expect(lockFolder(folder, 'store', { platform: 'darwin', sockets })).rejects.toThrow(
      'in use by another process',
    );
    holder.kill('SIGKILL');
    await once(holder, 'close');
    expect(existsSync(address)).toBe(true);
    await (
      await lockFolder(folder, 'store', { platform: 'darwin', sockets })
    )();
  });
});
