// The engine's methods that make and read a mirror's chunks (engine/api/mirror_methods.cpp).
import * as v from 'valibot';
import { DocumentLink } from './delegate-types';
import { integer, object } from './schema';
import { NetworkParams, None, Tip } from './values';

const File = object({ hash: v.string(), size: integer });
/** Slots are null if no header can be read. Bytes that are not whole CBOR items are counted in `trailingBytes`. */
const PACKED = {
  chunk: File,
  headers: File,
  rawSize: integer,
  trailingBytes: integer,
  blocks: integer,
  firstSlot: v.nullable(integer),
  lastSlot: v.nullable(integer),
  lastHash: v.nullable(v.string()),
};

export const MIRROR_METHODS = {
  /**
   * Makes a plain chunk of some blocks, without judging them. Trailing bytes are packed too unless `dropTrailing`.
   * bytes in: a block stream of at most `MAX_CHUNK_BYTES`. bytes out: the chunk, then its headers file.
   */
  pack: {
    params: object({ byronEpochSlots: integer, level: integer, dropTrailing: v.boolean() }),
    result: object(PACKED),
  },
  /**
   * Cuts a block stream into chunks for `splitChunk`, and makes their hints. `hintState` is empty at the chain's origin,
   * and else as the call for the blocks before gave it. bytes in: the stream. bytes out: each chunk's hints.
   */
  planChunks: {
    params: v.union(NetworkParams.options.map(({ entries }) => object({ ...entries, hintState: v.string() }))),
    result: object({ chunks: v.array(object({ rawSize: integer, hintsSize: integer })), hintState: v.string() }),
  },
  /**
   * Makes a split chunk of some blocks, without judging them. bytes in: their hints, then a block stream of at most
   * `MAX_SPLIT_BYTES`. bytes out: the chunk, its headers file and its witnesses file.
   */
  splitChunk: {
    params: object({ byronEpochSlots: integer, level: integer, hintsSize: integer }),
    result: object({ ...PACKED, witnesses: File }),
  },
  /**
   * Fails with `source` unless a chunk has this hash, and its other files have those that it names.
   * bytes in: a plain chunk, or a split chunk's files end to end, with its witnesses or without.
   */
  checkChunk: { params: object({ name: v.string(), hash: v.string() }), result: None },
  /** Fails with `source` on damage, or past `limit`. bytes in: a whole chunk of either form. bytes out: its blocks. */
  unpackChunk: { params: object({ name: v.string(), limit: integer }), result: None },
  /**
   * Finds the blocks of a stream and reads their headers, without judging them. Fails with `input` if it cannot.
   * bytes in: a block stream, or a whole chunk. bytes out: the blocks, if it was a chunk.
   */
  listBlocks: {
    params: object({ byronEpochSlots: integer }),
    result: object({ blocks: v.array(object({ ...Tip.entries, previous: v.nullable(v.string()), size: integer })) }),
  },
  /** The links to documents that a stream's blocks set or withdraw, in order. bytes in: a block stream, or a whole chunk. */
  listLinks: { params: object({ byronEpochSlots: integer }), result: v.array(DocumentLink) },
};
