// Where stores live in a browser, and what the browser must offer for them.
import { PerdixError } from '../client-api';

const BUSY_RETRIES = 300;
const BUSY_RETRY_MS = 100;

export function checkBrowser() {
  const lacking = (message: string) => new PerdixError('unsupported', message);
  if (!globalThis.isSecureContext) {
    throw lacking('This page is not in a secure context. Open it over HTTPS, or from localhost.');
  }
  if (!globalThis.crossOriginIsolated) {
    throw lacking(
      'This page was served without cross-origin isolation, which the engine needs for its threads. Serve it with ' +
        'the headers "Cross-Origin-Opener-Policy: same-origin" and "Cross-Origin-Embedder-Policy: require-corp".',
    );
  }
  if (!navigator.storage?.getDirectory) {
    throw lacking('This browser has no origin private file system (OPFS), where the chain is kept.');
  }
  if (!navigator.locks) throw lacking('This browser has no Web Locks, which keep two tabs from writing one store.');
}

async function storesFolder(): Promise<FileSystemDirectoryHandle> {
  try {
    return await navigator.storage.getDirectory();
  } catch (error) {
    const context = 'The browser denies this page its private file system (OPFS), as some do in a private window';
    throw PerdixError.from(error, 'unsupported', context);
  }
}

const isMissing = (error: unknown) => error instanceof DOMException && error.name === 'NotFoundError';

/** For a `catch`: what does not exist is undefined. */
export function unlessMissing(error: unknown): undefined {
  if (!isMissing(error)) throw error;
}

/**
 * A store's folder is `NAME~` and a random ending. If Chromium deletes files that are open, their paths stay locked
 * until it is restarted, so a store that starts again needs others.
 */
export async function makeStore(name: string): Promise<FileSystemDirectoryHandle> {
  return (await storesFolder()).getDirectoryHandle(`${name}~${crypto.randomUUID()}`, { create: true });
}

export async function findStore(name: string): Promise<FileSystemDirectoryHandle | undefined> {
  try {
    for await (const entry of (await storesFolder()).values()) {
      if (entry.kind === 'directory' && /^(.*)~/s.exec(entry.name)?.[1] === name) return entry;
    }
  } catch (error) {
    if (!isMissing(error)) throw PerdixError.from(error, 'storage', `Could not open the store "${name}"`);
  }
  return undefined;
}

export async function removeStore(name: string): Promise<void> {
  const [stores, folder] = [await storesFolder(), await findStore(name)];
  if (folder) await whenFree(() => stores.removeEntry(folder.name, { recursive: true })).catch(unlessMissing);
}

/** A worker that has been ended can hold its files for a few seconds longer than its tab held the lock. */
export async function whenFree<T>(action: () => Promise<T>): Promise<T> {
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
