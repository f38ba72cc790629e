// A token's own name. It is up to 32 bytes of the minter's choosing, and is given as text only if the reader
// can see all of it. Anyone can mint any name, so only the policy or the fingerprint says which token it is.
import { blake2b } from '@noble/hashes/blake2.js';
import { bech32, hex } from '@scure/base';

export interface TokenName {
  name: string;
  spelling: 'text' | 'hex' | 'empty';
  /** The CIP-67 label that was cut off the front of a name in text, such as 222 for a CIP-68 NFT. */
  label?: number;
}

const utf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

/** Controls, direction overrides, unassigned and invisible characters, and any space but a single plain inner one. */
const UNPRINTABLE = /[\p{C}\p{Default_Ignorable_Code_Point}\u2800]|[^\S ]|^[ \p{M}]| $| {2}/u;

/** Whether a reader can see all of a text. */
export const isPlainText = (text: string) => text !== '' && !UNPRINTABLE.test(text);

function printableText(nameHex: string): string | null {
  try {
    const text = utf8.decode(hex.decode(nameHex));
    return isPlainText(text) ? text : null;
  } catch {
    return null;
  }
}

/** CRC-8 with the polynomial 0x07, over a label's two bytes. */
function checksum(label: number): number {
  let remainder = label << 8;
  for (let bit = 23; bit >= 8; bit--) if (remainder & (1 << bit)) remainder ^= 0x107 << (bit - 8);
  return remainder;
}

/** CIP-67: four bytes that hold a zero digit, 16 bits of label, their checksum and another zero digit. */
function labelOf(nameHex: string): number | undefined {
  if (!/^0.{6}0/.test(nameHex)) return undefined;
  const label = parseInt(nameHex.slice(1, 5), 16);
  return checksum(label) === parseInt(nameHex.slice(5, 7), 16) ? label : undefined;
}

/** Takes the part of an asset after the dot. A name in hex is always the whole of it. */
export function tokenName(nameHex: string): TokenName {
  if (nameHex === '') return { name: '', spelling: 'empty' };
  const label = labelOf(nameHex);
  const text = printableText(label === undefined ? nameHex : nameHex.slice(8));
  if (text === null) return { name: nameHex, spelling: 'hex' };
  return { name: text, spelling: 'text', ...(label !== undefined && { label }) };
}

/** The CIP-14 fingerprint, `asset1…`, of `policyHex.nameHex`. */
export function fingerprint(asset: string): string {
  return bech32.encodeFromBytes('asset', blake2b(hex.decode(asset.replace('.', '')), { dkLen: 20 }));
}
