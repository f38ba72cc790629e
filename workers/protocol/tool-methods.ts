// The engine's methods that need no store (engine/api/tool_methods.cpp).
import * as v from 'valibot';
import { integer, object } from './schema';
import { BlockCheck } from './status';
import { NetworkName, NetworkParams, None } from './values';

export const TOOL_METHODS = {
  /** The names of all the methods that this module has. */
  methods: { params: None, result: v.array(v.string()) },
  /** The built-in config.json of a public network, which pins the hashes of its genesis and checkpoints files. */
  publicConfig: { params: object({ name: NetworkName }), result: object({ config: v.string() }) },
  /**
   * Fails with `source` on damage, and as soon as the output passes `limit` or `MAX_CHUNK_BYTES`.
   * bytes in: zstd frames, which need not state their size. bytes out: what they hold.
   */
  unzstd: { params: object({ limit: integer }), result: None },
  /** bytes in: the start of a block stream; 16 KiB will do. Null if no header can be read. */
  firstSlot: { params: object({ byronEpochSlots: integer }), result: object({ slot: v.nullable(integer) }) },
  /** The Blake2b-256 hash that names a mirror's file. bytes in: the file. */
  hash: { params: None, result: object({ hash: v.string() }) },
  /** bytes in: a block stream, plain or zstd. */
  checkBlocks: {
    params: v.union(
      NetworkParams.options.map(({ entries }) =>
        object({ ...entries, source: v.string(), nonce: v.optional(v.string()) }),
      ),
    ),
    result: BlockCheck,
  },
};
