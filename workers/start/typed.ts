// The digest and the key, as users type and paste them.
import { hex } from '@scure/base';
import { PerdixError } from '../base/errors';

const HASH = /^[0-9a-f]{64}$/;

/** Without spaces, invisible characters, quotes, a closing stop or comma, or `0x`, and in lower case. */
const tidy = (text: string) =>
  text
    .replace(/[\s\p{Cf}"'`“”‘’]/gu, '')
    .replace(/[.,;]$/, '')
    .toLowerCase()
    .replace(/^0x/, '');

/** A digest after its name, as the commands print it in text and in JSON. */
const NAMED_DIGEST = /digest["':=\s]+([0-9a-f]{64})(?![0-9a-f])/gi;

/** Throws unless it can be a digest. An empty one is refused too, since a script may have lost it on the way. */
export function readDigest(text: string): string {
  const named = [...text.matchAll(NAMED_DIGEST)];
  const digits = tidy(named.length === 1 ? named[0]![1]! : text);
  if (HASH.test(digits)) return digits;
  const problem = /^[0-9a-f]*$/.test(digits) ? `has ${digits.length}` : 'has other characters';
  throw new PerdixError('input', `A snapshot's digest is 64 hex digits, and the one given ${problem}.`);
}

/** Mithril writes a key as the hex of a JSON list of its bytes. */
export function readAncillaryKey(text: string): string {
  const digits = tidy(text);
  if (HASH.test(digits)) return digits;
  try {
    const list = digits.startsWith('[') ? digits : new TextDecoder().decode(hex.decode(digits));
    const numbers: number[] = JSON.parse(list);
    const bytes = Uint8Array.from(numbers);
    if (bytes.length === 32 && numbers.every((number, at) => number === bytes[at])) return hex.encode(bytes);
  } catch {
    // The message below fits this too.
  }
  throw new PerdixError('input', "An ancillary key is the text of Mithril's ancillary.vkey file, or 64 hex digits.");
}
