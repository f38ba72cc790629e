// The public test data in ../shared/data, which is read in place.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { decompress } from 'fzstd';
import { describe, test } from 'vitest';
import { scratch } from './scratch.js';

const DATA = fileURLToPath(new URL('../../../shared/data', import.meta.url));

export const dataPath = (...parts) => join(DATA, ...parts);
export const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));

/** A suite that needs the data. Without it, the suite is skipped loudly, and in CI it fails. */
export function describeWithData(name, body) {
  if (existsSync(DATA)) return describe(name, body);
  test(name, ({ skip }) => {
    if (process.env.CI) throw new Error('../shared/data is missing');
    process.stderr.write(`*** SKIPPED "${name}": ../shared/data is missing ***\n`);
    skip();
  });
}

const unpacked = new Map();

/** The folder that holds an archive's files until the test file ends. */
export function unpack(archive) {
  if (!unpacked.has(archive)) {
    const folder = scratch();
    execFileSync('tar', ['-xf', '-', '-C', folder], { input: decompress(readFileSync(dataPath(archive))) });
    unpacked.set(archive, folder);
  }
  return unpacked.get(archive);
}

/** A node folder of the private network whose chains each have one defect, or none if it is `sound`. */
export const refusalChain = (name) => join(unpack('chains/refusals.tar.zst'), 'refusals', name);
export const refusalCases = () => readJson(refusalChain('cases.json'));
