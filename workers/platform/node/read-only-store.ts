// A store's folder as it was at one moment, for a process that only reads. It needs no lock and no write permission,
// and another process may go on syncing the store meanwhile.
//
// The files that a commit names stay as they are for as long as its record does. So if the records are the same before
// and after all files were opened, those files hold one committed state. An open file survives its deletion. Only small
// segments are ever overwritten (engine/store/database.hpp), so small files are copied into memory.
import * as fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { PerdixError } from '../../base/errors';
import type { Folder, OpenFile } from '../../engine/disk';
import { isBeingDeleted } from './durable';
import { systemCause } from './files';
import { openStoreFolder } from './store';

// docs/internals/store.md and docs/reference/keeping.md list the files. A provisional store has each again for its front.
const RECORD = /^(front-)?(network|commit|watch|wallet-commit)-[ab]$/;
const DATA = /^(front-)?(chain|segment|wallet-segment)-\d+$/;
const DAMAGE_MARK = /^(front-)?damaged$/;

/** `kLargestIdleFile` in engine/store/database.cpp. */
const LARGEST_OVERWRITTEN = 1 << 20;
const MOST_ATTEMPTS = 2000;

/** A file's bytes, or the descriptor of a large one. */
type Held = Map<string, Buffer | number>;

function release(files: Held) {
  for (const file of files.values()) if (typeof file === 'number') fs.closeSync(file);
  files.clear();
}

/** Leaves out a file that is deleted before it is opened. */
function hold(path: string, names: string[], largestCopied: number): Held {
  const files: Held = new Map();
  for (const name of names) {
    try {
      const file = fs.openSync(join(path, name), 'r');
      files.set(name, file);
      if (fs.fstatSync(file).size > largestCopied) continue;
      files.set(name, fs.readFileSync(file));
      fs.closeSync(file);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'ENOENT') continue;
      if (DATA.test(name) && isBeingDeleted(join(path, name))) continue;
      release(files);
      throw new PerdixError('storage', `Could not read ${join(path, name)}: ${systemCause(error)}.`);
    }
  }
  return files;
}

async function holdOneState(path: string, folder: Folder): Promise<Held> {
  const list = () =>
    folder.list().catch((error: unknown) => {
      throw new PerdixError('storage', `Could not read ${path}: ${systemCause(error)}.`);
    });
  const records = async () =>
    hold(
      path,
      (await list()).filter((name) => RECORD.test(name)),
      Infinity,
    );
  for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
    const before = await records();
    const names = (await list()).filter((name) => DATA.test(name) || DAMAGE_MARK.test(name));
    const files = hold(path, names, LARGEST_OVERWRITTEN);
    if (isDeepStrictEqual(before, await records())) return new Map([...before, ...files]);
    release(files);
    await sleep(2);
  }
  throw new PerdixError('storage', `The store in ${path} changes too quickly to be read. Try again.`);
}

function refuseChange(): never {
  throw new Error('the store is open only for reading');
}

const copyFrom = (bytes: Buffer, offset: number, into: Uint8Array) => bytes.subarray(offset).copy(into);

function heldFile(file: Buffer | number): OpenFile {
  const isCopied = typeof file !== 'number';
  return {
    size: () => (isCopied ? file.length : fs.fstatSync(file).size),
    read: (offset, into) => (isCopied ? copyFrom(file, offset, into) : fs.readSync(file, into, 0, into.length, offset)),
    write: refuseChange,
    truncate: refuseChange,
    flush() {},
    close() {},
  };
}

/** To open a store whose commit is lost, the engine writes the tables of genesis. A reader keeps those in memory. */
function scratchFile(): OpenFile {
  let bytes = Buffer.alloc(0);
  const resize = (size: number) => void (bytes = Buffer.concat([bytes], size));
  return {
    size: () => bytes.length,
    read: (offset, into) => copyFrom(bytes, offset, into),
    write(offset, more) {
      resize(Math.max(bytes.length, offset + more.length));
      bytes.set(more, offset);
      return more.length;
    },
    truncate: resize,
    flush() {},
    close() {},
  };
}

/** Call `release` once the engine is closed. */
export async function openReadOnlyFolder(path: string): Promise<Folder & { release: () => void }> {
  const folder = openStoreFolder(path);
  const files = await holdOneState(path, folder);
  return {
    readOnly: true,
    async open(name) {
      // The one exception: a reader that meets damage tries to leave this empty file, so that the next sync mends it.
      if (DAMAGE_MARK.test(name)) return folder.open(name);
      const file = files.get(name);
      return file === undefined ? scratchFile() : heldFile(file);
    },
    remove: async () => refuseChange(),
    list: async () => [...files.keys()],
    release: () => release(files),
  };
}
