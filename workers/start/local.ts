// Finds the snapshots among the files that the user has given: one file, a snapshot's folder, or a node's folder with
// several snapshots somewhere in it.
import { PerdixError } from '../base/errors';
import type { NodeFile } from '../protocol/start-methods';
import type { Candidate, LocalFile } from './snapshot-file';

/** The node names a snapshot by its slot. Tools and users may add a suffix. */
export const SNAPSHOT_NAME = /^(\d+)(_.*)?$/;
export const CHECKSUM_SUFFIX = '.checksum';

const nameOf = (path: string) => path.slice(path.lastIndexOf('/') + 1);
const slotOf = ({ name }: Candidate) => Number(SNAPSHOT_NAME.exec(nameOf(name))?.[1] ?? -1);

type Files = ReadonlyMap<string, LocalFile>;

function present(files: Files, wanted: [NodeFile, string][]): Candidate['files'] {
  return wanted.flatMap(([role, path]): Candidate['files'] => {
    const file = files.get(path);
    return file ? [[role, file]] : [];
  });
}

const oneFile = (files: Files, path: string): Candidate => ({
  name: path,
  kind: 'file',
  files: present(files, [
    ['ledger', path],
    ['checksum', path + CHECKSUM_SUFFIX],
  ]),
});

/** `prefix` is empty, or ends in a slash. Files that are picked one by one have no folders, so `tvar` may stand alone. */
const folder = (files: Files, prefix: string): Candidate => ({
  name: prefix.slice(0, -1) || "a node's ledger snapshot",
  kind: 'node',
  files: present(files, [
    ['meta', `${prefix}meta`],
    ['state', `${prefix}state`],
    ['tables', `${prefix}tables`],
    ['tables/tvar', `${prefix}tables/tvar`],
    ['tables/tvar', `${prefix}tvar`],
  ]),
});

/**
 * An incomplete folder is refused before its large files are read. If the tables are missing, the engine is given
 * `meta` alone, because that may name the cause: the node's other back ends keep their tables elsewhere.
 */
export function worthReading(candidate: Candidate): Candidate {
  const named = (role: string) => candidate.files.filter(([name]) => name.startsWith(role));
  if (named('ledger').length > 0) return candidate;
  const missing = ['meta', 'state'].find((role) => named(role).length === 0);
  if (missing) throw new PerdixError('input', `The snapshot is incomplete: it lacks its ${missing} file.`);
  return named('tables').length > 0 ? candidate : { ...candidate, files: named('meta') };
}

/** Newest first. */
export function snapshotsAmong(given: LocalFile[]): Candidate[] {
  const files = new Map(given.map((file) => [file.path, file]));
  const paths = [...files.keys()].filter((path) => !path.endsWith(CHECKSUM_SUFFIX));
  const prefixes = paths.flatMap((path) => /^(.*\/|)(?:meta|state)$/.exec(path)?.[1] ?? []);
  // A lone `meta` is a folder that lacks the rest, but any other lone file is told by its first bytes.
  if (paths.length === 1 && !/(^|\/)meta$/.test(paths[0] as string)) return paths.map((path) => oneFile(files, path));

  return [
    ...[...new Set(prefixes)].map((prefix) => folder(files, prefix)),
    ...paths.filter((path) => SNAPSHOT_NAME.test(nameOf(path))).map((path) => oneFile(files, path)),
  ].sort((a, b) => slotOf(b) - slotOf(a));
}
