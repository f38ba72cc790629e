// Limits that the engine and its callers share.

/** The most that a chunk may hold, packed or unpacked. Mainnet's largest node chunks are about 95 MiB. */
export const MAX_CHUNK_BYTES = 256 * 1024 * 1024;
/** Of the blocks of a split chunk (engine/pipeline/split_format.hpp). */
export const MAX_SPLIT_BYTES = 32 * 1024 * 1024;

/** The widest address gap that an account key is searched with. */
export const LARGEST_GAP = 100_000;
