// CBOR that is read and joined one level at a time. Libraries decode all of it at once, and some of what the chain holds
// is too deep for them, or has strings in pieces. Whatever is hashed also needs its bytes as they came.
import { concatBytes } from '@noble/hashes/utils.js';
import { encode } from 'cborg';

export const [UNSIGNED, NEGATIVE, BYTES, TEXT, LIST, MAP, TAG] = [0, 1, 2, 3, 4, 5, 6];
export const BREAK = 0xff;
const [LONGEST_HEAD, INDEFINITE] = [27, 31];

export const endsEarly = () => new RangeError('its CBOR ends too early');

/** There is no `argument` where the length is not stated. */
export function headAt(bytes: Uint8Array, at: number): { major: number; argument?: bigint; end: number } {
  const first = bytes[at];
  if (first === undefined) throw endsEarly();
  const [major, size] = [first >> 5, first & 31];
  if (size === INDEFINITE) return { major, end: at + 1 };
  if (size < 24) return { major, argument: BigInt(size), end: at + 1 };
  const end = at + 1 + 2 ** (size - 24);
  if (size > LONGEST_HEAD) throw new RangeError('its CBOR is malformed');
  if (end > bytes.length) throw endsEarly();
  return { major, argument: bytes.subarray(at + 1, end).reduce((sum, byte) => sum * 256n + BigInt(byte), 0n), end };
}

function endOf(bytes: Uint8Array, start: number): number {
  /** How many items each open container still lacks. */
  const open = [1];
  let at = start;
  while (open.length > 0) {
    const [lacking, isBreak] = [open.pop()!, bytes[at] === BREAK];
    const { major, argument, end } = headAt(bytes, at);
    at = end;
    if (isBreak) continue;
    if (lacking > 1) open.push(lacking - 1);
    if (argument === undefined) open.push(Infinity);
    else if (major === BYTES || major === TEXT) at += Number(argument);
    else if (major === TAG) open.push(1);
    else if ((major === LIST || major === MAP) && argument > 0n) open.push(Number(argument) * (major === MAP ? 2 : 1));
  }
  if (at > bytes.length) throw endsEarly();
  return at;
}

/** The items of a list or a set, the keys and values of a map in turn, or the pieces of a string. */
export function itemsOf(item: Uint8Array | undefined): Uint8Array[] {
  if (!item) return [];
  const { major, end } = headAt(item, 0);
  if (major === TAG) return itemsOf(item.subarray(end));
  const items = [];
  for (let at = end; at < item.length && item[at] !== BREAK;) items.push(item.subarray(at, (at = endOf(item, at))));
  return items;
}

export function pairsOf(map: Uint8Array | undefined): [key: Uint8Array, value: Uint8Array][] {
  return itemsOf(map).flatMap((key, at, items) => (at % 2 === 0 ? [[key, items[at + 1]!]] : []));
}

export function integerOf(item: Uint8Array): bigint {
  const { major, argument } = headAt(item, 0);
  return major === NEGATIVE ? -1n - argument! : argument!;
}

/** Of a map whose keys are numbers. */
export const fieldsOf = (map: Uint8Array | undefined) =>
  new Map(pairsOf(map).map(([key, value]) => [Number(integerOf(key)), value]));

/** A list of encoded items, or a map of entries that are each an encoded key and its value. */
export function container(major: number, entries: Uint8Array[]): Uint8Array {
  const head = Uint8Array.from(encode(entries.length));
  head[0]! |= major << 5;
  return concatBytes(head, ...entries);
}
