// A store's folder in the origin private file system. Each file has one sync access handle, which is all that Firefox
// allows, so only a worker can use this.
import { PerdixError } from '../client-api';
import type { Folder, OpenFile } from '../engine/disk';
import { storesFolder } from './store';

/** TypeScript declares it only for programs that have no DOM. */
interface SyncAccessHandle {
  getSize(): number;
  read(into: Uint8Array, options: { at: number }): number;
  write(bytes: Uint8Array, options: { at: number }): number;
  truncate(size: number): void;
  flush(): void;
  close(): void;
}
type WorkerFileHandle = FileSystemFileHandle & { createSyncAccessHandle(): Promise<SyncAccessHandle> };

const BUSY_RETRIES = 50;
const BUSY_RETRY_MS = 100;

/** After a reload, the worker of the page before can hold its files for a moment longer than its lock. */
async function whenFree<T>(action: () => Promise<T>): Promise<T> {
  for (let retries = 0; ; retries++) {
    try {
      return await action();
    } catch (error) {
      const busy = error instanceof DOMException && error.name === 'NoModificationAllowedError';
      if (!busy || retries === BUSY_RETRIES) throw error;
      await new Promise((resume) => setTimeout(resume, BUSY_RETRY_MS));
    }
  }
}

export async function openOpfsFolder(store: string): Promise<Folder> {
  if (!('createSyncAccessHandle' in FileSystemFileHandle.prototype)) {
    throw new PerdixError('unsupported', 'This browser has no synchronous access to its private file system (OPFS).');
  }
  const folder = await (await storesFolder()).getDirectoryHandle(store, { create: true }).catch((error: unknown) => {
    throw PerdixError.from(error, 'storage', `Could not open the store "${store}"`);
  });
  return {
    async open(name): Promise<OpenFile> {
      const file = (await folder.getFileHandle(name, { create: true })) as WorkerFileHandle;
      const handle = await whenFree(() => file.createSyncAccessHandle());
      return {
        size: () => handle.getSize(),
        read: (at, into) => handle.read(into, { at }),
        write: (at, bytes) => handle.write(bytes, { at }),
        truncate: (size) => handle.truncate(size),
        flush: () => handle.flush(),
        close: () => handle.close(),
      };
    },
    remove: (name) => whenFree(() => folder.removeEntry(name)),
    async list() {
      const names = [];
      for await (const name of folder.keys()) names.push(name);
      return names;
    },
  };
}
