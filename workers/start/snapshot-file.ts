// The files of a snapshot, wherever they lie, and what is known of a snapshot before it is read.
import { PerdixError } from '../base/errors';
import type { NodeFile, SnapshotFormat } from '../protocol/start-methods';
import type { Start } from '../protocol/types';

export interface SnapshotFile {
  /** Null while nobody has told it. */
  readonly size: number | null;
  read(signal: AbortSignal): AsyncIterable<Uint8Array>;
  /** Its last bytes, if they can be had quickly. It is asked once `read` has begun. */
  ending?(count: number, signal: AbortSignal): Promise<Uint8Array | undefined>;
}

/** One that the user has given, alone or in a folder. */
export interface LocalFile extends SnapshotFile {
  /** With slashes between its folders. */
  path: string;
}

/** A snapshot that may be read. */
export interface Candidate {
  /** For messages and the voucher. */
  name: string;
  /** A local file is `file` whatever it holds. The voucher's kind is settled once its format is known. */
  kind: Start['voucher']['kind'];
  /** The only format that counts, if this place has just one. */
  format?: SnapshotFormat;
  /** In the order of reading. A snapshot of any format that is one file is called `ledger`, and comes first. */
  files: [NodeFile, SnapshotFile][];
}

const PIECE_BYTES = 4 * 1024 * 1024;

/** `readRange` gives the bytes from `start` up to `end`. */
export function localFile(
  path: string,
  size: number,
  readRange: (start: number, end: number) => Promise<Uint8Array>,
): LocalFile {
  const range = (start: number, end: number) =>
    readRange(start, end).catch((error: unknown) => {
      throw PerdixError.from(error, 'input', `Could not read ${path}`);
    });
  return {
    path,
    size,
    async *read() {
      for (let start = 0; start < size; start += PIECE_BYTES) yield range(start, Math.min(start + PIECE_BYTES, size));
    },
    ending: (count) => range(Math.max(size - count, 0), size),
  };
}

export function blobFile(blob: Blob): LocalFile {
  const { webkitRelativePath, name } = blob as Partial<File>;
  const readRange = async (start: number, end: number) => new Uint8Array(await blob.slice(start, end).arrayBuffer());
  return localFile(webkitRelativePath || name || 'a file without a name', blob.size, readRange);
}
