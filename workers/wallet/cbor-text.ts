// Metadata and datums as indented text. Anyone can put any CBOR there, so the text is bounded in length and in depth, and
// has no character that could disturb what is around it.
import { concatBytes } from '@noble/hashes/utils.js';
import { hex } from '@scure/base';
import { printable } from '../base/printable';
import { BREAK, BYTES, endsEarly, headAt, LIST, MAP, NEGATIVE, TAG, TEXT, UNSIGNED } from '../base/raw-cbor';

const MOST_CHARACTERS = 6000;
const MOST_DEPTH = 12;
const BIGNUM = { positive: 2n, negative: 3n };

/** The constructor of Plutus data that a tag stands for. */
function constructorOf(tag: bigint): bigint | undefined {
  if (tag >= 121n && tag <= 127n) return tag - 121n;
  return tag >= 1280n && tag <= 1400n ? tag - 1280n + 7n : undefined;
}

const quoted = (bytes: Uint8Array) => printable(JSON.stringify(new TextDecoder().decode(bytes)));

/** Bytes that spell printable ASCII, as names in a datum do, are shown as that text. */
function bytesText(bytes: Uint8Array): string {
  const isAscii = bytes.length > 0 && bytes.every((byte) => byte >= 0x20 && byte < 0x7f);
  return isAscii ? `b${quoted(bytes)}` : `0x${hex.encode(bytes)}`;
}

/** `whole` is false if the text stops early: the item is too long, too deep or malformed. */
export function cborText(cbor: string): { text: string; whole: boolean } {
  const bytes = hex.decode(cbor);
  let [text, at] = ['', 0];

  function write(more: string) {
    text += more;
    if (text.length > MOST_CHARACTERS) throw new RangeError('too long');
  }

  function head() {
    const found = headAt(bytes, at);
    at = found.end;
    return found;
  }

  function take(length: bigint | undefined) {
    if (length === undefined || at + Number(length) > bytes.length) throw endsEarly();
    return bytes.subarray(at, (at += Number(length)));
  }

  function repeat(count: bigint | undefined, next: (index: number) => void): number {
    let index = 0;
    while (count === undefined ? bytes[at] !== BREAK : index < count) next(index++);
    if (count === undefined) at++;
    return index;
  }

  function string(length: bigint | undefined): Uint8Array {
    if (length !== undefined) return take(length);
    const pieces: Uint8Array[] = [];
    repeat(undefined, () => pieces.push(take(head().argument)));
    return concatBytes(...pieces);
  }

  function group(isMap: boolean, count: bigint | undefined, depth: number) {
    write(isMap ? '{' : '[');
    const entries = repeat(count, (index) => {
      write(`${index > 0 ? ',' : ''}\n${'  '.repeat(depth + 1)}`);
      item(depth + 1);
      if (!isMap) return;
      write(': ');
      item(depth + 1);
    });
    write(`${entries > 0 ? `\n${'  '.repeat(depth)}` : ''}${isMap ? '}' : ']'}`);
  }

  function tagged(tag: bigint, depth: number) {
    if (tag === BIGNUM.positive || tag === BIGNUM.negative) {
      const magnitude = BigInt(`0x0${hex.encode(string(head().argument))}`);
      return write(String(tag === BIGNUM.positive ? magnitude : -1n - magnitude));
    }
    const constructor = constructorOf(tag);
    write(constructor === undefined ? `tag ${tag} ` : `Constr ${constructor} `);
    item(depth);
  }

  function item(depth: number): void {
    if (depth > MOST_DEPTH) throw new RangeError('too deep');
    const { major, argument } = head();
    if (major === BYTES) return write(bytesText(string(argument)));
    if (major === TEXT) return write(quoted(string(argument)));
    if (major === LIST || major === MAP) return group(major === MAP, argument, depth);
    if (argument !== undefined && major === TAG) return tagged(argument, depth);
    if (argument === undefined || (major !== UNSIGNED && major !== NEGATIVE)) throw new RangeError('no data');
    write(String(major === UNSIGNED ? argument : -1n - argument));
  }

  try {
    item(0);
    return { text, whole: true };
  } catch (thrown) {
    if (!(thrown instanceof RangeError)) throw thrown;
    return { text: `${text.slice(0, MOST_CHARACTERS).toWellFormed()}…`, whole: false };
  }
}
