// Tells a snapshot's format by its first bytes, and names what a file is if it is no snapshot.
import { PerdixError, type ErrorKind } from '../base/errors';
import type { SnapshotFormat } from '../protocol/start-methods';

/** Enough to reach the mark of a tar file. */
export const FIRST_BYTES = 512;

export class NotASnapshot extends PerdixError {}

// Each is matched with the first bytes, in hexadecimal.
const FORMATS: [RegExp, SnapshotFormat][] = [
  [/^504552444958/, 'perdix'], // "PERDIX"
  [/^(28b52ffd|5.2a4d18)/, 'ancillary'], // A zstd frame, or one that zstd skips.
  [/^82(0.|1[0-7]|$)/, 'node'], // CBOR: an array of two items, of which the first is a version.
];
const STRANGERS: [RegExp, string][] = [
  [/^$/, 'it is empty'],
  [/^(efbbbf)?(20|09|0a|0d)*3c/, 'it is a web page'],
  [/^(1f8b|504b0304|fd377a585a)/, 'it is packed with gzip, zip or xz, so unpack it first'],
  [/^.{514}7573746172/, 'it is a tar file, so unpack it first'],
];

/** Throws an error of this kind if the bytes start no snapshot. */
export function formatOf(start: Uint8Array, name: string, kind: ErrorKind): SnapshotFormat {
  const hex = Array.from(start.subarray(0, FIRST_BYTES), (byte) => byte.toString(16).padStart(2, '0')).join('');
  const format = FORMATS.find(([pattern]) => pattern.test(hex))?.[1];
  if (format) return format;
  const cause =
    STRANGERS.find(([pattern]) => pattern.test(hex))?.[1] ??
    "it is not a file from Perdix, a node's ledger snapshot or a Mithril ancillary archive";
  throw new NotASnapshot(kind, `${name} is not a snapshot: ${cause}.`);
}
