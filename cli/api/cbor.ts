// CBOR that the engine has accepted, read one level at a time. Libraries decode all of it at once, and some of what
// the chain holds is too deep for them, or has strings in pieces. A script's hash also needs its bytes as they came.

export const [UNSIGNED, NEGATIVE, BYTES, TEXT, LIST, MAP, TAG] = [0, 1, 2, 3, 4, 5, 6];
export const BREAK = 0xff;
const INDEFINITE = 31;

/** There is no `argument` where the length is not stated. */
export function headAt(bytes: Buffer, at: number): { major: number; argument?: bigint; end: number } {
  const first = bytes.readUint8(at);
  const [major, size] = [first >> 5, first & 31];
  if (size === INDEFINITE) return { major, end: at + 1 };
  if (size < 24) return { major, argument: BigInt(size), end: at + 1 };
  const end = at + 1 + 2 ** (size - 24);
  return { major, argument: BigInt(`0x${bytes.toString('hex', at + 1, end)}`), end };
}

function endOf(bytes: Buffer, start: number): number {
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
  return at;
}

/** The items of a list or a set, the keys and values of a map in turn, or the pieces of a string. */
export function itemsOf(item: Buffer | undefined): Buffer[] {
  if (!item) return [];
  const { major, end } = headAt(item, 0);
  if (major === TAG) return itemsOf(item.subarray(end));
  const items = [];
  for (let at = end; at < item.length && item[at] !== BREAK;) items.push(item.subarray(at, (at = endOf(item, at))));
  return items;
}

export function pairsOf(map: Buffer | undefined): [key: Buffer, value: Buffer][] {
  return itemsOf(map).flatMap((key, at, items) => (at % 2 === 0 ? [[key, items[at + 1]!]] : []));
}

export function integerOf(item: Buffer): bigint {
  const { major, argument } = headAt(item, 0);
  return major === NEGATIVE ? -1n - argument! : argument!;
}

export function bytesOf(item: Buffer): Buffer {
  const { argument, end } = headAt(item, 0);
  return argument === undefined ? Buffer.concat(itemsOf(item).map(bytesOf)) : item.subarray(end);
}

/** Of a map whose keys are numbers. */
export const fieldsOf = (map: Buffer | undefined) =>
  new Map(pairsOf(map).map(([key, value]) => [Number(integerOf(key)), value]));
