// Temporary folders, which go when the test file ends.
import { chmodSync, cpSync, mkdtempSync, readdirSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';

const folders = [];

afterAll(() => {
  for (const folder of folders) rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
});

export function scratch() {
  folders.push(mkdtempSync(join(tmpdir(), 'perdix-test-')));
  return folders.at(-1);
}

/** A copy that can be written to, even if the original cannot. */
export function copyOf(folder) {
  const copy = scratch();
  cpSync(folder, copy, { recursive: true });
  for (const name of ['', ...readdirSync(copy, { recursive: true })]) {
    chmodSync(join(copy, name), statSync(join(copy, name)).mode | 0o200);
  }
  return copy;
}
