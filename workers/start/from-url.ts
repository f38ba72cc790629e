// A snapshot at a URL: one file of any format, or the folder of a node's snapshot.
import { PerdixError } from '../base/errors';
import { Download } from '../sources/download';
import { httpFiles } from '../sources/http';
import { Absent } from '../sources/source';
import { NotASnapshot } from './formats';
import { blobFile, type Candidate } from './snapshot-file';

const MAX_META_BYTES = 4096;

/** A query may hold a token, which does not belong in exports and reports. */
const nameOf = ({ origin, pathname }: URL) => origin + pathname;
const download = (url: URL) => new Download(url, nameOf(url));

const oneFile = (url: URL): Candidate => ({
  name: nameOf(url),
  kind: 'url',
  files: [['ledger', download(url)]],
});

async function folder(root: URL, signal: AbortSignal): Promise<Candidate> {
  const inside = (path: string) => new URL(path + root.search, root);
  const meta = await httpFiles(root.origin)(inside('meta').href, { atMost: MAX_META_BYTES }, signal);
  // The node added this field when it moved the tables. The engine reads the rest of the file.
  const tables = new TextDecoder().decode(meta).includes('"tablesCodecVersion"') ? 'tables' : 'tables/tvar';
  return {
    name: nameOf(root),
    kind: 'url',
    files: [
      ['meta', blobFile(new Blob([meta.slice()]))],
      ['state', download(inside('state'))],
      [tables, download(inside(tables))],
    ],
  };
}

export async function fromUrl(text: string, read: (candidate: Candidate) => Promise<void>, signal: AbortSignal) {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !['http:', 'https:'].includes(url.protocol) || url.username || url.password) {
    throw new PerdixError('input', "A snapshot's URL starts with http:// or https://, and holds no user or password.");
  }
  const isInFolder = /\/(meta|state|)$/.test(url.pathname);
  const root = new URL(url);
  root.pathname = url.pathname.replace(/\/(meta|state|)$|$/, '/');

  // For a folder, a server answers with an error or with a listing. Only its meta file shows that it is a snapshot.
  const findFolder = () => folder(root, signal).catch(() => void signal.throwIfAborted());
  const found = isInFolder ? await findFolder() : undefined;
  try {
    await read(found ?? oneFile(url));
  } catch (error) {
    const mayBeFolder = !isInFolder && (error instanceof Absent || error instanceof NotASnapshot);
    const inside = mayBeFolder ? await findFolder() : undefined;
    if (!inside) throw error;
    await read(inside);
  }
}
