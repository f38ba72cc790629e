// Amounts, times and identifiers as the page shows them. They are here because a history's search takes the same text.
import type { Amount } from '../protocol/types';
import { formatAda } from './ada';

export const MINUS = '−';

const signOf = (value: bigint, signed: boolean) => (value < 0n ? MINUS : signed && value > 0n ? '+' : '');
export const magnitude = (value: bigint) => (value < 0n ? -value : value);

/** A count or a token quantity, grouped in thousands. With `signed`, a gain has a plus. */
export function formatInteger(integer: Amount | bigint | number, signed = false): string {
  const value = BigInt(integer);
  return signOf(value, signed) + magnitude(value).toLocaleString('en-US');
}

/** Lovelace as ada, split at the point. `fraction` has the point and all six digits. */
export function adaParts(lovelace: Amount | bigint, signed = false): { whole: string; fraction: string } {
  const text = formatAda(lovelace, { grouped: true, signed, minus: MINUS });
  const point = text.indexOf('.');
  return { whole: text.slice(0, point), fraction: text.slice(point) };
}

/** "1 block", "2,160 blocks". */
export function counted(count: number, noun: string): string {
  return `${formatInteger(count)} ${noun}${count === 1 ? '' : 's'}`;
}

const localTime = new Intl.DateTimeFormat('en-GB', {
  day: 'numeric',
  month: 'short',
  year: 'numeric',
  hour: '2-digit',
  minute: '2-digit',
  timeZoneName: 'short',
});

let lastFormatted = { minute: NaN, text: '' };

/** In the reader's zone, which it names. Formatting is slow, and a long history has many rows in each minute. */
export function formatTime(time: number): string {
  const minute = Math.floor(time / 60_000);
  if (minute !== lastFormatted.minute) lastFormatted = { minute, text: localTime.format(time) };
  return lastFormatted.text;
}

/** Keeps both ends of a hash or an address, and the whole of a Bech32 prefix. */
export function abbreviate(text: string, keep = 8): string {
  const head = (/^[a-z]+(_[a-z]+)*1/.exec(/^[0-9a-f]+$/.test(text) ? '' : text)?.[0].length ?? 0) + keep;
  return text.length <= head + keep + 1 ? text : `${text.slice(0, head)}…${text.slice(-keep)}`;
}
