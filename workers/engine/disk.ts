// Serves the engine's file operations (engine/api/wasm/proxy_disk.cpp) from a folder. Counts are never trusted: when
// its quota is full, Chromium may return a nonsensical one, or leave a file's size as it was, instead of throwing.

/** `read` and `write` return how many bytes they moved. */
export interface OpenFile {
  size(): number;
  read(offset: number, into: Uint8Array): number;
  write(offset: number, bytes: Uint8Array): number;
  truncate(size: number): void;
  flush(): void;
  close(): void;
}

export interface Folder {
  /** Creates the file if it is missing. */
  open(name: string): Promise<OpenFile>;
  remove(name: string): Promise<void>;
  list(): Promise<string[]>;
}

export type Operation = 'open' | 'close' | 'size' | 'read' | 'write' | 'truncate' | 'flush' | 'remove' | 'list';

/** In the order of the enumeration in proxy_disk.cpp. */
export const OPERATIONS: Operation[] = [
  'open',
  'close',
  'size',
  'read',
  'write',
  'truncate',
  'flush',
  'remove',
  'list',
];

/** A file's number or size, or names with a slash after each. */
export type Answer = number | string | void;

const FULL = 'the disk or the storage quota is full';

function causeOf(thrown: unknown): string {
  if (!(thrown instanceof Error)) return String(thrown);
  return thrown.name === 'QuotaExceededError' ? FULL : thrown.message;
}

/** Repeats a read or write until every byte has moved. */
function moveAll(bytes: Uint8Array, move: (done: number, rest: Uint8Array) => number, shortfall: string) {
  for (let done = 0; done < bytes.length;) {
    const count = move(done, bytes.subarray(done));
    if (!(count > 0 && count <= bytes.length - done)) throw new Error(shortfall);
    done += count;
  }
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
   * `bytes` are the engine's own memory: a name for `open` and `remove`, the data for `read` and `write`. Rejects with
   * the cause alone, as text; the engine adds the file's name.
   */
  async perform(operation: Operation, file: number, offset: number, bytes: Uint8Array): Promise<Answer> {
    try {
      if (this.#closed) throw new Error('the store is closed');
      if (operation === 'list') return (await this.#folder.list()).map((name) => `${name}/`).join('');
      if (operation === 'open') return await this.#open(nameIn(bytes));
      if (operation === 'remove') return await this.#folder.remove(nameIn(bytes));
      return this.#use(operation, file, offset, bytes);
    } catch (error) {
      throw new Error(causeOf(error), { cause: error });
    }
  }

  close() {
    this.#closed = true;
    for (const file of this.#files.values()) file.close();
    this.#files.clear();
  }

  async #open(name: string): Promise<number> {
    const file = await this.#folder.open(name);
    this.#files.set(this.#nextFile, file);
    if (this.#closed) this.close();
    return this.#nextFile++;
  }

  #use(operation: Exclude<Operation, 'list' | 'open' | 'remove'>, number: number, offset: number, bytes: Uint8Array) {
    const file = this.#files.get(number);
    if (!file) throw new Error('it is not open');
    switch (operation) {
      case 'size':
        return file.size();
      case 'read':
        return moveAll(bytes, (done, rest) => file.read(offset + done, rest), 'it is shorter than it should be');
      case 'write':
        return moveAll(bytes, (done, rest) => file.write(offset + done, rest), FULL);
      case 'truncate':
        file.truncate(offset);
        if (file.size() !== offset) throw new Error(FULL);
        return;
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
