// Records under Node: a JSON file for each, which only its owner may read, and which is replaced whole. Changes are in
// turn within a process; the lock on the store beside them keeps other processes out.
import { mkdir, open, readdir, readFile, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { PerdixError } from '../client-api';
import { systemCause } from '../node/files';
import { Turns } from '../turns';
import { known, type OpenRecords, type Records, type Versioned } from './records';

const SUFFIX = '.json';

function orIfMissing<Value>(value: Value) {
  return (error: NodeJS.ErrnoException) => (error.code === 'ENOENT' ? value : Promise.reject(error));
}

async function flush(path: string, text?: string): Promise<void> {
  const file = await open(path, text === undefined ? 'r' : 'w', 0o600);
  try {
    if (text !== undefined) await file.writeFile(text);
    await file.sync();
  } finally {
    await file.close();
  }
}

async function replace(folder: string, path: string, text: string): Promise<void> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  await flush(`${path}.new`, text);
  await rename(`${path}.new`, path);
  if (process.platform !== 'win32') await flush(folder);
}

function failure(verb: string, path: string) {
  return (error: unknown): never => {
    throw new PerdixError('storage', `Could not ${verb} ${path}: ${systemCause(error)}.`);
  };
}

export function recordsIn(root: string): OpenRecords {
  const changes = new Turns();

  return <Value extends Versioned>(table: string, version: Value['version']): Records<Value> => {
    const folder = join(root, table);
    const pathOf = (name: string) => join(folder, encodeURIComponent(name) + SUFFIX);
    async function read(path: string) {
      const value = await readFile(path, 'utf8')
        .then((text) => JSON.parse(text) as Value, orIfMissing(undefined))
        .catch(failure('read', path));
      return known(value, table, version);
    }

    return {
      get: (name) => read(pathOf(name)),
      async all() {
        const files = await readdir(folder).catch(orIfMissing([])).catch(failure('read', folder));
        const paths = files.filter((file) => file.endsWith(SUFFIX)).map((file) => join(folder, file));
        return (await Promise.all(paths.sort().map(read))).filter((value) => value !== undefined);
      },
      change(name, change) {
        const path = pathOf(name);
        return changes.take(async () => {
          const next = change(await read(path));
          const saving = next === undefined ? rm(path, { force: true }) : replace(folder, path, JSON.stringify(next));
          await saving.catch(failure('write', path));
          return next;
        });
      },
    };
  };
}
