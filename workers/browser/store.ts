// Where stores live in a browser, what the browser must offer for them, and who may have one open.
import { PerdixError } from '../client-api';

/** Long enough for the page that is being reloaded to let go. */
const LOCK_WAIT_MS = 2000;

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

export async function storesFolder(): Promise<FileSystemDirectoryHandle> {
  try {
    return await navigator.storage.getDirectory();
  } catch (error) {
    const context = 'The browser denies this page its private file system (OPFS), as some do in a private window';
    throw PerdixError.from(error, 'unsupported', context);
  }
}

/** Resolves with the function that unlocks it. The browser unlocks it too, when the page goes away. */
export function lockStore(name: string): Promise<() => Promise<void>> {
  return new Promise((locked, failed) => {
    const released: Promise<void> = navigator.locks
      .request(`perdix-store:${name}`, { signal: AbortSignal.timeout(LOCK_WAIT_MS) }, () => {
        return new Promise<void>((release) =>
          locked(() => {
            release();
            return released;
          }),
        );
      })
      .catch((error: Error) =>
        failed(
          error.name === 'TimeoutError'
            ? new PerdixError('storage', 'This store is open in another tab or window. Close that one, and try again.')
            : PerdixError.from(error, 'unsupported', 'The browser would not lock the store'),
        ),
      );
  });
}
