// The engine's methods for keeping a live mirror (engine/api/mirror_methods.cpp).
import * as v from 'valibot';
import { DocumentLink } from './delegate-types';
import { integer, object } from './schema';
import { Tip } from './values';

export const MIRROR_METHODS = {
  /**
   * Finds the blocks of a stream and reads their headers, without judging them. Fails with `input` if it cannot.
   * bytes in: a block stream, plain or zstd. bytes out: the stream unpacked, if it was zstd.
   */
  listBlocks: {
    params: object({ byronEpochSlots: integer }),
    result: object({ blocks: v.array(object({ ...Tip.entries, previous: v.nullable(v.string()), size: integer })) }),
  },
  /** The links to documents that a stream's blocks set or withdraw, in order. bytes in: a block stream, plain or zstd. */
  listLinks: { params: object({ byronEpochSlots: integer }), result: v.array(DocumentLink) },
};
