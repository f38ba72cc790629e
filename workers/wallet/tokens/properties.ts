// Reads the maps in which minters describe tokens, in a transaction's metadata (CIP-25) or in a datum (CIP-68). Anyone
// can put any shape there, so items are read one level at a time, and one of the wrong type counts as absent.
import { concatBytes } from '@noble/hashes/utils.js';
import { BYTES, headAt, integerOf, itemsOf, LIST, MAP, NEGATIVE, pairsOf, TEXT } from '../../base/raw-cbor';

/** CBOR that the ledger has accepted. */
export type Item = Uint8Array | undefined;

const utf8 = new TextDecoder('utf-8', { ignoreBOM: true });
const majorOf = (item: Item) => item && headAt(item, 0).major;

export const listIn = (item: Item): Uint8Array[] => (majorOf(item) === LIST ? itemsOf(item) : []);
export const integerIn = (item: Item) => (item && majorOf(item)! <= NEGATIVE ? integerOf(item) : undefined);

export function bytesIn(item: Item): Uint8Array | undefined {
  if (!item) return undefined;
  const { major, argument, end } = headAt(item, 0);
  if (major !== BYTES && major !== TEXT) return undefined;
  return argument === undefined ? concatBytes(...itemsOf(item).map((piece) => bytesIn(piece)!)) : item.subarray(end);
}

/** A string has at most 64 bytes in the ledger, so a longer text is a list of strings. */
export function textIn(item: Item): string | undefined {
  const pieces = (majorOf(item) === LIST ? listIn(item) : [item]).map(bytesIn);
  if (pieces.length === 0 || !pieces.every((piece) => piece !== undefined)) return undefined;
  return utf8.decode(concatBytes(...pieces));
}

/** The entries whose keys are strings, with those as bytes. */
export function entriesIn(item: Item): [key: Uint8Array, value: Uint8Array][] {
  return (majorOf(item) === MAP ? pairsOf(item) : []).flatMap(([key, value]) => {
    const bytes = bytesIn(key);
    return bytes ? [[bytes, value]] : [];
  });
}

export type Properties = Map<string, Uint8Array>;

export const propertiesIn = (item: Item): Properties =>
  new Map(entriesIn(item).map(([key, value]) => [utf8.decode(key), value]));
