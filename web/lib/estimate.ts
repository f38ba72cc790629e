// What a sync will take, projected from the benchmark's figures (docs/internals/benchmarks.md). Those come from blocks
// as full as mainnet's. A chain of nearly empty blocks, such as a test network's, takes several times as long for its
// size.
import type { Keeping, Validation } from '../../workers/protocol';

/** Speeds are those of one thread, on a machine where native libsodium verifies a signature in 65 µs. */
export interface Costs {
  /** Raw MB a second: at `consensus`, the same for a `wallet` store that does without witnesses, and at `full`. */
  consensusSpeed: number;
  walletSpeed: number;
  fullSpeed: number;
  /** The percentage of the work at `consensus` that only one thread can do. */
  sequential: number;
  /** What a store holds besides blocks, as a percentage of the raw chain. */
  archiveTables: number;
  walletTables: number;
  /** The MB of blocks that a `wallet` store keeps. */
  walletBlocks: number;
}

/**
 * Those of release 0.1.0's engine, which is slower than this one. `npm run bench -- --only lifelike` measures them, and
 * prints them as "Constants of the projection".
 */
export const COSTS: Costs = {
  consensusSpeed: 13,
  walletSpeed: 13,
  fullSpeed: 6.46,
  sequential: 1.31,
  archiveTables: 18.9,
  walletTables: 7.48,
  walletBlocks: 31.8,
};

/** 250 Mbit/s, in bytes a second. */
export const LINE_SPEED = 250e6 / 8;

const MEGA = 1e6;

/** What compression leaves of mainnet's blocks, in Mithril's archives and in a store's. */
const PACKED_SHARE = 0.423;

/** Mithril states only the raw size of its archives, but sends them compressed. So a size that shows no compression is scaled. */
export const asPacked = <Given extends Size>(size: Given): Given =>
  size.packedBytes < size.rawBytes ? size : { ...size, packedBytes: size.rawBytes * PACKED_SHARE };

export interface Choices {
  validation: Validation;
  keeping: Keeping;
  threads: number;
  /** In bytes a second. `LINE_SPEED` unless given. */
  lineSpeed?: number;
}

export interface Size {
  rawBytes: number;
  packedBytes: number;
  /** Of those, the part that is witnesses. Only a mirror with split chunks has them apart. */
  witnessBytes?: number;
}

export interface Estimate {
  downloadBytes: number;
  diskBytes: number;
  /** The longer of the next two, since they overlap. */
  seconds: number;
  downloadSeconds: number;
  validationSeconds: number;
}

export function estimate(
  { rawBytes, packedBytes, witnessBytes = 0 }: Size,
  { validation, keeping, threads, lineSpeed = LINE_SPEED }: Choices,
  costs = COSTS,
): Estimate {
  const megabytes = rawBytes / MEGA;
  const sequential = (megabytes / costs.consensusSpeed) * (costs.sequential / 100);
  const skipsWitnesses = witnessBytes > 0 && keeping === 'wallet' && validation === 'consensus';
  const speed = validation === 'full' ? costs.fullSpeed : skipsWitnesses ? costs.walletSpeed : costs.consensusSpeed;
  const validationSeconds = sequential + (megabytes / speed - sequential) / threads;
  const downloadBytes = skipsWitnesses ? packedBytes - witnessBytes : packedBytes;
  const downloadSeconds = downloadBytes / lineSpeed;
  // A store packs split chunks again, in frames that are quick to look up but larger.
  const blockBytes = witnessBytes > 0 ? Math.max(packedBytes, rawBytes * PACKED_SHARE) : packedBytes;
  const diskBytes =
    keeping === 'archive'
      ? blockBytes + (rawBytes * costs.archiveTables) / 100
      : Math.min(blockBytes, costs.walletBlocks * MEGA) + (rawBytes * costs.walletTables) / 100;
  const seconds = Math.max(validationSeconds, downloadSeconds);
  return { downloadBytes, diskBytes, seconds, downloadSeconds, validationSeconds };
}
