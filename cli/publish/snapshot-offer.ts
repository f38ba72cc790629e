// Adds a snapshot file to a mirror, cut into parts that any static host can serve. It does not judge the ledger.
import { stat } from 'node:fs/promises';
import { PerdixError } from '../../workers/base';
import type { Engine } from '../../workers/engine';
import type { NetworkFiles } from '../../workers/network';
import { readRange, systemCause } from '../../workers/platform/node';
import { snapshotPartPath, type SnapshotEntry } from '../../workers/sources';
import { ENDING_BYTES } from '../../workers/start';
import type { MirrorFolder } from './mirror-folder';
import type { Packer } from './packer';

/** Some hosts take no file of over 25 MiB. */
const PART_BYTES = 16 * 1024 * 1024;
/** A file's first block has its tip, and is far smaller. */
const START_BYTES = 64 * 1024;

interface Tools {
  engine: Engine;
  folder: MirrorFolder;
  packer: Packer;
}

/** Fails before it writes anything if the file is cut short, not a snapshot, or of another network. */
export async function addSnapshot(
  { engine, folder, packer }: Tools,
  path: string,
  { config, genesis }: NetworkFiles,
): Promise<SnapshotEntry> {
  const { size } = await stat(path).catch((error: unknown) => {
    throw new PerdixError('input', `Could not read ${path}: ${systemCause(error)}.`);
  });
  const read = (offset: number, most: number) =>
    readRange(path, { offset, length: Math.min(most, size - offset) }, 'input');
  const endsAt = Math.max(size - ENDING_BYTES, 0);
  const ends = Buffer.concat([await read(0, Math.min(START_BYTES, endsAt)), await read(endsAt, ENDING_BYTES)]);
  const { slot, digest } = await engine.call('describeSnapshot', { config, genesis }, ends);

  const parts = [];
  for (let offset = 0; offset < size; offset += PART_BYTES) {
    const bytes = await read(offset, PART_BYTES);
    const part = await packer.entryFor(bytes);
    await folder.add(snapshotPartPath(part), bytes);
    parts.push(part);
  }
  return { slot, digest, parts };
}

/** Removes the parts of every snapshot but these. */
export async function sweepSnapshots(folder: MirrorFolder, kept: (SnapshotEntry | undefined)[]) {
  const named = new Set(kept.flatMap((snapshot) => snapshot?.parts.map(snapshotPartPath) ?? []));
  for (const name of await folder.listSnapshotParts()) if (!named.has(name)) await folder.remove(name);
}
