// The stored format of a sealed master key (docs/reference/keys.md). Checking one needs no cryptography.
import * as v from 'valibot';
import type { OpenRecords, Records } from '../records/records';

/** Leaves room to raise the cost, and keeps a damaged record from hanging the device. */
const MAX_COST = { passes: 16, memoryKiB: 1024 * 1024 };
const MIN_MEMORY_KIB = 8;

export const BYTES = { salt: 16, nonce: 24, key: 32, sealed: 96 + 16 };

export const hexOf = (bytes: number) => v.pipe(v.string(), v.length(2 * bytes), v.regex(/^[0-9a-f]*$/));
const within = (least: number, most: number) => v.pipe(v.number(), v.integer(), v.minValue(least), v.maxValue(most));

/** How a password becomes a key. */
export const ARGON2ID = v.object({
  passes: within(1, MAX_COST.passes),
  memoryKiB: within(MIN_MEMORY_KIB, MAX_COST.memoryKiB),
  salt: hexOf(BYTES.salt),
});

export const SEALED_KEY = v.object({
  version: v.literal(1),
  argon2id: ARGON2ID,
  nonce: hexOf(BYTES.nonce),
  sealed: hexOf(BYTES.sealed),
});

export type SealedKey = v.InferOutput<typeof SEALED_KEY>;

export const keysIn = (records: OpenRecords): Records<SealedKey> => records('keys', 1, SEALED_KEY);
