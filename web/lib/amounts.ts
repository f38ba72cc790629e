// Amounts as text. They go from decimal strings through BigInt to text, and never through a float.
import type { Amount } from '../../workers/types';

const LOVELACE_PER_ADA = 1_000_000n;
const MINUS = '−';

const signOf = (value: bigint, signed: boolean) => (value < 0n ? MINUS : signed && value > 0n ? '+' : '');
const magnitude = (value: bigint) => (value < 0n ? -value : value);

/** A count or a token quantity, grouped in thousands. With `signed`, a gain has a plus. */
export function formatInteger(integer: Amount | bigint | number, signed = false): string {
  const value = BigInt(integer);
  return signOf(value, signed) + magnitude(value).toLocaleString('en-US');
}

/** Lovelace as ada, split at the point. `fraction` has the point and all six digits. */
export function adaParts(lovelace: Amount | bigint, signed = false): { whole: string; fraction: string } {
  const value = BigInt(lovelace);
  return {
    whole: signOf(value, signed) + formatInteger(magnitude(value) / LOVELACE_PER_ADA),
    fraction: '.' + (magnitude(value) % LOVELACE_PER_ADA).toString().padStart(6, '0'),
  };
}

export function sum(amounts: (Amount | bigint)[]): bigint {
  return amounts.reduce<bigint>((total, amount) => total + BigInt(amount), 0n);
}

/** Orders the largest first. */
export function descending(left: Amount | bigint, right: Amount | bigint): number {
  return Math.sign(Number(BigInt(right) - BigInt(left)));
}

/** `part` as a fraction of `whole`, rounded down to four places: for bars and percentages, not for money. */
export function share(part: Amount | bigint, whole: Amount | bigint): number {
  return BigInt(whole) === 0n ? 0 : Number((BigInt(part) * 10_000n) / BigInt(whole)) / 10_000;
}
