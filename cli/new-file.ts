// Writes a file that only its owner may read, and never over another.
import { open, rm } from 'node:fs/promises';
import { PerdixError } from '../workers/base';
import { systemCause } from '../workers/platform/node';

export async function writeNew(path: string, bytes: Uint8Array | string): Promise<void> {
  let file;
  try {
    file = await open(path, 'wx', 0o600);
    await file.writeFile(bytes);
    await file.sync();
  } catch (error) {
    // Half a file would pass for a whole one until it is needed.
    if (file) await rm(path, { force: true });
    throw new PerdixError('storage', `Could not write ${path}: ${systemCause(error)}.`);
  } finally {
    await file?.close();
  }
}
