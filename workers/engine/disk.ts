// Serves the engine's file operations (engine/api/wasm/proxy_disk.cpp) from a folder. Counts are never trusted: when
// its quota is full, Chromium may return a nonsensical one, or leave a file's size as it was, instead of throwing.
import { OUT_OF_ROOM, isOutOfRoom, messageOf } from '../base/thrown';

/** `read` and `write` return how many bytes they moved. */
export interface OpenFile {
  size(): number;
  read(offset: number, into: Uint8Array): number;
  write(offset: number, bytes: Uint8Array): number;
  truncate(size: number): void;
  flush(): void;
  close(): void | Promise<void>;
}

export interface Folder {
  /** Set if no sync can change it, so that the engine need not start the threads of a proof. */
  readOnly?: true;
  /** Creates the file if it is missing. */
  open(name: string): Promise<OpenFile>;
  remove(name: string): Promise<void>;
  list(): Promise<string[]>;
}

/** In the order of the enumeration in proxy_disk.cpp. */
export const OPERATIONS = [
  'open',
  'close',
  'size',
  'read',
  'write',
  'truncate',
  'flush',
  'remove',
  'list',
  'readEach',
] as const;
export type Operation = (typeof OPERATIONS)[number];

/** In the order of the enumeration in proxy_disk.cpp. */
export const OUTCOMES = ['done', 'failed', 'full', 'damaged'] as const;
export type Outcome = (typeof OUTCOMES)[number];

/** A file's number or size, or names with a slash after each. */
export type Answer = number | string | void;

/** Its message is the cause alone; the engine adds the file's name. */
export class DiskError extends Error {
  readonly outcome: Exclude<Outcome, 'done'>;

  constructor(outcome: Exclude<Outcome, 'done'>, message: string) {
    super(message);
    this.outcome = outcome;
  }

  static from(thrown: unknown): DiskError {
    if (thrown instanceof DiskError) return thrown;
    return isOutOfRoom(thrown) ? full() : new DiskError('failed', messageOf(thrown));
  }
}

const full = () => new DiskError('full', OUT_OF_ROOM);
const cutShort = () => new DiskError('damaged', 'it is shorter than it should be');

/** Repeats a read or write until every byte has moved. */
function moveAll(bytes: Uint8Array, move: (done: number, rest: Uint8Array) => number, shortfall: () => DiskError) {
  for (let done = 0; done < bytes.length;) {
    const count = move(done, bytes.subarray(done));
    if (!(count > 0 && count <= bytes.length - done)) throw shortfall();
    done += count;
  }
}

export const readAll = (file: OpenFile, offset: number, into: Uint8Array) =>
  moveAll(into, (done, rest) => file.read(offset + done, rest), cutShort);

/** `bytes` has each read's offset and size as two doubles, and then room for all their bytes. */
function readEach(file: OpenFile, count: number, bytes: Uint8Array) {
  const list = new DataView(bytes.buffer, bytes.byteOffset, 16 * count);
  for (let i = 0, start = list.byteLength; i < count; i++) {
    const end = start + list.getFloat64(16 * i + 8, true);
    readAll(file, list.getFloat64(16 * i, true), bytes.subarray(start, end));
    start = end;
  }
}

export const writeAll = (file: OpenFile, offset: number, bytes: Uint8Array) =>
  moveAll(bytes, (done, rest) => file.write(offset + done, rest), full);

export function truncateExactly(file: OpenFile, size: number) {
  file.truncate(size);
  if (file.size() !== size) throw full();
}

export class Disk {
  readonly #folder: Folder;
  readonly #files = new Map<number, OpenFile>();
  #nextFile = 1;
  #closed = false;

  constructor(folder: Folder) {
    this.#folder = folder;
  }

  /**
   * `bytes` are the engine's own memory: a name for `open` and `remove`, and the data for the reads and `write`.
   * For `readEach`, `offset` is the number of reads. Rejects with a `DiskError`.
   */
  async perform(operation: Operation, file: number, offset: number, bytes: Uint8Array): Promise<Answer> {
    try {
      if (this.#closed) throw new Error('the store is closed');
      if (operation === 'list') return (await this.#folder.list()).map((name) => `${name}/`).join('');
      if (operation === 'open') return await this.#open(nameIn(bytes));
      if (operation === 'remove') return await this.#folder.remove(nameIn(bytes));
      return await this.#use(operation, file, offset, bytes);
    } catch (error) {
      throw DiskError.from(error);
    }
  }

  /** Whatever had to last was flushed, so a failure to close loses nothing. */
  async close(): Promise<void> {
    this.#closed = true;
    const files = [...this.#files.values()];
    this.#files.clear();
    await Promise.allSettled(files.map(async (file) => file.close()));
  }

  async #open(name: string): Promise<number> {
    const file = await this.#folder.open(name);
    this.#files.set(this.#nextFile, file);
    if (this.#closed) await this.close();
    return this.#nextFile++;
  }

  #use(operation: Exclude<Operation, 'list' | 'open' | 'remove'>, number: number, offset: number, bytes: Uint8Array) {
    const file = this.#files.get(number);
    if (!file) throw new Error('it is not open');
    switch (operation) {
      case 'size':
        return file.size();
      case 'read':
        return readAll(file, offset, bytes);
      case 'readEach':
        return readEach(file, offset, bytes);
      case 'write':
        return writeAll(file, offset, bytes);
      case 'truncate':
        return truncateExactly(file, offset);
      case 'flush':
        return file.flush();
      case 'close':
        this.#files.delete(number);
        return file.close();
    }
  }
}

/** A decoder refuses shared memory, hence the copy. */
const nameIn = (bytes: Uint8Array) => new TextDecoder().decode(bytes.slice());
