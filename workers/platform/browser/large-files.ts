// Files that are too large for memory, on their way to the user's disk. Each is written to the origin private file system
// first, and the browser downloads it from there. Nothing tells when that has ended, so each is kept for an hour.
import { PerdixError } from '../../base/errors';
import { findBucket, openBucket, touchDefaultBucket } from './buckets';
import { unlessMissing } from './store';

/** The folder that holds them. In Chromium it has a storage bucket of its own, as a store does. */
const PLACE = 'perdix downloads';
export const LARGE_FILE_KEPT_MS = 60 * 60_000;

const lockOf = (name: string) => `${PLACE} ${name}`;

/** Removes those that are old, and those that a closed tab left unfinished. */
export async function sweepLargeFiles(): Promise<void> {
  const root = (await findBucket(PLACE)) ?? (await navigator.storage.getDirectory());
  const place = await root.getDirectoryHandle(PLACE).catch(unlessMissing);
  if (!place) return;
  for (const name of await Array.fromAsync(place.keys())) {
    await navigator.locks.request(lockOf(name), { ifAvailable: true }, async (lock) => {
      if (!lock) return;
      const folder = await place.getDirectoryHandle(name);
      const file = await (await folder.getFileHandle('file', { create: true })).getFile();
      const isKept = file.size > 0 && Date.now() - file.lastModified < LARGE_FILE_KEPT_MS;
      if (!isKept) await place.removeEntry(name, { recursive: true });
    });
  }
  await touchDefaultBucket();
}

/** `fill` hands the file's bytes to `write`, in order. If it fails, nothing is left behind. */
export async function writeLargeFile<Result>(
  fill: (write: (bytes: Uint8Array) => Promise<void>) => Promise<Result>,
): Promise<{ file: File; result: Result }> {
  const root = (await openBucket(PLACE)) ?? (await navigator.storage.getDirectory());
  const place = await root.getDirectoryHandle(PLACE, { create: true });
  const name = crypto.randomUUID();
  return navigator.locks.request(lockOf(name), async () => {
    let stream: FileSystemWritableFileStream | undefined;
    try {
      // A folder each, since the browser writes to a temporary file beside the one that was asked for.
      const folder = await place.getDirectoryHandle(name, { create: true });
      const handle = await folder.getFileHandle('file', { create: true });
      const opened = (stream = await handle.createWritable());
      const result = await fill((bytes) => opened.write(bytes as Uint8Array<ArrayBuffer>));
      await opened.close();
      return { file: await handle.getFile(), result };
    } catch (error) {
      await stream?.abort().catch(() => {});
      await place.removeEntry(name, { recursive: true }).catch(() => {});
      if (!(error instanceof DOMException) || error.name !== 'QuotaExceededError') throw error;
      throw new PerdixError('storage', 'There is no room for the file. Free some disk, and try again.');
    } finally {
      await touchDefaultBucket();
    }
  });
}
