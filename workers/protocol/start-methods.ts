// The engine's methods for making a new store from a snapshot (engine/api/start_methods.cpp). They run in the order
// called. If one fails, the import is over and its files are deleted.
import * as v from 'valibot';
import { integer, object, type Infer } from './schema';
import { Start } from './status';
import { Keeping, NetworkParams, None } from './values';

/** `perdix`: our file. `node`: the files of a node's ledger snapshot. `ancillary`: Mithril's archive of those. */
export const SnapshotFormat = v.picklist(['perdix', 'node', 'ancillary']);
export type SnapshotFormat = Infer<typeof SnapshotFormat>;

/** `ledger` is a snapshot that is one file, and `checksum` lies beside it. The rest are paths in a snapshot's folder. */
export const NodeFile = v.picklist(['meta', 'state', 'tables', 'tables/tvar', 'ledger', 'checksum']);
export type NodeFile = Infer<typeof NodeFile>;

const BEGIN = {
  keeping: v.optional(Keeping),
  format: SnapshotFormat,
  voucher: object({ kind: Start.entries.voucher.entries.kind, name: v.string() }),
  /** Then damage fails with `source`, and otherwise with `input`. */
  downloaded: v.boolean(),
  /** These two are 64 hex digits. */
  digest: v.optional(v.string()),
  ancillaryKey: v.optional(v.string()),
  /** A snapshot of a later time or slot than these is refused. */
  now: integer,
  toSlot: v.optional(integer),
};

export const START_METHODS = {
  /**
   * Fails with `input` if there is a store already.
   * bytes in: for `perdix`, if they can be had, the file's first bytes and then its last, which are checked at once.
   */
  startBegin: {
    params: v.union(NetworkParams.options.map(({ entries }) => object({ ...entries, ...BEGIN }))),
    result: None,
  },
  /**
   * For `node`, `file` comes with the first bytes of each file.
   * bytes in: the snapshot's next bytes, cut anywhere.
   */
  startFeed: { params: object({ file: v.optional(NodeFile) }), result: None },
  /** Makes the last checks, and then the store. */
  startEnd: { params: None, result: None },
  /** Deletes what an unfinished import has written, if there is one. */
  startCancel: { params: None, result: None },
};
