// A transaction's metadata in CBOR. A map's keys keep their order and may repeat, which no library's maps allow.
import { encode } from 'cborg';
import { BREAK, BYTES, headAt, LIST, MAP, NEGATIVE, TEXT, UNSIGNED } from './cbor';

export type Pairs = [key: Metadatum, value: Metadatum][];
export type Metadatum = bigint | string | Uint8Array | Metadatum[] | { pairs: Pairs };

/** Anyone can send a wallet metadata that is nested thousands deep. */
export const MAX_DEPTH = 100;

function container(major: number, length: number, items: Metadatum[]): Uint8Array {
  const head = Buffer.from(encode(length));
  head[0]! |= major << 5;
  return Buffer.concat([head, ...items.map(encodeMetadatum)]);
}

export function encodeMetadatum(value: Metadatum): Uint8Array {
  if (Array.isArray(value)) return container(LIST, value.length, value);
  if (typeof value === 'object' && 'pairs' in value) return container(MAP, value.pairs.length, value.pairs.flat());
  return encode(value);
}

/** For bytes that the engine has read as metadata. Undefined if they are nested deeper than `MAX_DEPTH`. */
export function decodeMetadatum(bytes: Buffer): Metadatum | undefined {
  let at = 0;
  const take = (length: number) => bytes.subarray(at, (at += length));

  function head() {
    const found = headAt(bytes, at);
    at = found.end;
    return found;
  }

  function repeat<Item>(count: bigint | undefined, next: () => Item): Item[] {
    const items: Item[] = [];
    while (count === undefined ? bytes[at] !== BREAK : items.length < count) items.push(next());
    if (count === undefined) at++;
    return items;
  }

  function item(depth: number): Metadatum {
    if (depth > MAX_DEPTH) throw new RangeError('too deep');
    const { major, argument } = head();
    if (major === UNSIGNED) return argument!;
    if (major === NEGATIVE) return -1n - argument!;
    if (major === BYTES || major === TEXT) {
      const piece = () => take(Number(head().argument));
      const whole = argument === undefined ? Buffer.concat(repeat(undefined, piece)) : take(Number(argument));
      return major === TEXT ? whole.toString() : whole;
    }
    const inner = () => item(depth + 1);
    return major === LIST ? repeat(argument, inner) : { pairs: repeat(argument, () => [inner(), inner()]) };
  }

  try {
    return item(0);
  } catch (thrown) {
    if (thrown instanceof RangeError) return undefined;
    throw thrown;
  }
}
