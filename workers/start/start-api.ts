// What the start from a snapshot is given, and what it reports.
import type { Keeping } from '../protocol/types';
import type { NetworkParams } from '../protocol/values';
import type { NamedSource } from '../sources/source';
import type { Places } from './places';

export interface StartFrom {
  /**
   * A URL, `mithril:NETWORK`, `mithril:URL`, or `mirror` for the snapshot that the sources offer. Under Node, also the
   * path of a file or a folder. In a page, also a picked file, or all the files of a picked folder.
   */
  from: string | Blob | Blob[];
  /** The digest that the snapshot must have. `mirror` needs one. */
  digest?: string;
  /** The key that signs a private network's ancillary archives, as Mithril writes it or as 64 hex digits. */
  ancillaryKey?: string;
}

/** A snapshot that a source offers. Its figures are only that source's claim. */
export interface HeadStart {
  /** A `mirror`'s counts only with a digest that the user supplies. `mithril`'s is signed. */
  kind: 'mirror' | 'mithril';
  /** What to give as `StartFrom.from`, together with the same sources. */
  from: string;
  /** What else `StartFrom` must have. Only a private network's Mithril needs a key. */
  needs: 'digest' | 'ancillaryKey' | null;
  /** What would be downloaded, and what the engine would read once that is unpacked. One of the two is an estimate. */
  downloadBytes: number;
  unpackedBytes: number;
}

/** How much of a snapshot has been read. The total is null while nobody has told it. */
export interface SnapshotProgress {
  bytes: number;
  totalBytes: number | null;
}

export interface ImportOptions {
  /** With all of its genesis files, as the engine's `create` takes it. */
  network: NetworkParams;
  keeping?: Keeping;
  /** A snapshot of a later slot is refused. */
  toSlot?: number;
  sources: NamedSource[];
  /** What this platform can reach. A page's, unless given. */
  places?: Places;
  signal: AbortSignal;
  onProgress?: (progress: SnapshotProgress) => void;
}
