// Records under Node: a JSON file for each, which only its owner may read, and which is replaced whole. Changes are in
// turn within a process; the lock on the store beside them keeps other processes out.
import { mkdir, readdir, readFile, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { PerdixError } from '../../base/errors';
import { removeFile, replaceFile, whenFree } from './durable';
import { systemCause } from './files';
import { Turns } from '../../base/turns';
import type { OpenRecords } from '../../records/records';
import { recordsOn, type Stored, type TableStorage } from '../../records/table';

const SUFFIX = '.json';
/** A damaged file that was set aside has this and the time after its name. */
const ASIDE = '.damaged-';
const ASIDE_ENDING = /\.damaged-\d+$/;

/** For the whole process, which may have one folder open more than once. */
const changes = new Turns();

/** These say that the system is short of something, and nothing about the file. */
const PASSING = ['EMFILE', 'ENFILE', 'ENOMEM', 'EAGAIN', 'EBUSY'];

export function orIfMissing<Value>(value: Value) {
  return (error: NodeJS.ErrnoException) =>
    error.code === 'ENOENT' || error.code === 'ENOTDIR' ? value : Promise.reject(error);
}

async function replace(folder: string, path: string, text: string): Promise<void> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  await replaceFile(path, text, { draft: `${path}.new`, mode: 0o600 });
}

export function failure(verb: string, path: string) {
  return (error: unknown): never => {
    throw new PerdixError('storage', `Could not ${verb} ${path}: ${systemCause(error)}.`);
  };
}

const fileOf = (name: string) => encodeURIComponent(name) + SUFFIX;

/** Empty for a file that Perdix would not have named so, such as the hidden ones that macOS adds to a copied folder. */
function nameOf(file: string): string[] {
  try {
    const name = decodeURIComponent(file.slice(0, -SUFFIX.length));
    return fileOf(name) === file && !file.startsWith('.') ? [name] : [];
  } catch {
    return [];
  }
}

async function read(path: string): Promise<Stored> {
  let text;
  try {
    // A file that Windows holds for a moment must not be taken for a damaged one.
    text = await whenFree(() => readFile(path, 'utf8'));
  } catch (error) {
    const { code = '' } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT' || code === 'ENAMETOOLONG') return undefined;
    return PASSING.includes(code) ? failure('read', path)(error) : { unreadable: systemCause(error) };
  }
  try {
    // Trimming also drops the byte order mark that some editors add.
    return { value: JSON.parse(text.trim()) };
  } catch {
    return { unreadable: text.trim() === '' ? 'it is empty' : 'it is cut short, or is not JSON' };
  }
}

function storageIn(folder: string): TableStorage {
  const pathOf = (name: string) => join(folder, fileOf(name));
  const files = () => readdir(folder).catch(orIfMissing<string[]>([])).catch(failure('read', folder));

  return {
    placeOf: pathOf,
    names: async (withSetAside) =>
      (await files()).sort().flatMap((file) => nameOf(withSetAside ? file.replace(ASIDE_ENDING, '') : file)),
    read: (name) => read(pathOf(name)),
    change: (name, change) =>
      changes.take(async () => {
        const path = pathOf(name);
        const next = change(await read(path));
        const saving = next === undefined ? removeFile(path) : replace(folder, path, JSON.stringify(next));
        await saving.catch(failure('write', path));
        return next;
      }),
    remove: (name) =>
      changes.take(async () => {
        const own = fileOf(name);
        const copies = (await files()).filter((file) => file === `${own}.new` || file.startsWith(own + ASIDE));
        for (const path of [...copies, own].map((file) => join(folder, file))) {
          await whenFree(() => rm(path, { force: true, recursive: true })).catch(failure('delete', path));
        }
      }),
    setAsideIf: (name, test) =>
      changes.take(async () => {
        const path = pathOf(name);
        if (test(await read(path)))
          await whenFree(() => rename(path, path + ASIDE + Date.now())).catch(failure('move', path));
      }),
  };
}

export function recordsIn(root: string): OpenRecords {
  return recordsOn((table) => storageIn(join(root, table)));
}
