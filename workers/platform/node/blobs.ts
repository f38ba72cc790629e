// Blobs under Node: a file for each, which only its owner may read.
import { mkdir, readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Blobs } from '../../records/blobs';
import { removeFile, replaceFile } from './durable';
import { failure, orIfMissing } from './records';

const FILE = /^(?<name>(?:[\w-]|%2F)+)\.bin(?:\.new)?$/;

export function blobsIn(folder: string): Blobs {
  const pathOf = (name: string) => join(folder, `${encodeURIComponent(name)}.bin`);
  const draftOf = (name: string) => `${pathOf(name)}.new`;

  async function write(name: string, bytes: Uint8Array): Promise<void> {
    await mkdir(folder, { recursive: true, mode: 0o700 });
    try {
      await replaceFile(pathOf(name), bytes, { draft: draftOf(name), mode: 0o600, flush: false });
    } catch (error) {
      // On a full disk, the draft has taken the last of the room.
      await removeFile(draftOf(name));
      throw error;
    }
  }

  return {
    read: (name) =>
      readFile(pathOf(name))
        .catch(orIfMissing(undefined))
        .catch(failure('read', pathOf(name))),
    write: (name, bytes) => write(name, bytes).catch(failure('write', pathOf(name))),
    async names() {
      const files = await readdir(folder).catch(orIfMissing<string[]>([])).catch(failure('read', folder));
      return files.flatMap((file) => FILE.exec(file)?.groups?.name ?? []).map(decodeURIComponent);
    },
    async remove(name) {
      for (const path of [draftOf(name), pathOf(name)]) await removeFile(path).catch(failure('delete', path));
    },
  };
}
