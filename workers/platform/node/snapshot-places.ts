// Where Node reads snapshots from: the web, and also paths.
import { readdir, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { PerdixError } from '../../base/errors';
import { CHECKSUM_SUFFIX, SNAPSHOT_NAME } from '../../start/local';
import type { Places } from '../../start/places';
import { localFile, type LocalFile } from '../../start/snapshot-file';
import { chosenAggregator } from './aggregators';
import { nodeFetchFor } from './fetch';
import { readRange, systemCause } from './files';

/** The way from a node's folder to `db/ledger/SLOT/tables/tvar`. Nothing else is listed, so any folder is quick. */
const ON_THE_WAY = /^(db|ledger|tables|meta|state|tvar)$/;
const DEEPEST = 5;

const fileAt = (path: string, size: number) =>
  localFile(path.split(sep).join('/'), size, (start, end) =>
    readRange(path, { offset: start, length: end - start }, 'input'),
  );

/** A running node deletes old snapshots, so what has vanished is left out. */
async function filesUnder(path: string, depth: number): Promise<LocalFile[]> {
  const stats = await stat(path).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'ENOENT') throw error;
  });
  if (stats?.isFile()) return [fileAt(path, stats.size)];
  if (!stats?.isDirectory() || depth === 0) return [];
  const isWanted = (name: string) => ON_THE_WAY.test(name) || SNAPSHOT_NAME.test(basename(name, CHECKSUM_SUFFIX));
  const names = (await readdir(path)).filter(isWanted);
  return (await Promise.all(names.map((name) => filesUnder(join(path, name), depth - 1)))).flat();
}

/** For text that was taken for a path, and looks as if it was meant as something else. */
function adviceFor(given: string): string {
  if (/^mithril$/i.test(given)) return ' For the snapshot of Mithril, give mithril:NETWORK or mithril:URL.';
  const startsWithHost = /^(?:[\w-]+(?:\.[\w-]+)+|[\w.-]+:\d+)\//.test(given);
  return startsWithHost ? ' A URL starts with http:// or https://.' : '';
}

async function filesAt(given: string): Promise<LocalFile[]> {
  try {
    const path = /^file:/i.test(given) ? fileURLToPath(given) : resolve(given);
    const stats = await stat(path);
    // A file of a snapshot's folder stands for that folder.
    const [, folder] = /^(.*)[/\\](?:meta|state|tables|tables[/\\]tvar)$/.exec(path) ?? [];
    const isInSnapshot = folder !== undefined && (await filesUnder(join(folder, 'meta'), 0)).length > 0;
    if (isInSnapshot || !stats.isFile()) return await filesUnder(isInSnapshot ? folder : path, DEEPEST);
    const whole = join(dirname(path), basename(path, CHECKSUM_SUFFIX));
    return [...(await filesUnder(whole, 0)), ...(await filesUnder(whole + CHECKSUM_SUFFIX, 0))];
  } catch (error) {
    throw new PerdixError('input', `Could not read the snapshot ${given}: ${systemCause(error)}.${adviceFor(given)}`);
  }
}

export const NODE_PLACES: Places = { fetchFor: nodeFetchFor, aggregatorUrl: chosenAggregator, filesAt };
